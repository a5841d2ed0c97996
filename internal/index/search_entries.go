package index

import (
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"hone/internal/entry"
	"hone/internal/event"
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
	x, family := s.index, string(event.Entries)
	var from bookmark
	if stamp := s.Stamps()[source]; stamp != "" {
		s.fail(json.Unmarshal([]byte(stamp), &from))
		// Rows mean something only in the file that they were counted in.
		if found, err := ask(x, scanBookmark, `SELECT rowid, id FROM events WHERE rowid = ?`, from.Row); err != nil {
			return err
		} else if !slices.Contains(found, from) {
			s.fail(errOtherEdition)
		}
	}
	last, err := ask(x, scanBookmark, `SELECT rowid, id FROM events WHERE rowid > ? AND +family = ? ORDER BY rowid DESC LIMIT 1`, from.Row, family)
	if len(last) == 0 || !s.mayWrite() {
		return err
	}
	changed, err := ask(x, scanValue[string], `SELECT DISTINCT subject FROM events WHERE rowid > ? AND +family = ?`, from.Row, family)
	if err != nil {
		return err
	}
	for events := range slices.Chunk(changed, batch) {
		records, err := x.records(`event IN (SELECT value FROM json_each(?))`, string(encode(events)))
		if err != nil || s.Failed() {
			return err
		}
		for _, record := range records {
			s.Replace(source+"/"+record.Event, describe(record))
		}
	}
	s.Stamp(source, string(encode(last[0])))
	return nil
}

// EntriesCalled returns the entries with these ids.
func (x *Index) EntriesCalled(ids []string) ([]*entry.Record, error) {
	return x.records(`id IN (SELECT value FROM json_each(?))`+oldestFirst, string(encode(ids)))
}

// Outline is a pattern in figures.
type Outline struct {
	ID          string
	Occurrences int
	// Latest is when an entry last happened or, if it was imported, was recorded.
	Latest time.Time
	// Urgency is the highest priority of an open entry, if that is high or critical.
	Urgency entry.Priority
}

// Outlines returns the patterns that have an entry which is neither promoted nor dropped, latest first, without loading them.
func (x *Index) Outlines() ([]Outline, error) {
	return ask(x, func(rows *sql.Rows) (o Outline, err error) {
		err = rows.Scan(&o.ID, &o.Occurrences, micros{&o.Latest}, &o.Urgency)
		return o, err
	}, `SELECT pattern, sum(occurrences), max(iif(imported, recorded, at)),
			coalesce(min(iif(status IN (?, ?) AND priority IN (?, ?), priority, NULL)), '') -- "critical" sorts before "high"
		FROM entries WHERE +pattern != '' AND status NOT IN (?, ?) GROUP BY +pattern ORDER BY 3 DESC, max(at) DESC, max(counter) DESC, 1`,
		string(entry.Pending), string(entry.InProgress), string(entry.Critical), string(entry.High), string(entry.Promoted), string(entry.WontFix))
}
