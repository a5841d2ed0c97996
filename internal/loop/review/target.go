package review

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/lesson"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/instructions"
	"hone/internal/store/workspace"
)

// destination says which file a rule is to go in.
type destination struct {
	// target is a file that was asked for, or "" for the one that suits the rule's scope and topic.
	target string
	topic  lesson.Topic
	// keepPackage means that the target was chosen earlier, and so says nothing new about the rule's package.
	keepPackage bool
}

// aim sets a rule's target, and starts its text with as much of its scope as the file does not imply.
// The proposal has its scope, and its text without a prefix. It returns the file's path in its repository.
func (v *View) aim(p *change.Proposal, to destination) (file string, err error) {
	if project, inProject, isShared := v.splitSharedTarget(to.target, p.Project); isShared {
		if !strings.EqualFold(project, p.Project) {
			p.Package = ""
		}
		p.Project = project
		p.Shared = true
		to.target = inProject
	}
	home, err := v.homeOf(p)
	if err != nil {
		return "", err
	}
	inRepository := home.Config.Kind == config.Project
	target := cmp.Or(to.target, v.usualTarget(home, p, to.topic))
	if info, err := os.Stat(filepath.Join(home.Dir, target)); err == nil && info.IsDir() && inRepository {
		target = home.Editor.InstructionFile(filepath.ToSlash(filepath.Clean(target)))
	}
	if file, err = home.Editor.Resolve(target); err != nil {
		return "", err
	}
	if !guidance.IsProse(file) {
		return "", problem.Refused("%s is not a Markdown or text file, so a rule would damage it", target).Next("choose a file such as AGENTS.md")
	}
	target = home.Editor.Name(target, file)
	if inRepository && to.target != "" && !to.keepPackage {
		p.Package = packageOfFile(target)
	}
	isOwnFile := home.Editor.IsProjectFile(target) && target == change.ProjectFile(p.Project)
	isLoaded := isOwnFile || slices.Contains(change.GuidanceFiles, target) || (inRepository && packageOfFile(target) != "")
	if !isLoaded && !home.Editor.Has(file) && len(home.Editor.Agents()) == 0 {
		p.Warnings = append(p.Warnings, "it creates "+target+", which the agent may not load")
	}
	unsaid := p.Scope()
	if p.Shared || isOwnFile {
		unsaid.Project = ""
	}
	if inRepository && packageOfFile(target) == p.Package {
		unsaid.Package = ""
	}
	p.Text = unsaid.Prefix() + p.Text
	p.Target = target
	if p.Shared {
		p.Target = change.SharedTarget(p.Project, target)
	}
	return file, nil
}

// splitSharedTarget reads a target of the form PROJECT:FILE.
func (v *View) splitSharedTarget(target, own string) (project, file string, isShared bool) {
	at := strings.LastIndexByte(target, ':')
	if at <= 0 || v.W.Config.Kind != config.Personal {
		return "", "", false
	}
	project = v.W.Projects.Name(target[:at])
	_, found := v.W.ProjectDir(project)
	return project, target[at+1:], found || strings.EqualFold(project, own)
}

// usualTarget is the narrowest file that the agent loads wherever the rule holds.
func (v *View) usualTarget(home *workspace.Workspace, p *change.Proposal, topic lesson.Topic) string {
	if home.Config.Kind == config.Project && p.Package != "" {
		file := home.Editor.InstructionFile(p.Package)
		if home.Editor.Has(file) && home.Editor.CapOf(file, nil).Characters > 0 {
			return file
		}
	}
	switch {
	case p.Shared:
		return home.Editor.InstructionFile(".")
	case p.Project != "" && home.Editor.KeepsProjectFiles():
		return change.ProjectFile(p.Project)
	}
	return v.targetFor(topic)
}

// targetFor is the workspace's own file for lessons on a topic.
func (v *View) targetFor(topic lesson.Topic) string {
	target := change.TargetFor(topic, func(name string) bool {
		mayCreate := v.W.Config.Kind == config.Personal && name != change.Tools
		isUsable := slices.Contains(v.W.Host.Loads, name) && (mayCreate || v.W.Editor.Has(name))
		return isUsable && !v.isIgnoredInProject(name)
	})
	// Hosts reach the personal workspace from elsewhere, so their order of loading does not hold in it.
	if target == change.Agents && !v.W.IsPersonalDir() {
		return v.W.Editor.InstructionFile(".")
	}
	return target
}

// isIgnoredInProject reports whether the workspace is a project in which some coding agent would not load a file.
func (v *View) isIgnoredInProject(name string) bool {
	ignores := func(agent *host.Profile) bool { return !v.W.Editor.LoadedBy(agent, name) }
	return v.W.Config.Kind == config.Project && slices.ContainsFunc(v.W.Editor.Agents(), ignores)
}

// obstacles says why the text that a proposal adds would not reach an agent, or would not last. Files and installs
// change while it waits, so this is not stored. A host that is only installed, and may never be used here, gives a note.
func (v *View) obstacles(p *change.Proposal) (warnings, notes []string) {
	home, err := v.homeOf(p)
	if err != nil {
		return nil, nil // Its plan fails, and says why.
	}
	for _, edit := range p.Edits {
		if !slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.To != "" }) {
			continue
		}
		for _, obstacle := range instructions.Obstacles(home, edit.Path) {
			if obstacle.Partial && !p.Shared {
				notes = append(notes, obstacle.String())
			} else {
				warnings = append(warnings, obstacle.String())
			}
		}
	}
	return warnings, notes
}

// packageOfFile returns the folder of a package's instruction file, or "" for any other file.
func packageOfFile(name string) string {
	folder, base := path.Split(name)
	folder = strings.TrimSuffix(folder, "/")
	if !known.IsInstructionFile(base) || isHidden(folder) {
		return ""
	}
	return folder
}

// hasNarrowerFile reports whether a rule would reach too far in one of the usual guidance files.
func (v *View) hasNarrowerFile(p *change.Proposal) bool {
	return v.usualTarget(v.W, p, lesson.Workflow) != v.targetFor(lesson.Workflow)
}
