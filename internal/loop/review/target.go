package review

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/lesson"
	"hone/internal/problem"
	"hone/internal/store/guidance"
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
		target = instructionFile(home, filepath.ToSlash(filepath.Clean(target)))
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
	if content, _ := home.Editor.OnDisk(file); content == nil && !isLoaded {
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
		if file := instructionFile(home, p.Package); hasFile(home, file) {
			return file
		}
	}
	switch {
	case p.Shared:
		return instructionFile(home, ".")
	case p.Project != "" && home.Editor.KeepsProjectFiles():
		return change.ProjectFile(p.Project)
	}
	return v.targetFor(topic)
}

// targetFor is the workspace's own file for lessons on a topic.
func (v *View) targetFor(topic lesson.Topic) string {
	target := change.TargetFor(topic, func(name string) bool {
		mayCreate := v.W.Config.Kind == config.Personal && name != change.Tools
		return slices.Contains(v.W.Host.Loads, name) && (mayCreate || hasFile(v.W, name))
	})
	if target == change.Agents && (v.W.Config.Kind == config.Project || !hasFile(v.W, target)) {
		return instructionFile(v.W, ".")
	}
	return target
}

// instructionFile is the file that the host loads in a folder of a repository, or would if it were there.
func instructionFile(w *workspace.Workspace, folder string) string {
	agents := path.Join(folder, change.Agents)
	if !w.Host.PrefersClaudeFile {
		return agents
	}
	for _, name := range []string{change.Claude, ".claude/" + change.Claude} {
		claude := path.Join(folder, name)
		content, _ := w.Editor.OnDisk(claude)
		if content == nil {
			continue
		}
		// Where the host is not known, AGENTS.md is the file that most hosts read.
		readsAgents := w.Host.Setup == nil || bytes.Contains(content, []byte(change.Agents)) || isLinkTo(w, claude, agents)
		if hasFile(w, agents) && readsAgents {
			return agents
		}
		return claude
	}
	if folder != "." && !hasFile(w, agents) {
		return path.Join(folder, path.Base(instructionFile(w, ".")))
	}
	return agents
}

func hasFile(w *workspace.Workspace, name string) bool {
	content, _ := w.Editor.OnDisk(name)
	return content != nil
}

func isLinkTo(w *workspace.Workspace, link, name string) bool {
	resolved, err := w.Editor.Resolve(link)
	return err == nil && resolved == name
}

// packageOfFile returns the folder of a package's instruction file, or "" for any other file.
func packageOfFile(name string) string {
	folder, base := path.Split(name)
	folder = strings.TrimSuffix(folder, "/")
	if (base != change.Agents && base != change.Claude) || isHidden(folder) {
		return ""
	}
	return folder
}

// hasNarrowerFile reports whether a rule would reach too far in one of the usual guidance files.
func (v *View) hasNarrowerFile(p *change.Proposal) bool {
	return !slices.Contains(change.GuidanceFiles, v.usualTarget(v.W, p, lesson.Workflow))
}
