package index

import (
	"database/sql"
	"encoding/json"

	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/pattern"
	"hone/internal/session"
)

const oldestFirst = ` ORDER BY at, counter, event`

func (x *Index) records(where string, args ...any) ([]*entry.Record, error) {
	return ask(x, func(rows *sql.Rows) (*entry.Record, error) {
		var record entry.Record
		var patternID string
		var stored []byte
		if err := rows.Scan(&patternID, &stored); err != nil {
			return nil, err
		}
		err := json.Unmarshal(stored, &record)
		record.Pattern = patternID
		return &record, err
	}, `SELECT pattern, record FROM entries WHERE `+where, args...)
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
	return x.records(`NOT forgotten AND instr(record, CAST('"claims":' AS BLOB))` + oldestFirst)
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
	}, `SELECT kind, status, priority, count(*) FROM entries WHERE NOT forgotten GROUP BY 1, 2, 3`)
}

// PatternIDs returns the patterns whose id starts with prefix and that have at least so many occurrences.
func (x *Index) PatternIDs(prefix string, occurrences int) ([]string, error) {
	return ask(x, scanValue[string], `SELECT pattern FROM entries WHERE pattern >= ?1 AND pattern < ?1 || '~' AND pattern != ''
		GROUP BY pattern HAVING sum(occurrences) >= ?2`, prefix, occurrences)
}

// CriticalPatternIDs returns the patterns that have an open critical entry.
func (x *Index) CriticalPatternIDs() ([]string, error) {
	return ask(x, scanValue[string], `SELECT DISTINCT pattern FROM entries WHERE priority = ? AND status IN (?, ?) AND pattern != ''`,
		string(entry.Critical), string(entry.Pending), string(entry.InProgress))
}

// PatternsHolding returns the patterns that now hold any of the entries.
func (x *Index) PatternsHolding(entryIDs []string) ([]string, error) {
	return ask(x, scanValue[string], `SELECT DISTINCT pattern FROM entries
		WHERE id IN (SELECT value FROM json_each(?)) AND pattern != '' ORDER BY 1`, string(encode(entryIDs)))
}

// Patterns loads patterns with their entries and sessions.
func (x *Index) Patterns(ids ...string) ([]pattern.Pattern, error) {
	patterns := make([]pattern.Pattern, 0, len(ids))
	timelines := map[string]session.Timeline{}
	for _, id := range ids {
		records, err := x.records(`pattern = ?`+oldestFirst, id)
		if err != nil {
			return nil, err
		}
		p := pattern.Pattern{ID: id, Entries: records, Sessions: map[string]session.Session{}}
		for _, record := range records {
			stream := session.Stream(record.Session, record.At)
			if _, known := timelines[stream]; !known {
				if timelines[stream], err = x.timeline(stream); err != nil {
					return nil, err
				}
			}
			p.Sessions[record.Event] = timelines[stream].At(record.At)
		}
		if len(records) > 0 {
			patterns = append(patterns, p)
		}
	}
	return patterns, nil
}

func (x *Index) timeline(stream string) (session.Timeline, error) {
	marks, err := ask(x, func(rows *sql.Rows) (mark session.Mark, err error) {
		err = rows.Scan(micros{&mark.At}, &mark.Reset)
		return mark, err
	}, `SELECT at, type = ? FROM activity WHERE stream = ?`, string(event.Reset), stream)
	return session.Split(stream, marks), err
}
