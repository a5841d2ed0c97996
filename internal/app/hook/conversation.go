package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/external/hookio"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/problem"
	"hone/internal/store/projects"
	"hone/internal/store/workspace"
)

const (
	conversationsDir = workspace.ConversationsDir
	// lastRunFile has the time of the last hook.
	lastRunFile = "state.lock"
	// lockWait keeps a hook that was suspended with a lock from costing the others their capture.
	lockWait = stallLimit / 4
)

// conversation is what hooks remember from one call to the next. Losing it costs only a repeated hint.
type conversation struct {
	Last time.Time `json:"last"`
	// Told has a key for each thing that the agent was told.
	Told     []string        `json:"told,omitempty"`
	Audience hookio.Audience `json:"audience,omitempty"`
	// ScheduledRun is the last turn that a heartbeat began, since the events of its calls do not say so.
	ScheduledRun string `json:"scheduled_run,omitempty"`
	// FailedRun is the last scheduled turn in which a call failed.
	FailedRun string `json:"failed_run,omitempty"`
	// Prompted means that the conversation has had a prompt.
	Prompted bool `json:"prompted,omitempty"`
	// Said is the agent's last message, which the next prompt may correct.
	Said string `json:"said,omitempty"`
	// Began is where the user started the conversation.
	Began *projects.Place `json:"began,omitempty"`
	// Running holds the commands that the host has left running, oldest first.
	Running []runningCommand `json:"running,omitempty"`
}

// rewrite changes a small JSON file. Hosts run hooks side by side, so it locks that file for the change.
func rewrite[T any](r *run, change func(*T), name ...string) error {
	w := r.home().Workspace
	path := privatePath(w, name...)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	patience, cancel := context.WithTimeout(context.Background(), max(r.Limit/4, lockWait))
	defer cancel()
	if _, err := lock.TryLockContext(patience, time.Millisecond); err != nil {
		return problem.Failed("could not take %s in time: %w", lock.Path(), err).Next("if it goes on, end the `hone hook` process that is stuck")
	}
	defer lock.Close()
	var state T
	stored, _ := os.ReadFile(path)
	_ = json.Unmarshal(stored, &state) // What a kill cut short starts again.
	change(&state)
	content, err := json.Marshal(state)
	if err != nil || slices.Equal(content, stored) {
		return err
	}
	_ = touch(privatePath(w, lastRunFile), w.Now) // Only its owner may.
	return overwrite(path, content)
}

// touch sets the time of a file, which it creates if need be.
func touch(path string, at time.Time) error {
	if os.Chtimes(path, at, at) == nil {
		return nil
	}
	return errors.Join(overwrite(path, nil), os.Chtimes(path, at, at))
}

// overwrite does not truncate first: some file systems take that as a cue to wait for the disk.
func overwrite(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}

func (r *run) remember(change func(*conversation)) error {
	name := event.SourceID(r.Host, r.event.Step.Session, r.event.Agent) + ".json"
	return rewrite(r, change, conversationsDir, name)
}

// join finds the event's conversation. One chat can keep its id for months, so silence starts a new one.
func (r *run) join() error {
	e := r.event
	r.conversation.Audience = e.Audience
	return r.remember(func(c *conversation) {
		if e.Forgets || r.Options.Now.Sub(c.Last).Abs() >= session.Silence {
			c.Told = nil
		}
		if e.Scheduled {
			c.ScheduledRun = e.Run
		}
		if c.Began == nil {
			c.Began = &projects.Place{Project: r.home().project, Folder: r.home().folder}
		}
		c.Last = r.Options.Now
		c.Audience = cmp.Or(e.Audience, c.Audience)
		c.Said = cmp.Or(e.Said, c.Said)
		r.conversation = *c
		c.Prompted = c.Prompted || e.Moment == hookio.Prompt
		if e.Moment == hookio.Prompt || e.Moment == hookio.End {
			c.Said = ""
		}
	})
}

// folder is where in its project the event belongs. A command belongs where it ran. What the user
// says belongs where they started the conversation, wherever the agent has gone since.
func (r *run) folder() string {
	began := r.conversation.Began
	if r.event.Moment == hookio.Prompt && began != nil && began.Project == r.home().project {
		return began.Folder
	}
	return r.home().folder
}

// private reports whether the owner alone reads the conversation. In doubt, others do.
func (r *run) private() bool { return r.conversation.Audience == hookio.Owner }

func (r *run) scheduled() bool {
	return r.event.Scheduled || (r.event.Run != "" && r.event.Run == r.conversation.ScheduledRun)
}

func (r *run) wasTold(key string) bool { return slices.Contains(r.conversation.Told, key) }

// LastRun is when a hook last ran, or zero.
func LastRun(w *workspace.Workspace) time.Time {
	info, err := os.Stat(privatePath(w, lastRunFile))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// removeOldFiles deletes the files in one of the hooks' folders that have not changed for a week.
func removeOldFiles(w *workspace.Workspace, dir string) {
	const kept = 7 * 24 * time.Hour
	files, _ := os.ReadDir(privatePath(w, dir))
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > kept {
			_ = os.Remove(privatePath(w, dir, file.Name()))
		}
	}
}
