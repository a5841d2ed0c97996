package gitrepo

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"hone/internal/store/fsutil"
)

// IsBare reports whether a folder is a repository with no work tree.
func IsBare(dir string) bool {
	has := func(name string) bool { return fsutil.Exists(filepath.Join(dir, name)) }
	return has("HEAD") && has("objects") && has("refs")
}

// IsBundle reports whether a file is a git bundle.
func IsBundle(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len("# v2 git bundle\n"))))
	return bytes.HasPrefix(start, []byte("# v")) && bytes.HasSuffix(start, []byte(" git bundle\n"))
}

// CreateBare makes dir a bare repository whose clones check out branch.
func (r *Repo) CreateBare(dir, branch string) error {
	_, err := r.run(call{
		args: []string{"init", "--quiet", "--bare", "--initial-branch=" + branch, "--", dir},
		env:  []string{"GIT_DEFAULT_HASH=sha1"},
	})
	return err
}

// PointBareHead makes clones of the bare repository in dir check out branch.
func (r *Repo) PointBareHead(dir, branch string) error {
	_, err := r.git("--git-dir="+dir, "symbolic-ref", "HEAD", Heads+branch)
	return err
}

// Bundle writes HEAD and some branches, with all their history, to a file that `git clone` reads.
func (r *Repo) Bundle(path string, branches []string) error {
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".hone-draft")
	args := []string{"bundle", "create", "--quiet", draft, "HEAD"}
	for _, branch := range branches {
		args = append(args, Heads+branch)
	}
	_, err := r.git(args...)
	if err == nil {
		err = fsutil.Rename(draft, path)
	}
	_ = os.Remove(draft)
	return err
}

// Clone copies a remote, with all its branches, to dir.
func Clone(m Remote, dir string) (*Repo, error) {
	_, _, err := (&Repo{}).runRemote(m, transferLimit, call{
		args:  []string{"clone", "--quiet", "--origin=origin", "--no-single-branch", "--", m.URL, dir},
		hooks: true,
	})
	if err != nil {
		return nil, err
	}
	return Discover(dir)
}

// Switch checks out a branch, which git takes from the remote if there is no local one.
func (r *Repo) Switch(branch string) error {
	_, err := r.git("switch", "--quiet", "--", branch)
	return err
}

// Quarantine makes an empty repository in a temporary folder, for objects that must not reach this one unread.
func (r *Repo) Quarantine() (scratch *Repo, remove func(), err error) {
	dir, err := os.MkdirTemp("", "hone-import-")
	if err != nil {
		return nil, nil, err
	}
	scratch = &Repo{Root: dir, GitDir: dir, CommonDir: dir, Wait: r.Wait}
	remove = func() {
		scratch.Close()
		_ = os.RemoveAll(dir)
	}
	if err := r.CreateBare(dir, "main"); err != nil {
		remove()
		return nil, nil, err
	}
	return scratch, remove, nil
}
