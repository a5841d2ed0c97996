package capture

import (
	"cmp"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/event"
)

// KeyOf is what an export calls an entry, so that it counts once wherever the export is read.
func KeyOf(record *entry.Record) string {
	if record.Imported != nil && record.Imported.Key != "" {
		return record.Imported.Key
	}
	return record.Event
}

// keyedID differs from the key, which may be the id of the original: a copy must never take that one's place in a merge.
func keyedID(e *entry.Entry) string { return event.SourceID("row", e.Imported.Key) }

// addKeyed adds or revises the entries that have a key, and returns the entries and records that have none.
func (b *batch) addKeyed(entries []*entry.Entry, known []*entry.Record, result *Imported) (rest []*entry.Entry, unkeyed []*entry.Record, err error) {
	records := map[string]*entry.Record{}
	for _, record := range known {
		records[record.Event] = record
		if record.Imported.Key == "" {
			unkeyed = append(unkeyed, record)
		}
	}
	// Of several copies of a row, as in a workspace and its backup, the latest counts.
	latest := map[string]*entry.Entry{}
	for _, e := range entries {
		switch other := latest[e.Imported.Key]; {
		case e.Imported.Key == "":
			rest = append(rest, e)
		case other == nil || hasMovedOn(e, other):
			latest[e.Imported.Key] = e
		}
	}
	for _, e := range entries {
		switch record := records[keyedID(e)]; {
		case e.Imported.Key == "":
		case latest[e.Imported.Key] != e:
			result.Known++
		case record != nil:
			err = b.reviseKeyed(record, e, result)
		default:
			err = b.addUnlessKnown(keyedID(e), e, []string{keyedID(e), e.Imported.Key}, result)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return rest, unkeyed, nil
}

// hasMovedOn reports whether a row is surely a later state of another.
func hasMovedOn(e, from *entry.Entry) bool {
	if order := cmp.Or(cmp.Compare(e.Occurrences(), from.Occurrences()), cmp.Compare(lastDay(e), lastDay(from))); order != 0 {
		return order > 0
	}
	return from.Status.Open() && !e.Status.Open()
}

func lastDay(e *entry.Entry) string { return e.LastSeen.Format(time.DateOnly) }

func (b *batch) reviseKeyed(record *entry.Record, e *entry.Entry, result *Imported) error {
	id := event.SourceID("revision", record.Event, e.Imported.Raw)
	known, err := b.w.Index.Knows(id)
	// A file may be edited in any way, but a backup that is put back in its place loses no occurrences.
	editedInPlace := e.Imported.File == record.Imported.File && e.Occurrences() >= record.Occurrences()
	if known || record.Forgotten || e.Imported.Raw == record.Imported.Raw || (!editedInPlace && !hasMovedOn(e, &record.Entry)) {
		result.Known++
		return err
	}
	b.addRevision(record, e, id)
	result.Updated++
	return err
}
