package capture

import (
	"cmp"
	"reflect"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/ansi"
)

// Amending is the event that makes an amendment.
func Amending(record *entry.Record, amendment entry.Amendment) event.Event {
	return event.New(event.EntryAmended, record.Event, entry.FromAgent, amendment)
}

// Amend changes an entry, or every entry of a pattern, and returns them as they now are.
// A key given to one entry splits it off; given to patterns, it merges them.
func Amend(w *workspace.Workspace, id string, amendment entry.Amendment) (amended []*entry.Record, err error) {
	if reflect.ValueOf(amendment).IsZero() {
		return nil, problem.Usage("nothing to change").Next("give a flag such as --text, --fix or --priority")
	}
	if amendment.Text != nil && strings.TrimSpace(*amendment.Text) == "" {
		return nil, problem.Usage("the text cannot be empty").Next("to hide the entry, use `hone forget %s`", id)
	}
	if amendment.Output != nil {
		*amendment.Output = ansi.Strip(shorten(w, *amendment.Output))
	}
	if amendment.Command != nil {
		*amendment.Command = shorten(w, *amendment.Command)
	}
	if err := w.Clean(&amendment); err != nil {
		return nil, err
	}
	err = w.Write(func() error {
		p, named, err := w.Pattern(id)
		if err != nil {
			return err
		}
		amended = p.Entries
		if named != nil {
			amended = []*entry.Record{named}
			amendment.Alone = amendment.PatternKey != nil && len(p.Entries) > 1
		}
		amendment.SeeAlso = linked(w, amendment.SeeAlso)
		var events []event.Event
		for _, record := range amended {
			events = append(events, Amending(record, fitted(amendment, record)))
		}
		if _, err := w.Append("Amend "+amended[0].ID, events...); err != nil {
			return err
		}
		for i, record := range amended {
			if amended[i], err = w.Index.EntryAddedBy(record.Event); err != nil {
				return err
			}
		}
		return nil
	})
	return amended, err
}

// fitted completes an amendment for one entry: resolving again keeps what was noted before,
// and the label follows what the entry now says.
func fitted(amendment entry.Amendment, record *entry.Record) entry.Amendment {
	given := amendment.Resolution
	old := record.Resolution
	if given != nil && old != nil {
		amendment.Resolution = &entry.Resolution{At: given.At, Ref: cmp.Or(given.Ref, old.Ref), Notes: cmp.Or(given.Notes, old.Notes)}
	}
	after := entry.Record{Entry: entry.Entry{Kind: record.Kind, Text: record.Text, Command: record.Command, Output: record.Output}}
	after.Apply(amendment, record.Recorded)
	if label := labelOf(&after.Entry); label != record.Label {
		amendment.Label = &label
	}
	return amendment
}
