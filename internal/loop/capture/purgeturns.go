package capture

import (
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/turns"
	"hone/internal/store/workspace"
)

// shortestQuote keeps a purge of a word such as "no" from taking every turn that holds it.
const shortestQuote = 12

// Target is what `forget` was asked to forget: an entry, or a turn that never became one.
type Target struct {
	// Record is the entry. For a bare turn it is made up, with the event id that the turn's entry would have.
	*entry.Record
	// LocalOnly means that it is a bare turn, and that the ledger has none of its words.
	LocalOnly bool
	// BareTurn means that it is a turn that never became an entry.
	BareTurn bool
}

// FindTarget takes the id of an entry, or the evidence id of a turn.
func FindTarget(w *workspace.Workspace, id string) (Target, error) {
	var matches []event.Event
	var err error
	if prefix, ok := turns.IDPrefix(id); ok {
		matches, err = w.Index.TurnsStartingWith(prefix)
	}
	switch {
	case err != nil:
		return Target{}, err
	case len(matches) == 0:
		record, err := w.Entry(id)
		return Target{Record: record}, err
	case len(matches) == 1:
		return turnTarget(w, matches[0])
	}
	var ids []string
	for _, match := range matches {
		ids = append(ids, "t"+match.ID)
	}
	return Target{}, workspace.Ambiguous(id, ids)
}

func turnTarget(w *workspace.Workspace, turn event.Event) (Target, error) {
	record, forgotten, err := entryOfTurn(w, turn.ID)
	if record != nil || err != nil {
		return Target{Record: record}, err
	}
	activity, _ := event.Payload[session.Activity](turn) // The index holds only steps that can be read.
	record = &entry.Record{Event: EntryOfStep(turn.ID), Forgotten: forgotten}
	record.Entry = entry.Entry{ID: turns.EvidenceID(turn.ID), At: activity.At, Session: activity.Session, Origin: entry.FromUser}
	stored, err := w.Turns.Stored()
	if at := slices.IndexFunc(stored, func(t turns.Turn) bool { return t.ID == turn.ID }); at >= 0 {
		record.Text = stored[at].Text
	}
	return Target{Record: record, BareTurn: true, LocalOnly: activity.Purpose == ""}, err
}

// TurnTombstones returns the tombstones for the stored turns that quote a purged entry and are no entries themselves.
// An agent that logs a correction copies it from such a turn.
func TurnTombstones(w *workspace.Workspace, purged *entry.Record) (tombstones []string, err error) {
	stored, err := w.Turns.Stored()
	if err != nil {
		return nil, err
	}
	for _, turn := range stored {
		if !Quotes(turn.Text, purged) {
			continue
		}
		record, _, err := entryOfTurn(w, turn.ID)
		if err != nil {
			return nil, err
		}
		if entryEvent := EntryOfStep(turn.ID); record == nil && entryEvent != purged.Event {
			tombstones = append(tombstones, entryEvent, purgeMark(entryEvent))
		}
	}
	return tombstones, nil
}

// Quotes reports whether a text repeats the words of a purged entry.
func Quotes(text string, purged *entry.Record) bool {
	if purged.Origin == entry.FromTool {
		// The text of a tool's entry is a line that any run of it may print.
		return len(purged.Command) >= shortestQuote && strings.Contains(text, purged.Command)
	}
	return len(purged.Text) >= shortestQuote && strings.Contains(text, purged.Text)
}

// ScrubTurns removes the purged turns from the store, and applies today's secret patterns to the rest.
// The agent's reply may repeat what was purged, so the next turn of that conversation loses its copy of the reply.
// purged is the entry that was just purged here, or nil after a sync.
func ScrubTurns(w *workspace.Workspace, purged *entry.Record) error {
	return w.Lock(func() error { return scrubTurns(w, purged) })
}

func scrubTurns(w *workspace.Workspace, purged *entry.Record) error {
	if err := w.DropHookState(); err != nil {
		return err
	}
	stored, err := w.Turns.Stored()
	if err != nil || len(stored) == 0 || w.IsDryRun() {
		return err
	}
	tombstones, err := w.Index.ForgottenEvents()
	if err != nil {
		return err
	}
	var kept []turns.Turn
	followsPurge := map[string]bool{} // by session
	passedEntry := purged == nil
	for _, turn := range stored {
		if !passedEntry && turn.At.After(purged.At) {
			followsPurge[purged.Session] = true
			passedEntry = true
		}
		if isPurged(turn, tombstones) {
			followsPurge[turn.Session] = true
			continue
		}
		if followsPurge[turn.Session] || (purged != nil && Quotes(turn.Before, purged)) {
			turn.Before = ""
		}
		delete(followsPurge, turn.Session)
		RedactAgain(w, &turn)
		kept = append(kept, turn)
	}
	return w.Turns.Replace(kept)
}

// HoldsPurgedTurn reports whether the store has a turn that was purged, as it may after a sync.
func HoldsPurgedTurn(w *workspace.Workspace) (bool, error) {
	tombstones, err := w.Index.ForgottenEvents()
	if err != nil || len(tombstones) == 0 {
		return false, err
	}
	stored, err := w.Turns.Stored()
	return slices.ContainsFunc(stored, func(turn turns.Turn) bool { return isPurged(turn, tombstones) }), err
}

func isPurged(turn turns.Turn, tombstones map[string]bool) bool {
	return tombstones[purgeMark(EntryOfStep(turn.ID))]
}
