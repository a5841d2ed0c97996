// Package gitrepo is the only package that reads or writes git repositories. go-git encodes and decodes
// objects; refs move under git's own lock files; the git binary does the rest.
// go-git's worktree, ref and index writers ignore those locks and are never used.
package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
)

// ErrNoRepository means that no folder at or above a path is a git work tree.
var ErrNoRepository = errors.New("not inside a git repository")

// Repo is one work tree of a repository.
type Repo struct {
	Root      string // top of the work tree
	GitDir    string // this work tree's HEAD and index
	CommonDir string // objects and refs, shared by linked work trees
	// Wait bounds each wait for a lock.
	Wait time.Duration

	locked  bool // true between Lock and its unlock
	reader  *objectReader
	recent  recentObjects
	signals signalHold
}

// Discover opens the work tree that holds dir, without starting git.
func Discover(dir string) (*Repo, error) {
	for root := dir; ; root = filepath.Dir(root) {
		if gitDir, ok := gitDirOf(root); ok {
			repo := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir, Wait: 30 * time.Second}
			if common, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
				repo.CommonDir = resolve(gitDir, string(common))
			}
			return repo, nil
		}
		if root == filepath.Dir(root) {
			return nil, ErrNoRepository
		}
	}
}

func gitDirOf(root string) (string, bool) {
	gitDir := filepath.Join(root, ".git")
	if link, err := os.ReadFile(gitDir); err == nil {
		gitDir = resolve(root, strings.TrimPrefix(string(link), "gitdir:"))
	}
	_, err := os.Stat(filepath.Join(gitDir, "HEAD"))
	return gitDir, err == nil
}

func resolve(base, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// gitDirs lists the git directory of each work tree.
func (r *Repo) gitDirs() []string {
	dirs := []string{r.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, tree := range linked {
		dirs = append(dirs, filepath.Join(r.CommonDir, "worktrees", tree.Name()))
	}
	return dirs
}

// WorkTree opens the work tree at root, and reports false if that is not, or no longer, one of this repository's.
func (r *Repo) WorkTree(root string) (*Repo, bool) {
	other, err := Discover(root)
	if err != nil || other.Root != root || !fsutil.SameFile(other.CommonDir, r.CommonDir) {
		return nil, false
	}
	other.Wait = r.Wait
	other.locked = r.locked // Work trees share one lock.
	return other, true
}

// CheckFormat refuses a repository whose objects or refs hone would write wrongly.
func (r *Repo) CheckFormat() error {
	path := filepath.Join(r.CommonDir, "config")
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("read the repository's settings: %w", err)
	}
	if !bytes.Contains(bytes.ToLower(text), []byte("extensions")) {
		return nil
	}
	settings := gitconfig.New()
	extension := func(key string) string { return settings.Section("extensions").Option(key) }
	if gitconfig.NewDecoder(bytes.NewReader(text)).Decode(settings) != nil {
		// git accepts syntax that go-git does not.
		extension = func(key string) string { return r.Setting("extensions." + key) }
	}
	if format := extension("objectFormat") + extension("compatObjectFormat"); strings.Contains(strings.ToLower(format), "sha256") {
		return problem.Refused("%s is a SHA-256 repository, which hone cannot write", r.Root).
			Next("keep the workspace in a SHA-1 repository: git init --object-format=sha1")
	}
	if storage := extension("refStorage"); storage != "" && storage != "files" {
		return problem.Refused("%s keeps its refs in %s format, which hone cannot write", r.Root, storage).
			Next("convert it: git refs migrate --ref-format=files")
	}
	return nil
}

// PrivateDir holds hone's files that are never committed or synced.
func (r *Repo) PrivateDir() string { return filepath.Join(r.CommonDir, "hone") }

// Shallow reports whether the clone lacks part of its history.
func (r *Repo) Shallow() bool { return fsutil.Exists(filepath.Join(r.CommonDir, "shallow")) }

// Operation names the git operation that is under way, if any, and how to end it.
func (r *Repo) Operation() (name, ending string) {
	for _, sign := range []struct{ file, name, ending string }{
		{"rebase-merge", "rebase", "git rebase --continue or --abort"},
		{"rebase-apply", "rebase", "git rebase (or git am) --continue or --abort"},
		{"MERGE_HEAD", "merge", "git merge --continue or --abort"},
		{"CHERRY_PICK_HEAD", "cherry-pick", "git cherry-pick --continue or --abort"},
		{"REVERT_HEAD", "revert", "git revert --continue or --abort"},
		{"sequencer", "cherry-pick or revert", "git cherry-pick --continue or --abort"},
		{"BISECT_LOG", "bisect", "git bisect reset"},
	} {
		if fsutil.Exists(filepath.Join(r.GitDir, sign.file)) {
			return sign.name, sign.ending
		}
	}
	return "", ""
}

// Close ends the git process that reads packed objects, if one was started.
func (r *Repo) Close() {
	r.recent = nil
	if r.reader != nil {
		r.reader.close()
		r.reader = nil
	}
}
