// Package pastcalls reads the tool calls in the ledger back, so that a guard's check can judge them.
// The ledger has each call's command or file, project and exit status, but not its folder, its branch or what was staged.
package pastcalls

import (
	"os"
	"slices"
	"strings"
	"time"

	"hone/internal/model/event"
	"hone/internal/model/guard"
	"hone/internal/model/session"
	"hone/internal/model/step"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// Call is a command or an edit that ran.
type Call struct {
	session.Activity
	// Event is the id of its run in the ledger.
	Event        string
	Conversation session.Session
	// Parsed may be judged only during the visit, since it refers to the work that came before the call.
	Parsed *guard.Parsed
}

// Each visits the commands and edits from a time on: one conversation after another, each in order.
func Each(w *workspace.Workspace, from time.Time, visit func(Call)) error {
	streams, err := w.Index.StreamsSince(0, from)
	if err != nil {
		return err
	}
	const manyStreams = 100
	if len(streams) > manyStreams {
		w.Index.ExpectManyReads()
	}
	home, _ := os.UserHomeDir()
	r := reader{w: w, home: home, visit: visit}
	for _, stream := range streams {
		activities, err := w.Index.Activities(stream, from)
		if err != nil {
			return err
		}
		r.readStream(stream, activities)
	}
	return nil
}

type reader struct {
	w     *workspace.Workspace
	home  string
	visit func(Call)
}

func (r reader) readStream(stream string, activities []index.Activity) {
	marks := make([]session.Mark, len(activities))
	for i, a := range activities {
		marks[i] = session.Mark{At: a.At, Reset: a.Type == event.Reset}
	}
	timeline := session.Split(stream, marks)
	var work Work
	for _, a := range activities {
		files := step.Action{Tool: a.Tool, Input: a.Input}.Files()
		if a.Type != event.Run || (a.Command == "" && len(files) == 0) {
			continue
		}
		parsed := guard.Parse(guard.Call{Command: a.Command, Writes: files, Root: r.rootOf(a.Activity), Home: r.home, SinceEdit: work.SinceEdit})
		r.visit(Call{a.Activity, a.Event, timeline.At(a.At), parsed})
		if a.Exit == 0 {
			work.Note(a.Command, parsed.Edits())
		}
	}
}

// rootOf returns the top of the work tree that a call names, or else the project's first.
func (r reader) rootOf(a session.Activity) (root string) {
	dirs := r.w.Projects.KnownDirs(a.Project)
	if a.Project == "" || len(dirs) == 0 {
		return r.w.Dir
	}
	for _, dir := range dirs {
		if len(dir) > len(root) && (strings.Contains(a.Command, dir) || strings.Contains(a.Input, dir+"/")) {
			root = dir
		}
	}
	if root == "" {
		return dirs[0]
	}
	return root
}

// Work is what has succeeded in a session since its last edit.
type Work struct {
	Edited    bool     `json:"edited"`
	Succeeded []string `json:"succeeded"`
}

// Note takes a call that succeeded. A command that both edits and tests counts as having tested afterwards.
func (w *Work) Note(command string, edits bool) {
	const mostKept = 200
	if edits {
		*w = Work{Edited: true}
	}
	if w.Edited && command != "" && !slices.Contains(w.Succeeded, command) {
		w.Succeeded = append(w.Succeeded, command)
	}
	if len(w.Succeeded) > mostKept {
		*w = Work{} // With no edit on record, nothing is stopped for lack of a success that was forgotten.
	}
}

// SinceEdit is for guard.Call.
func (w *Work) SinceEdit() (succeeded []string, edited bool) { return w.Succeeded, w.Edited }
