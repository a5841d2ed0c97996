package ingest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/host/openclaw"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
)

// source is a file to read.
type source struct {
	path     string
	size     int64
	modified time.Time
	// regular is false for a pipe, which can be read only once.
	regular bool
}

func (s source) name() string {
	if s.path == Stdin {
		return "stdin"
	}
	return s.path
}

func sourceOf(path string, info fs.FileInfo) source {
	if !info.Mode().IsRegular() {
		return source{path: path}
	}
	return source{path, info.Size(), info.ModTime(), true}
}

func (j *job) sources() (all []source, err error) {
	if len(j.Paths) == 0 {
		return j.history()
	}
	for _, path := range j.Paths {
		switch info, err := os.Stat(path); {
		case path == Stdin:
			all = append(all, source{path: Stdin})
		case err != nil:
			return nil, problem.Failed("cannot ingest: %w", err).Next("check the path; nothing was read")
		case !info.IsDir():
			all = append(all, sourceOf(path, info))
		default:
			below := j.below(path)
			if len(below) == 0 {
				return nil, problem.Failed("%s holds no .jsonl file and no OpenClaw store", path).Next("a .learnings folder goes to `hone import`")
			}
			all = append(all, below...)
		}
	}
	return all, nil
}

// history finds a host's transcripts, oldest first.
func (j *job) history() (all []source, err error) {
	root := j.Host.Home()
	for _, place := range j.Host.History(root) {
		info, err := os.Stat(place)
		switch {
		case err != nil:
		case info.IsDir():
			all = append(all, j.below(place)...)
		default:
			all = append(all, sourceOf(place, info))
		}
	}
	if len(all) == 0 {
		return nil, problem.Failed("found no history of %s under %s", j.Host.Name, root).Next("set %s if it is kept elsewhere, or name its files: hone ingest PATH", j.Host.HomeVar)
	}
	slices.SortStableFunc(all, func(a, b source) int { return a.modified.Compare(b.modified) })
	return all, nil
}

// below lists the transcripts in a folder, with those that OpenClaw renamed on a reset.
func (j *job) below(dir string) (found []source) {
	// With the separator, a folder that is a link is followed. Errors are reported as they come.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, item fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			name := strings.ToLower(item.Name())
			if (!strings.HasSuffix(name, ".jsonl") && !strings.Contains(name, ".jsonl.reset.") && name != openclaw.StoreName) || strings.HasSuffix(name, ".trajectory.jsonl") {
				return nil
			}
			info, err = os.Stat(path)
		}
		if err != nil {
			j.feed.Intake.Reject(path, err)
		} else if info.Mode().IsRegular() {
			found = append(found, sourceOf(path, info))
		}
		return nil
	})
	return found
}

// projectOf names the project of a conversation, whose folder may be gone or on another machine.
func projectOf(w *workspace.Workspace, dir string) string {
	if _, err := os.Stat(dir); err == nil && filepath.IsAbs(dir) {
		return w.ProjectAt(dir)
	}
	name := shell.BaseName(strings.TrimRight(dir, `/\`))
	if strings.Contains(dir, ".openclaw") && strings.HasPrefix(name, "workspace") {
		return ""
	}
	return name
}

// belongs reports whether a conversation in dir is evidence for a workspace. A project takes
// its own; a personal workspace also takes those of every folder that has no workspace.
func belongs(w *workspace.Workspace, dir string) bool {
	if resolved, err := workspace.RealPath(dir); err == nil && dir != "" {
		dir = resolved
	}
	for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == w.Dir {
			return true
		}
		if settings, _ := workspace.ReadConfig(dir); settings != nil {
			return isWorktreeOf(w, dir)
		}
	}
	return w.Config.Kind == config.Personal
}

// isWorktreeOf reports whether dir is the workspace's own folder in another work tree.
func isWorktreeOf(w *workspace.Workspace, dir string) bool {
	repo, err := gitrepo.Discover(dir)
	if err != nil {
		return false
	}
	defer repo.Close()
	return repo.CommonDir == w.Repo.CommonDir && strings.TrimPrefix(dir, repo.Root) == strings.TrimPrefix(w.Dir, w.Repo.Root)
}
