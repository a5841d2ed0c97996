package capture

import (
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/step"
	"hone/internal/store/turns"
	"hone/internal/store/workspace"
)

// keepTurns adds the turns of a part to the store, once the ledger has them.
// That includes turns that the ledger knew already, so that reading a transcript again fills the store.
func (f *Feed) keepTurns(part []reading) error {
	if f.W.IsDryRun() {
		return nil
	}
	var added []turns.Turn
	for _, r := range part {
		if r.step.Kind != step.Turn || r.step.Text == "" {
			continue
		}
		if r.knownAs != "" {
			if missing, err := f.storeLacks(r.knownAs); err != nil {
				return err
			} else if !missing {
				continue
			}
		}
		turn := r.turn()
		added = append(added, turn)
		if f.stored != nil {
			f.stored[turn.ID] = true
		}
	}
	return f.W.Turns.Add(added...)
}

// storeLacks reports whether a turn of the ledger is missing from the store, and was not forgotten.
func (f *Feed) storeLacks(id string) (bool, error) {
	if f.stored == nil {
		stored, err := f.W.Turns.Stored()
		if err != nil {
			return false, err
		}
		f.stored = map[string]bool{}
		for _, turn := range stored {
			f.stored[turn.ID] = true
		}
	}
	if f.stored[id] {
		return false, nil
	}
	_, forgotten, err := entryOfTurn(f.W, id)
	return !forgotten, err
}

func (r reading) turn() turns.Turn {
	id := r.source
	if r.knownAs != "" {
		id = r.knownAs
	}
	s := r.step
	return turns.Turn{ID: id, At: s.At, Session: s.Session, Project: s.Project, Folder: s.Folder, Text: s.Text, Before: strings.TrimSpace(s.Before)}
}

// entryOfTurn returns the entry that a turn became, if any, and whether the turn was forgotten or purged.
func entryOfTurn(w *workspace.Workspace, id string) (record *entry.Record, forgotten bool, err error) {
	record, err = w.Index.EntryAddedBy(EntryOfStep(id))
	if err != nil {
		return nil, false, err
	}
	if record != nil {
		return record, record.Forgotten, nil
	}
	// Only the tombstone is left of an entry that was purged.
	forgotten, err = w.Index.Knows(EntryOfStep(id))
	return nil, forgotten, err
}

// EntriesOfTurns returns the entry that each turn already became, or else a new correction with the pattern key.
// The events add the new entries, and are for the caller to append. A turn that was forgotten or purged is left out.
func EntriesOfTurns(w *workspace.Workspace, cited []turns.Turn, patternKey string) (entries []*entry.Entry, events []event.Event, err error) {
	b := newBatch(w)
	seen := map[string]bool{}
	for _, turn := range cited {
		record, forgotten, err := entryOfTurn(w, turn.ID)
		if err != nil {
			return nil, nil, err
		}
		if forgotten || seen[turn.ID] {
			continue
		}
		seen[turn.ID] = true
		if record != nil {
			entries = append(entries, &record.Entry)
			continue
		}
		added, err := b.addCorrection(turn, patternKey)
		if err != nil {
			return nil, nil, err
		}
		entries = append(entries, added)
	}
	return entries, b.events, nil
}

func (b *batch) addCorrection(turn turns.Turn, patternKey string) (*entry.Entry, error) {
	note := Note{
		Kind:       string(entry.Correction),
		Text:       turn.Text,
		Context:    turn.Before,
		Session:    Word(turn.Session),
		Project:    turn.Project,
		PatternKey: patternKey,
		Tags:       Words{entry.TagTyped},
	}
	e, err := note.entry(turn.At)
	if err != nil {
		return nil, err
	}
	e.Folder = turn.Folder
	if err := admit(b.w, &e); err != nil {
		return nil, err
	}
	return &e, b.addEntry(EntryOfStep(turn.ID), &e)
}
