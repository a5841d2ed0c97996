package workspace

import (
	"path/filepath"
	"strings"

	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
)

// HookContext is the briefing that a hook leaves for OpenClaw. It is never committed, searched or learned from.
const HookContext = "memory/.hook-context.txt"

// Peek returns the workspace at or above dir, or nil. It reads a git object only where the checkout lacks the settings.
func Peek(dir string, options Options) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	start := nearestFolder(dir)
	for dir := start; ; dir = filepath.Dir(dir) {
		if w, err := openAt(dir, options); w != nil || err != nil {
			return w, err
		}
		if dir == filepath.Dir(dir) {
			return peekAtBranches(start, options)
		}
	}
}

// nearestFolder resolves dir, or the nearest folder above it, since a command may have just deleted the one that it ran in.
func nearestFolder(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if path, err := RealPath(dir); err == nil {
			return path
		}
	}
	return dir
}

// peekAtBranches spares most repositories the search of their branches: those in which hone
// never ran, and those whose workspace is checked out in another folder.
func peekAtBranches(start string, options Options) (*Workspace, error) {
	repo, _ := gitrepo.Discover(start)
	if repo == nil || !fsutil.Exists(repo.PrivateDir()) {
		return nil, nil
	}
	registered, _ := Registered()
	for _, other := range registered {
		isInside := strings.HasPrefix(other.Dir, repo.Root+string(filepath.Separator))
		if isInside && fsutil.Exists(filepath.Join(other.Dir, config.Path)) && sharesRepository(other.Dir, repo) {
			return nil, nil
		}
	}
	return openFromBranches(start, options)
}

func sharesRepository(dir string, repo *gitrepo.Repo) bool {
	own, _ := gitrepo.Discover(dir)
	return own != nil && own.Root == repo.Root
}

// Above returns the folder of the workspace at or above start, or "". The folder start need not exist.
func Above(start string) string {
	if !filepath.IsAbs(start) {
		return ""
	}
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if settings, _ := ReadConfig(dir); settings != nil {
			return dir
		}
	}
	w, _ := peekAtBranches(start, Options{Warn: func(string) {}})
	if w == nil {
		return ""
	}
	defer w.Close()
	return w.Dir
}
