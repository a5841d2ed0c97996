package ingest

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/transcript"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/personal"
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
	root, variable := personal.HostDir(string(j.Host)), "CLAUDE_CONFIG_DIR"
	var folders []string
	switch j.Host {
	case transcript.ClaudeCode:
		folders = []string{"projects"}
	case transcript.Codex:
		variable, folders = "CODEX_HOME", []string{"sessions", "archived_sessions"}
	default:
		variable, root = "OPENCLAW_STATE_DIR", workspace.OpenClawState()
		agents, _ := os.ReadDir(filepath.Join(root, "agents"))
		for _, agent := range agents {
			folders = append(folders, filepath.Join("agents", agent.Name(), "sessions"))
			store := filepath.Join(root, "agents", agent.Name(), "agent", storeName)
			if info, err := os.Stat(store); err == nil {
				all = append(all, sourceOf(store, info))
			}
		}
	}
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(root, folder)); err == nil {
			all = append(all, j.below(filepath.Join(root, folder))...)
		}
	}
	if len(all) == 0 {
		return nil, problem.Failed("found no history of %s under %s", j.Host, root).Next("set %s if it is kept elsewhere, or name its files: hone ingest PATH", variable)
	}
	slices.SortStableFunc(all, func(a, b source) int { return a.modified.Compare(b.modified) })
	return all, nil
}

const storeName = "openclaw-agent.sqlite"

// below lists the transcripts in a folder, with those that OpenClaw renamed on a reset.
func (j *job) below(dir string) (found []source) {
	// With the separator, a folder that is a link is followed. Errors are reported as they come.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, item fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			name := strings.ToLower(item.Name())
			if !strings.HasSuffix(name, ".jsonl") && !strings.Contains(name, ".jsonl.reset.") && name != storeName || strings.HasSuffix(name, ".trajectory.jsonl") {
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

// sessionKey looks a session up in the list that older OpenClaw keeps beside its transcripts.
func (j *job) sessionKey(dir, session string) string {
	if j.sessionKeys[dir] == nil {
		j.sessionKeys[dir] = map[string]string{}
		var listed map[string]struct{ SessionID string }
		if content, err := os.ReadFile(filepath.Join(dir, "sessions.json")); err == nil && json.Unmarshal(content, &listed) == nil {
			for key, one := range listed {
				j.sessionKeys[dir][one.SessionID] = key
			}
		}
	}
	return j.sessionKeys[dir][session]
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
