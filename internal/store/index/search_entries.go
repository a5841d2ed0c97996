package index

import (
	"database/sql"
	"encoding/json"
	"maps"
	"slices"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/future"
)

// bookmark is the last event about an entry that the search index took in, and its row among the events.
type bookmark struct {
	Row   int64
	Event string
}

func scanBookmark(rows *sql.Rows) (b bookmark, err error) {
	err = rows.Scan(&b.Row, &b.Event)
	return b, err
}

// FollowEntries indexes the entries that were added or amended since it last ran.
func (s *Search) FollowEntries(describe func(*entry.Record) Document) error {
	const source, batch = "entries", 2000
	x := s.index
	family := string(event.Entries)
	var from bookmark
	if stamp := s.StampOf(source); stamp != "" {
		s.store.fail(json.Unmarshal([]byte(stamp), &from))
		// Row numbers change when the main index is rebuilt, so check that this row is still the same event.
		if found, err := ask(x, scanBookmark, `SELECT rowid, id FROM events WHERE rowid = ?`, from.Row); err != nil {
			return err
		} else if !slices.Contains(found, from) {
			s.store.fail(errOtherEdition)
		}
	}
	last, err := ask(x, scanBookmark,
		`SELECT rowid, id FROM events WHERE rowid > ? AND +family = ? ORDER BY rowid DESC LIMIT 1`, from.Row, family)
	if len(last) == 0 || !s.mayWrite() {
		return err
	}
	changed, err := ask(x, scanValue[string],
		`SELECT DISTINCT subject FROM events WHERE rowid > ? AND +family = ?`, from.Row, family)
	if err != nil {
		return err
	}
	// One batch is described while the one before it is stored.
	described := func() map[string]Document { return nil }
	store := func(documents map[string]Document) {
		for _, id := range slices.Sorted(maps.Keys(documents)) {
			s.Replace(source+"/"+id, documents[id])
		}
	}
	for events := range slices.Chunk(changed, batch) {
		records, err := x.records(`event IN (SELECT value FROM json_each(?))`, string(encode(events)))
		ready := described()
		if err != nil || s.Failed() {
			return err
		}
		described = future.Start(func() map[string]Document {
			documents := make(map[string]Document, len(records))
			for _, record := range records {
				documents[record.Event] = describe(record)
			}
			return documents
		})
		store(ready)
	}
	store(described())
	s.Stamp(source, string(encode(last[0])))
	return nil
}

// EntriesCalled returns the entries with these ids.
func (x *Index) EntriesCalled(ids []string) ([]*entry.Record, error) {
	return x.records(`id IN (SELECT value FROM json_each(?))`+oldestFirst, string(encode(ids)))
}
