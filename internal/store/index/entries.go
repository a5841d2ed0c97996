package index

import (
	"cmp"
	"database/sql"
	"slices"

	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/store/index/packed"
)

const oldestFirst = ` ORDER BY at, counter, event`

// recordColumns are what scanRecord reads. As text, the record is copied only once.
const recordColumns = `pattern, CAST(record AS TEXT)`

// scanRecord reads recordColumns, and any that follow.
func scanRecord(rows *sql.Rows, further ...any) (*entry.Record, error) {
	var patternID, stored string
	if err := rows.Scan(append([]any{&patternID, &stored}, further...)...); err != nil {
		return nil, err
	}
	record, err := packed.Decode[*entry.Record](stored)
	if err != nil {
		return nil, err
	}
	record.Pattern = patternID
	return record, nil
}

func (x *Index) records(where string, args ...any) ([]*entry.Record, error) {
	scan := func(rows *sql.Rows) (*entry.Record, error) { return scanRecord(rows) }
	return ask(x, scan, `SELECT `+recordColumns+` FROM entries WHERE `+where, args...)
}

// Entries returns every entry, oldest first: the forgotten ones, or all the others.
func (x *Index) Entries(forgotten bool) ([]*entry.Record, error) {
	return x.records(`forgotten = ?`+oldestFirst, forgotten)
}

// EntriesWithID returns up to limit entries whose id starts with prefix, an exact match first.
func (x *Index) EntriesWithID(prefix string, limit int) ([]*entry.Record, error) {
	return x.records(`id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT ?2`, prefix, limit)
}

// EntryAddedBy returns the entry that an event added, or nil.
func (x *Index) EntryAddedBy(eventID string) (*entry.Record, error) {
	records, err := x.records(`event = ?`, eventID)
	if len(records) == 0 {
		return nil, err
	}
	return records[0], err
}

// Imported returns the entries that came from other systems' files, forgotten ones included.
func (x *Index) Imported() ([]*entry.Record, error) { return x.records(`imported` + oldestFirst) }

// WithClaims returns the entries that have a claim.
func (x *Index) WithClaims() ([]*entry.Record, error) {
	return x.records(`advice_rank >= 2 AND NOT forgotten` + oldestFirst)
}

// Tally counts the entries of one kind, status and priority.
type Tally struct {
	Kind     entry.Kind
	Status   entry.Status
	Priority entry.Priority
	Count    int
}

// Tallies counts the entries that are not forgotten.
func (x *Index) Tallies() ([]Tally, error) {
	return ask(x, func(rows *sql.Rows) (t Tally, err error) {
		err = rows.Scan(&t.Kind, &t.Status, &t.Priority, &t.Count)
		return t, err
	}, `SELECT * FROM tallies WHERE count > 0`)
}

// PatternIDs returns the patterns whose id starts with prefix and that have at least so many occurrences.
func (x *Index) PatternIDs(prefix string, occurrences int) ([]string, error) {
	return ask(x, scanValue[string], `SELECT pattern FROM entries WHERE pattern >= ?1 AND pattern < ?1 || '~' AND pattern != ''
		GROUP BY pattern HAVING sum(occurrences) >= ?2`, prefix, occurrences)
}

// PressingPatternIDs returns the patterns that have an open critical entry, then those that are one open entry of high priority.
func (x *Index) PressingPatternIDs(limit int) ([]string, error) {
	return ask(x, scanValue[string], `SELECT pattern FROM entries e INDEXED BY entries_pressing
		WHERE `+isUrgentAndOpen+` AND pattern != ''
		AND (priority = 'critical' OR NOT EXISTS (SELECT 1 FROM entries WHERE pattern = e.pattern AND rowid != e.rowid))
		GROUP BY pattern ORDER BY min(priority), max(at) DESC, pattern LIMIT ?`, limit)
}

// PatternsHolding returns the patterns that now hold any of the entries.
func (x *Index) PatternsHolding(entryIDs []string) ([]string, error) {
	return ask(x, scanValue[string], `SELECT DISTINCT pattern FROM entries
		WHERE id IN (SELECT value FROM json_each(?)) AND pattern != '' ORDER BY 1`, string(encode(entryIDs)))
}

// Patterns loads patterns with their entries and sessions.
func (x *Index) Patterns(ids ...string) ([]pattern.Pattern, error) {
	type member struct {
		record  *entry.Record
		session session.Session
	}
	members, err := ask(x, func(rows *sql.Rows) (m member, err error) {
		if m.record, err = scanRecord(rows, &m.session.Key, micros{&m.session.Start}); err == nil {
			m.session = session.Of(m.session.Key, m.session.Start)
		}
		return m, err
	}, `SELECT `+recordColumns+`, session, coalesce((SELECT max(start) FROM sessions WHERE stream = session AND start <= at), at)
		FROM entries WHERE rowid IN (SELECT rowid FROM entries WHERE pattern IN (SELECT value FROM json_each(?)))`,
		string(encode(append([]string{}, ids...))))
	// By rowid, each page is read once. Sorting here spares SQLite a copy of every record.
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(
			a.record.At.Compare(b.record.At),
			cmp.Compare(a.record.Counter, b.record.Counter),
			cmp.Compare(a.record.Event, b.record.Event),
		)
	})
	byID := map[string]pattern.Pattern{}
	for _, m := range members {
		p := byID[m.record.Pattern]
		if p.Sessions == nil {
			p = pattern.Pattern{ID: m.record.Pattern, Sessions: map[string]session.Session{}}
		}
		p.Entries = append(p.Entries, m.record)
		p.Sessions[m.record.Event] = m.session
		byID[p.ID] = p
	}
	patterns := make([]pattern.Pattern, 0, len(byID))
	for _, id := range ids {
		if p, found := byID[id]; found {
			patterns = append(patterns, p)
		}
	}
	return patterns, err
}

// RevisionOf returns a number that rises whenever one of the patterns changes.
func (x *Index) RevisionOf(ids []string) (int64, error) {
	found, err := ask(x, scanValue[int64], `SELECT coalesce(max(revision), 0) FROM patterns
		WHERE id IN (SELECT value FROM json_each(?))`, string(encode(ids)))
	if err != nil {
		return 0, err
	}
	return found[0], nil
}
