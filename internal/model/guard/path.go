package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hone/internal/text/shell"
)

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// absolute returns where a path leads from dir, which is relative to the call's folder.
func (p *Parsed) absolute(dir, name string) string {
	return p.expandHome(shell.JoinPath(shell.JoinPath(p.call.Dir, dir), name))
}

func (p *Parsed) expandHome(name string) string {
	first, rest, _ := strings.Cut(name, "/")
	if first == "~" || first == "$HOME" || first == "${HOME}" {
		return path.Join(cmp.Or(p.call.Home, "~"), rest)
	}
	return name
}

// resolve returns a path from the root if it is inside the project, and otherwise in full.
func (p *Parsed) resolve(dir, name string) string {
	return p.fromRoot(p.absolute(dir, name))
}

func (p *Parsed) fromRoot(name string) string {
	if p.call.Root == "" {
		return name
	}
	if name == p.call.Root {
		return "."
	}
	return strings.TrimPrefix(name, strings.TrimSuffix(p.call.Root, "/")+"/")
}

// isOutside reports whether a resolved path is not known to be in the project.
func (p *Parsed) isOutside(name string) bool {
	if p.call.Root == "" {
		return strings.HasPrefix(name, "/tmp/") || strings.HasPrefix(name, "$")
	}
	return shell.IsRooted(name)
}

func (p *Parsed) runsOutside(v invocation) bool { return p.isOutside(p.resolve(v.dir, ".")) }

func (p *Parsed) leavesProject() bool {
	return slices.ContainsFunc(p.commands, func(c command) bool { return p.runsOutside(c.innermost()) })
}

// matchesPath matches a resolved path much as .gitignore does. A pattern with a slash before its end starts at the
// root, any other matches at any depth, and a folder stands for all that is in it.
func (p *Parsed) matchesPath(pattern, name string) bool {
	if folder, found := strings.CutSuffix(pattern, "/**"); found {
		pattern = folder + "/*"
	}
	anchored := isAnchored(pattern)
	if strings.HasSuffix(pattern, "/") {
		pattern += "*"
	}
	if shell.IsRooted(pattern) && matchesOrContains(p.expandHome(pattern), shell.JoinPath(p.call.Root, name)) {
		return true
	}
	if p.isOutside(name) {
		return false
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	if !anchored || shell.IsRooted(name) { // The second holds only when the root is unknown.
		pattern = "**/" + pattern
	}
	return matchesOrContains(pattern, strings.TrimPrefix(name, "/"))
}

func isAnchored(pattern string) bool { return strings.Contains(strings.TrimSuffix(pattern, "/"), "/") }

// matchesFolder is matchesPath, but a pattern for what is in a folder also matches the folder itself.
func (p *Parsed) matchesFolder(pattern, name string) bool {
	return p.matchesPath(pattern, name) || p.matchesPath(pattern, name+"/_")
}

func matchesOrContains(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

// matchesWord matches a single word, in which a slash is a character like any other.
func matchesWord(pattern, word string) bool {
	if !isGlob(pattern) {
		return pattern == word
	}
	const slash = "\x00"
	return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", slash), strings.ReplaceAll(word, "/", slash))
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, `*?[{\`) }
