package audit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/loop/guards"
	"hone/internal/model/config"
	"hone/internal/model/guard"
	"hone/internal/store/instructions"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
)

// source is an instruction file, with the calls that it applies to.
type source struct {
	instructions.File
	// everywhere means that it applies in every project. Otherwise it applies only in project.
	everywhere bool
	project    string
}

func findSources(w *workspace.Workspace, request Request) ([]*source, error) {
	if len(request.Files) == 0 {
		return loadedSources(w, cmp.Or(request.Dir, w.Dir)), nil
	}
	var sources []*source
	finder := instructions.NewFinder(w)
	for _, name := range request.Files {
		files, err := finder.Named(name)
		if err != nil {
			return nil, err
		}
		if len(files) == 0 {
			continue
		}
		// A file that the host loads keeps its scope. Any other is tried on the whole history.
		scope := source{everywhere: true}
		loaded := loadedSources(w, filepath.Dir(files[0].Path))
		if at := slices.IndexFunc(loaded, func(s *source) bool { return s.Path == files[0].Path }); at >= 0 {
			scope = *loaded[at]
		}
		for _, file := range files {
			file.Folder = scope.Folder
			sources = append(sources, &source{file, scope.everywhere, scope.project})
		}
	}
	return sources, nil
}

// loadedSources returns the files that a host loads in a folder's project.
func loadedSources(w *workspace.Workspace, dir string) (sources []*source) {
	finder := instructions.NewFinder(w)
	add := func(files []instructions.File, everywhere bool, project string) {
		for _, file := range files {
			sources = append(sources, &source{file, everywhere, project})
		}
	}
	add(finder.Everywhere(), true, "")
	// The registry learns of a project when it is asked for one, and an audit writes nothing.
	wasReadOnly := w.Projects.ReadOnly
	w.Projects.ReadOnly = true
	defer func() { w.Projects.ReadOnly = wasReadOnly }()
	project := w.ProjectAt(dir)
	if top, found := w.Projects.Dir(project); found && project != "" && w.Config.Kind != config.Project {
		add(finder.InProject(top), false, project)
		add(finder.Nested(top), false, project)
	} else if !w.Host.IsChat() {
		add(finder.Nested(w.Dir), true, "")
	}
	return sources
}

func (s *source) appliesTo(w *workspace.Workspace, project string) bool {
	return s.everywhere || w.Projects.Same(s.project, project)
}

// isForSomePaths reports whether the file's front matter limits it to certain paths, as that of .claude/rules may.
func (s *source) isForSomePaths() bool {
	matter, _, closed := strings.Cut(s.Text, "\n---")
	return closed && strings.HasPrefix(matter, "---") && strings.Contains(matter, "\npaths:")
}

func (s *source) cost() File {
	const bytesPerToken = 4
	return File{
		Path:       s.Name,
		Characters: utf8.RuneCountInString(s.Text),
		Tokens:     len(s.Text) / bytesPerToken,
		Always:     s.Folder == "" && !s.isForSomePaths(),
	}
}

func (s *source) instructions(w *workspace.Workspace, guarded guards.Set) (all []*Instruction) {
	history := openFileHistory(w, s)
	defer history.close()
	for _, rule := range guard.Rules(s.Text) {
		instruction := &Instruction{
			Path: s.Name, Line: rule.Line, Text: rule.Text, Heading: rule.Heading,
			Examples: []Example{}, Failing: []Failure{}, Stale: history.stalePaths(rule),
			commands: rule.Commands(), source: s,
		}
		if g, found := guarded.Enforcing(w, s.Path, rule); found {
			instruction.Check = &g.Check
			instruction.GuardedBy = g.ID
		} else if check, certain := guard.Derive(rule); certain {
			check = check.Within(s.Folder)
			check.Once = check.Once || s.isForSomePaths()
			instruction.Check = &check
			instruction.Guard = "hone guard " + shell.Path(instruction.Place())
		}
		if instruction.Check != nil {
			instruction.Since = history.writtenAt(rule)
			isForbidden := func(command string) bool { return slices.Contains(instruction.Check.Run, command) }
			instruction.commands = slices.DeleteFunc(instruction.commands, isForbidden)
		}
		all = append(all, instruction)
	}
	return all
}
