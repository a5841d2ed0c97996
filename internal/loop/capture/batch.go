package capture

import (
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/workspace"
)

// batch gathers events for one ledger commit, and keeps entry ids unique.
type batch struct {
	w      *workspace.Workspace
	events []event.Event
	ids    map[string]bool
}

func newBatch(w *workspace.Workspace) *batch { return &batch{w: w, ids: map[string]bool{}} }

func (b *batch) addEntry(eventID string, e *entry.Entry) error {
	if e.Imported == nil { // an imported entry's links are old ids, which repeat
		e.SeeAlso = linked(b.w, e.SeeAlso)
	}
	for length := entry.SuffixLength; ; length++ {
		e.ID = entry.NewID(e.Kind, e.At, eventID, length)
		taken, err := b.w.Index.EntriesWithID(e.ID, 1)
		if err != nil {
			return err
		}
		if len(taken) == 0 && !b.ids[e.ID] {
			break
		}
	}
	added := event.New(event.EntryAdded, "", e.Origin, e)
	added.ID = eventID
	b.ids[e.ID] = true
	b.events = append(b.events, added)
	return nil
}

// linked spells out the links that name an entry. The others stay as text.
func linked(w *workspace.Workspace, links []string) []string {
	for i, link := range links {
		hasIDShape := strings.Count(link, "-") == 2 // as in ERR-20260302-4K7Q
		if record, err := w.Entry(link); err == nil && hasIDShape {
			links[i] = record.ID
		}
	}
	return links
}

// knowsAny reports whether the ledger has an event or a tombstone with one of the ids.
func knowsAny(w *workspace.Workspace, ids ...string) (bool, error) {
	for _, id := range ids {
		if known, err := w.Index.Knows(id); known || err != nil {
			return known, err
		}
	}
	return false, nil
}
