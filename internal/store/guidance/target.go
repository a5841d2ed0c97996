// Package guidance is the one path from a planned change to a commit. It
// applies the same edit to a file's committed, staged and on-disk versions
// separately, so that whatever else the user changed stays as it was.
package guidance

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/host"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/future"
	"hone/internal/store/gitrepo"
	"hone/internal/text/secret"
)

// MaxFileBytes bounds a guidance file. Hosts read only the first 20 to 60 KB.
const MaxFileBytes = 8 << 20

// Editor plans and commits changes to the files of one workspace.
type Editor struct {
	Repo    *gitrepo.Repo
	Dir     string // the workspace, with links resolved
	Config  *config.Config
	Host    *host.Profile
	Secrets *secret.Scanner

	loaded map[string]*versions
}

// RepoPath turns a path from the workspace into one from the top of the repository.
func (e *Editor) RepoPath(name string) string {
	prefix, _ := filepath.Rel(e.Repo.Root, e.Dir)
	return path.Join(filepath.ToSlash(prefix), name)
}

// Resolve follows links to the file that a target names, and returns its path from the workspace.
func (e *Editor) Resolve(target string) (string, error) {
	full := target
	if !filepath.IsAbs(full) {
		full = filepath.Join(e.Dir, target)
	}
	full, err := followLinks(full, 0)
	if err != nil {
		return "", problem.Refused("cannot follow the path %s: %w", target, err).Next("mend the link, or choose another --target")
	}
	name, err := filepath.Rel(e.Dir, full)
	if err != nil || !filepath.IsLocal(name) || name == "." {
		return "", problem.Refused("%s is not a file inside the workspace %s", target, e.Dir).Next("choose a file inside it")
	}
	name = filepath.ToSlash(name)
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		if part = strings.TrimRight(part, ". "); part == ".git" || part == "git~1" || part == ".hone" {
			return "", problem.Refused("%s lies inside %s, which holds no guidance", target, part).Next("choose a file such as AGENTS.md")
		}
	}
	if strings.ContainsFunc(name, func(c rune) bool { return c < ' ' || c == 0x7f }) {
		return "", problem.Refused("the name %q holds a control character", target).Next("choose a file such as AGENTS.md")
	}
	if len(e.Secrets.Find(name)) > 0 {
		return "", problem.Refused("the name %s holds what looks like a secret", e.Secrets.Redact(name)).Next("choose another, or add it to secrets.exceptions")
	}
	for dir := filepath.Dir(full); dir != e.Dir; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return "", problem.Refused("%s belongs to another repository, at %s", target, dir).Next("run `hone init` there")
		}
	}
	return name, nil
}

// Name is what to call a target that resolved to path: as it was given, if that was a plain path from the workspace.
func (e *Editor) Name(target, resolved string) string {
	if filepath.IsLocal(target) {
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

// IsProse reports whether a file's name suits Markdown rules.
func IsProse(name string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.Contains([]string{".md", ".mdc", ".markdown", ".txt"}, path.Ext(base)) ||
		(strings.HasPrefix(base, ".") && strings.HasSuffix(base, "rules"))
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

// versions are the three states of one file. Nil content means that it is not there.
type versions struct {
	committed, staged, disk []byte
	tracked                 gitrepo.File
	entry                   gitrepo.Staged
	// adopted is the content with which an untracked file is first committed.
	adopted []byte
}

func (e *Editor) versions(head gitrepo.Hash, name string) (*versions, error) {
	key := string(head) + name
	if e.loaded[key] != nil {
		return e.loaded[key], nil
	}
	// This and the index entry each take a git process, so they run side by side.
	transformed := future.Try(func() (string, error) { return e.Repo.Transformed(e.RepoPath(name)) })
	v, err := readVersions(e.Repo, head, e.RepoPath(name))
	attribute, attributeErr := transformed()
	if err := cmp.Or(err, attributeErr); err != nil {
		return nil, err
	}
	if err := e.checkWritable(name, v, attribute); err != nil {
		return nil, err
	}
	if v.committed == nil && v.disk != nil {
		// An empty index entry is `git add --intent-to-add`.
		v.adopted = v.staged
		if len(v.staged) == 0 {
			v.staged = nil
			if v.adopted, err = e.AsStored(name, v.disk); err != nil {
				return nil, err
			}
		}
	}
	if e.loaded == nil {
		e.loaded = map[string]*versions{}
	}
	e.loaded[key] = v
	return v, nil
}

func readVersions(repo *gitrepo.Repo, head gitrepo.Hash, repoPath string) (v *versions, err error) {
	v = &versions{}
	if v.disk, err = readDisk(filepath.Join(repo.Root, filepath.FromSlash(repoPath))); err != nil {
		return nil, err
	}
	if v.tracked, v.committed, err = repo.ReadFile(head, repoPath); err != nil {
		return nil, err
	}
	if v.entry, err = repo.Staged(repoPath); err == nil && v.entry.Ordinary() {
		v.staged, err = repo.Blob(v.entry.Hash)
	}
	return v, err
}

func (e *Editor) checkWritable(name string, v *versions, transformedBy string) error {
	switch tracked := v.tracked.Hash != ""; {
	case v.entry.Conflicted:
		return problem.Refused("%s has unresolved merge conflicts", name).Next("resolve them and `git add` the file")
	case (tracked && !v.tracked.Ordinary()) || (v.entry.Hash != "" && !v.entry.Ordinary()):
		return problem.Refused("%s is a link or a folder in git, but not on disk", name).Next("commit that change first")
	case tracked && v.disk == nil && v.entry.SkipWorktree:
		return problem.Refused("%s is outside the sparse checkout", name).Next("add it: git sparse-checkout add %s", path.Dir(e.RepoPath(name)))
	case (tracked && v.staged == nil) || (v.staged != nil && v.disk == nil):
		return problem.Refused("%s is deleted, and the deletion is not committed", name).Next("restore the file or commit its deletion")
	case bytes.IndexByte(v.disk, 0) >= 0:
		return problem.Refused("%s is UTF-16 or binary, which agents cannot read", name).Next("save it as UTF-8")
	case transformedBy != "":
		return problem.Refused("git stores %s through %s, so hone cannot commit part of it", name, transformedBy).Next("choose another --target")
	case v.entry.Hash != "":
		return nil
	}
	ignored, err := e.Repo.Ignored(e.RepoPath(name))
	if ignored {
		return problem.Refused("%s is ignored by git, so a change to it could not be committed or reverted", name).
			Next("take it out of .gitignore, or choose another --target")
	}
	return err
}

// AsStored returns on-disk content as git would commit it, which is with LF under core.autocrlf.
func (e *Editor) AsStored(name string, content []byte) ([]byte, error) {
	if !bytes.Contains(content, []byte("\r\n")) {
		return content, nil
	}
	stored, err := e.Repo.StoredAs(e.RepoPath(name), content)
	if plain := withLF(content); stored == gitrepo.BlobHash(plain) {
		return plain, err
	}
	return content, err
}

func withLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
