package guidance

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"

	"hone/internal/problem"
	"hone/internal/store/future"
	"hone/internal/store/gitrepo"
)

// versions are the three states of one file. Nil content means that it is not there.
type versions struct {
	committed, staged, disk []byte
	tracked                 gitrepo.File
	entry                   gitrepo.Staged
	// firstCommitted is the content with which an untracked file is first committed.
	firstCommitted []byte
}

func (e *Editor) versions(head gitrepo.Hash, name string) (*versions, error) {
	if v := e.pretended[name]; v != nil {
		return v, nil
	}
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
		v.firstCommitted = v.staged
		if len(v.staged) == 0 {
			v.staged = nil
			if v.firstCommitted, err = e.AsStored(name, v.disk); err != nil {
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
	tracked := v.tracked.Hash != ""
	switch {
	case v.entry.Conflicted:
		return problem.Refused("%s has unresolved merge conflicts", name).Next("resolve them and `git add` the file")
	case (tracked && !v.tracked.Ordinary()) || (v.entry.Hash != "" && !v.entry.Ordinary()):
		return problem.Refused("%s is a link or a folder in git, but not on disk", name).Next("commit that change first")
	case tracked && v.disk == nil && v.entry.SkipWorktree:
		return problem.Refused("%s is outside the sparse checkout", name).
			Next("add it: git sparse-checkout add %s", path.Dir(e.RepoPath(name)))
	case (tracked && v.staged == nil) || (v.staged != nil && v.disk == nil):
		return problem.Refused("%s is deleted, and the deletion is not committed", name).
			Next("restore the file or commit its deletion")
	case bytes.IndexByte(v.disk, 0) >= 0:
		return problem.Refused("%s is UTF-16 or binary, which agents cannot read", name).Next("save it as UTF-8")
	case transformedBy != "":
		return problem.Refused("git stores %s through %s, so hone cannot commit part of it", name, transformedBy).
			Next("choose another --target")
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
	storedHash, err := e.Repo.StoredAs(e.RepoPath(name), content)
	if plain := withLF(content); storedHash == gitrepo.BlobHash(plain) {
		return plain, err
	}
	return content, err
}

func withLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
