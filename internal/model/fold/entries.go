package fold

import (
	"hone/internal/model/entry"
	"hone/internal/model/event"
)

// Entries returns the entries that the events add, in order, forgotten ones included.
func Entries(events []event.Event) (records []*entry.Record) {
	events = InOrder(events)
	byEvent := map[string]*entry.Record{}
	for _, e := range events {
		if e.Type == event.EntryAdded {
			withPayload(e, func(added entry.Entry) {
				byEvent[e.ID] = &entry.Record{Entry: added, Event: e.ID, By: e.By, Counter: e.Counter, Recorded: e.At}
				records = append(records, byEvent[e.ID])
			})
		}
	}
	// Revisions go first, so that an edit made in hone outlasts a later import of the source.
	for _, e := range events {
		if record := byEvent[e.Subject]; record != nil && e.Type == event.EntryRevised {
			withPayload(e, func(revised entry.Entry) {
				revised.ID = record.ID
				if revised.Occurrences() > record.Occurrences() {
					record.Counter = e.Counter
					record.Recorded = e.At
				}
				record.Entry = revised
			})
		}
	}
	for _, e := range events {
		switch record := byEvent[e.Subject]; {
		case record == nil:
		case e.Type == event.EntryAmended:
			withPayload(e, func(amendment entry.Amendment) { record.Apply(amendment, e.At) })
		case e.Type == event.EntryForgotten:
			record.Forgotten = true
		}
	}
	return records
}
