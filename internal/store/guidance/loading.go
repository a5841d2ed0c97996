package guidance

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/host"
	"hone/internal/model/change"
	"hone/internal/text/markdown"
	"hone/internal/text/textfile"
)

// Agents lists the coding agents that the files are for.
func (e *Editor) Agents() []*host.Profile {
	if e.FindAgents == nil {
		return nil
	}
	return e.FindAgents()
}

// Has reports whether a file is on disk.
func (e *Editor) Has(name string) bool {
	info, err := os.Stat(filepath.Join(e.Dir, filepath.FromSlash(name)))
	return err == nil && info.Mode().IsRegular()
}

// LoadedBy reports whether a coding agent that works in this folder, or below it, loads a file: by its name,
// through a link or through an import. A file that is not there yet is judged as if it were.
func (e *Editor) LoadedBy(agent *host.Profile, name string) bool {
	file, err := e.Resolve(name)
	if err != nil {
		return false
	}
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		for _, pattern := range e.patternsIn(agent, folder, file) {
			if matches, _ := path.Match(pattern, strings.TrimPrefix(file, folder+"/")); matches {
				return true
			}
			if e.LeadsTo(path.Join(folder, pattern), file, agent.ProjectImports) {
				return true
			}
		}
		if folder == "." {
			return false
		}
	}
}

// patternsIn is what an agent would load in a folder once the file named by created is there.
func (e *Editor) patternsIn(agent *host.Profile, folder, created string) []string {
	return agent.ProjectFiles(func(name string) bool {
		hidesFromTop := agent.PrefersClaudeFile && strings.HasPrefix(path.Base(name), "CLAUDE.") && e.Has(name)
		name = path.Join(folder, name)
		return hidesFromTop || name == created || e.Has(name)
	})
}

// HiddenBy lists the files that an agent loads now, and would not once a new file is there.
func (e *Editor) HiddenBy(agent *host.Profile, created string) (hidden []string) {
	for _, folder := range slices.Compact([]string{path.Dir(created), path.Dir(path.Dir(created))}) {
		after := e.patternsIn(agent, folder, created)
		for _, name := range e.patternsIn(agent, folder, "") {
			if file := path.Join(folder, name); e.Has(file) && !slices.Contains(after, name) {
				hidden = append(hidden, file)
			}
		}
	}
	return hidden
}

// FileOf is the first file that an agent loads in a folder, or else the first that it looks for.
func (e *Editor) FileOf(agent *host.Profile, folder string) string {
	patterns := e.patternsIn(agent, folder, "")
	if len(patterns) == 0 {
		return path.Join(folder, change.Agents)
	}
	first := slices.IndexFunc(patterns, func(name string) bool { return e.Has(path.Join(folder, name)) })
	return path.Join(folder, patterns[max(first, 0)])
}

// LeadsTo reports whether loading start loads a file, which is named as Resolve names it.
func (e *Editor) LeadsTo(start, file string, withImports bool) bool {
	seen := map[string]bool{}
	names := []string{start}
	for range markdown.MaxImportDepth + 1 {
		var imported []string
		for _, name := range names {
			resolved, err := e.Resolve(name)
			if err != nil || seen[resolved] {
				continue
			}
			if resolved == file {
				return true
			}
			seen[resolved] = true
			if withImports {
				imported = append(imported, e.importsOf(resolved)...)
			}
		}
		names = imported
	}
	return false
}

func (e *Editor) importsOf(file string) (names []string) {
	content, _ := e.OnDisk(file)
	for _, name := range markdown.Imports(textfile.Decode(content)) {
		if !filepath.IsAbs(name) && !strings.HasPrefix(name, "~") {
			name = path.Join(path.Dir(file), name)
		}
		names = append(names, name)
	}
	return names
}

// GeneratedNotice returns the line in which a file says that a program writes it, or "".
func (e *Editor) GeneratedNotice(name string) string {
	content, _ := e.OnDisk(name)
	return markdown.GeneratedNotice(textfile.Decode(content))
}

// InstructionFile is the file of a folder that suits a new rule best. It may not be there yet.
func (e *Editor) InstructionFile(folder string) string {
	agents := e.Agents()
	if len(agents) == 0 {
		return e.usualFile(folder)
	}
	best := path.Join(folder, change.Agents)
	bestRank := e.rank(best, agents)
	for _, agent := range agents {
		for _, pattern := range e.patternsIn(agent, folder, "") {
			name := path.Join(folder, pattern)
			if strings.Contains(pattern, "*") || name == best {
				continue
			}
			if rank := e.rank(name, agents); slices.Compare(rank, bestRank) > 0 && !e.isPrivate(name) {
				best = name
				bestRank = rank
			}
		}
	}
	return best
}

// rank orders the files that a rule could go in. Its numbers go from the weightiest to the lightest.
// A file that is there comes before a new one, which could hide it.
func (e *Editor) rank(name string, agents []*host.Profile) []int {
	var byOwnHost, inUse, readers, byHand int
	for _, agent := range agents {
		if !e.LoadedBy(agent, name) {
			continue
		}
		readers++
		if agent.Name == e.Host.Name {
			byOwnHost = 1
		}
	}
	if readers > 0 && e.Has(name) {
		inUse = 1
	}
	if readers > 0 && e.GeneratedNotice(name) == "" {
		byHand = 1
	}
	return []int{byOwnHost, inUse, readers, byHand}
}

// isPrivate reports whether a file is one that its owner keeps out of the repository.
func (e *Editor) isPrivate(name string) bool {
	if strings.Contains(path.Base(name), ".local.") {
		return true
	}
	head, _ := e.Repo.Head()
	if tracked, _, _ := e.Repo.ReadFile(head.Commit, e.RepoPath(name)); tracked.Hash != "" {
		return false
	}
	ignored, _ := e.Repo.Ignored(e.RepoPath(name))
	return ignored || strings.Contains(path.Base(name), ".override.")
}

// usualFile is for a workspace in which no coding agent is known. AGENTS.md is the file that most of them read.
func (e *Editor) usualFile(folder string) string {
	agents := path.Join(folder, change.Agents)
	if !e.Host.PrefersClaudeFile || e.Has(agents) {
		return agents
	}
	for _, name := range []string{change.Claude, ".claude/" + change.Claude} {
		if claude := path.Join(folder, name); e.Has(claude) {
			return claude
		}
	}
	if folder != "." {
		return path.Join(folder, path.Base(e.usualFile(".")))
	}
	return agents
}
