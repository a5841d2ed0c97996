package workspace

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"hone/internal/external/host/openclaw"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
)

// RealPath makes a folder's path absolute and free of links.
func RealPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// ErrNotFound marks the error of a folder that no workspace covers.
var ErrNotFound = errors.New("there is no hone workspace")

// Open finds the workspace at or above named. If none is named it starts from
// the current folder, and falls back on the personal workspace, then OpenClaw's.
func Open(named string, options Options) (*Workspace, error) {
	start, err := RealPath(named)
	if err != nil {
		return nil, problem.Failed("cannot open the workspace: %w", err).Next("check -C and HONE_WORKSPACE, or run `hone init %s`", named)
	}
	w, err := openFrom(start, options)
	for _, dir := range []string{PersonalDir(), openclaw.WorkspaceDir()} {
		if w != nil || err != nil || named != "" || dir == "" {
			continue
		}
		if fallback, missing := RealPath(dir); missing == nil {
			w, err = openAt(fallback, options)
		}
	}
	if w == nil && err == nil {
		err = problem.Failed("%w at or above %s", ErrNotFound, start).Next("run `hone install`, or `hone init` there, or name one with -C DIR")
	}
	return w, err
}

func openFrom(start string, options Options) (*Workspace, error) {
	for dir := start; ; dir = filepath.Dir(dir) {
		if w, err := openAt(dir, options); w != nil || err != nil {
			return w, err
		}
		if dir == filepath.Dir(dir) {
			return openFromBranches(start, options)
		}
	}
}

// ReadConfig returns a folder's settings file, or nil if it has none.
func ReadConfig(dir string) ([]byte, error) {
	file, err := os.Open(filepath.Join(dir, config.Path))
	if err != nil {
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		return nil, nil
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, config.MaxBytes+1))
}

func openAt(dir string, options Options) (*Workspace, error) {
	content, err := ReadConfig(dir)
	if content == nil {
		return nil, err
	}
	repo, err := gitrepo.Discover(dir)
	if err != nil {
		return nil, problem.Failed("%s has hone's settings but is %w", dir, err).
			Next("get it with `git clone`, which brings the ledger, or run `hone init --new-ledger`")
	}
	return openWith(dir, repo, content, options)
}

func openWith(dir string, repo *gitrepo.Repo, content []byte, options Options) (*Workspace, error) {
	settings, err := config.Parse(content)
	if err != nil {
		return nil, err
	}
	for _, unknown := range settings.Unknown {
		options.Warn(unknown)
	}
	return New(dir, repo, settings, options)
}

// openFromBranches keeps capture going on a branch or commit from before
// `hone init`, and in a sparse checkout that leaves the settings out.
func openFromBranches(start string, options Options) (*Workspace, error) {
	repo, err := gitrepo.Discover(start)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, nil
	}
	if tips, err := (&ledger.Ledger{Repo: repo, Branch: config.Default().Ledger}).Tips(); len(tips) == 0 {
		return nil, err
	}
	branches, err := repo.Refs(gitrepo.Heads)
	if err != nil {
		return nil, err
	}
	refs := append([]string{gitrepo.Heads + repo.DefaultBranch()}, slices.Sorted(maps.Keys(branches))...)
	for dir := start; ; dir = filepath.Dir(dir) {
		prefix, _ := filepath.Rel(repo.Root, dir)
		for _, ref := range refs {
			if _, content, _ := repo.ReadFile(branches[ref], path.Join(filepath.ToSlash(prefix), config.Path)); content != nil {
				return openWith(dir, repo, content, options)
			}
		}
		if dir == repo.Root {
			repo.Close()
			return nil, nil
		}
	}
}
