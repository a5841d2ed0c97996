package guidance

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/problem"
)

// Resolve follows links to the file that a target names, and returns its path from the workspace.
func (e *Editor) Resolve(target string) (string, error) {
	full, err := expandHome(target)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(full) {
		full = filepath.Join(e.Dir, target)
	}
	full, err = followLinks(full, 0)
	if err != nil {
		return "", problem.Refused("cannot follow the path %s: %w", target, err).Next("mend the link, or choose another --target")
	}
	name, err := filepath.Rel(e.Dir, full)
	if err != nil || !filepath.IsLocal(name) || name == "." {
		return "", problem.Refused("%s is not a file inside the workspace %s", target, e.Dir).Next("choose a file inside it")
	}
	name = filepath.ToSlash(name)
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		if part = strings.TrimRight(part, ". "); part == ".git" || part == "git~1" || (part == ".hone" && !change.IsGuardFile(name)) {
			return "", problem.Refused("%s lies inside %s, which holds no guidance", target, part).
				Next("choose a file such as AGENTS.md")
		}
	}
	if strings.ContainsFunc(name, func(c rune) bool { return c < ' ' || c == 0x7f }) {
		return "", problem.Refused("the name %q holds a control character", target).Next("choose a file such as AGENTS.md")
	}
	if len(e.Secrets.Find(name)) > 0 {
		return "", problem.Refused("the name %s holds what looks like a secret", e.Secrets.Redact(name)).
			Next("choose another, or add it to secrets.exceptions")
	}
	for dir := filepath.Dir(full); dir != e.Dir; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return "", problem.Refused("%s belongs to another repository, at %s", target, dir).Next("run `hone init` there")
		}
	}
	return name, nil
}

// expandHome reads a leading ~ as a shell would have, had the path not been quoted.
func expandHome(target string) (string, error) {
	first, rest, inFolder := strings.Cut(filepath.ToSlash(target), "/")
	if !strings.HasPrefix(first, "~") || (!inFolder && first != "~") {
		return target, nil
	}
	home, err := os.UserHomeDir()
	if first != "~" || err != nil {
		return "", problem.Refused("cannot tell which folder %s is", first).Next("give the full path, or one from the workspace")
	}
	return filepath.Join(home, rest), nil
}

// Name is what to call a target in messages: as it was given if that was relative to the workspace, or else as resolved.
func (e *Editor) Name(target, resolved string) string {
	if filepath.IsLocal(target) && !strings.HasPrefix(target, "~") {
		return filepath.ToSlash(filepath.Clean(target))
	}
	return resolved
}

// followLinks also resolves a path whose last parts do not exist yet.
func followLinks(full string, depth int) (string, error) {
	resolved, err := filepath.EvalSymlinks(full)
	if !errors.Is(err, fs.ErrNotExist) || depth > 255 {
		return resolved, err
	}
	dir, err := followLinks(filepath.Dir(full), depth+1)
	if err != nil {
		return "", err
	}
	full = filepath.Join(dir, filepath.Base(full))
	link, err := os.Readlink(full)
	if err == nil && !filepath.IsAbs(link) {
		link = filepath.Join(dir, link)
	}
	if link == "" {
		return full, nil
	}
	return followLinks(link, depth+1)
}

// ProsePatterns match the names of files that suit Markdown rules.
func ProsePatterns() []string { return []string{"*.md", "*.mdc", "*.markdown", "*.txt", ".*rules"} }

// IsProse reports whether a file's name suits Markdown rules.
func IsProse(name string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.ContainsFunc(ProsePatterns(), func(pattern string) bool {
		matches, _ := path.Match(pattern, base) // The patterns are valid.
		return matches
	})
}

// OnDisk reads a file of the workspace; it is nil if there is none.
func (e *Editor) OnDisk(name string) ([]byte, error) {
	return readDisk(filepath.Join(e.Dir, filepath.FromSlash(name)))
}

func readDisk(full string) ([]byte, error) {
	info, err := os.Stat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, problem.Refused("%s is not an ordinary file", full).Next("choose a file such as AGENTS.md")
	case info.Size() > MaxFileBytes:
		return nil, problem.Refused("%s is over %d MB", full, MaxFileBytes>>20).Next("no agent reads that much: split the file")
	}
	return os.ReadFile(full)
}
