package hook

import (
	"encoding/json"
	"os"
	"slices"

	"hone/internal/loop/pastcalls"
	"hone/internal/model/event"
	"hone/internal/model/guard"
)

// workFile holds what has succeeded in a session since its last edit. Sub-agents share it, since they share the files.
func (r *run) workFile() string { return event.SourceID(r.Host, r.event.Step.Session) + ".work.json" }

// noteWork follows edits and successes, if a guard needs them. A call whose outcome is not known counts as a success.
func (r *run) noteWork() error {
	s := r.event.Step
	failed := s.Declined || (s.Exit != 0 && r.event.Rollout == "")
	if failed || !slices.ContainsFunc(r.places, func(p *place) bool { return p.guards().WatchesWork() }) {
		return nil
	}
	edits := guard.Parse(r.callAt(r.home())).Edits()
	if !edits && s.Command == "" {
		return nil
	}
	return rewrite(r, func(w *pastcalls.Work) { w.Note(s.Command, edits) }, conversationsDir, r.workFile())
}

func (r *run) readWork() (succeeded []string, edited bool) {
	var w pastcalls.Work
	stored, _ := os.ReadFile(privatePath(r.home().Workspace, conversationsDir, r.workFile()))
	_ = json.Unmarshal(stored, &w) // What cannot be read shows no edit.
	return w.SinceEdit()
}
