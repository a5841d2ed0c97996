// Package capture brings entries and activity into the ledger, and amends them there.
package capture

import (
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
	"hone/internal/text/ansi"
)

// admit is the one way in for an entry: it is cut to size, redacted and labelled.
func admit(w *workspace.Workspace, e *entry.Entry) error {
	e.Output = ansi.Strip(shorten(w, e.Output))
	e.Command = shorten(w, e.Command)
	if err := w.Clean(e); err != nil {
		return err
	}
	e.Label = labelOf(e)
	return nil
}

func labelOf(e *entry.Entry) string {
	if e.Kind != entry.Error {
		return ""
	}
	return pattern.Diagnose(e).Label
}

// Logged is a new entry and the ledger commit that holds it.
type Logged struct {
	ID      string       `json:"id"`
	Pattern string       `json:"pattern"`
	Commit  gitrepo.Hash `json:"commit"`
	Label   string       `json:"label,omitempty"`
}

// Log commits one entry to the ledger.
func Log(w *workspace.Workspace, note Note) (logged Logged, err error) {
	e, err := note.entry(w.Now)
	if err != nil {
		return logged, err
	}
	if err := admit(w, &e); err != nil {
		return logged, err
	}
	err = w.Write(func() (err error) {
		b := newBatch(w)
		eventID := event.RandomID()
		if err := b.addEntry(eventID, &e); err != nil {
			return err
		}
		if logged.Commit, err = w.Append("Log "+e.ID, b.events...); err != nil {
			return err
		}
		(&Feed{W: w}).notifyOf(&e)
		record, err := w.Index.EntryAddedBy(eventID)
		if record != nil {
			logged.ID = record.ID
			logged.Pattern = record.Pattern
			logged.Label = record.Label
		}
		return err
	})
	return logged, err
}
