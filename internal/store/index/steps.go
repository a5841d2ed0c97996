package index

import (
	"database/sql"
	"time"

	"hone/internal/model/event"
)

// Steps returns the runs, turns and resets of one stream between two times, in the order they happened.
// Their payload is a session.Activity.
func (x *Index) Steps(stream string, from, until time.Time) ([]event.Event, error) {
	return ask(x, scanEvent, `SELECT CAST(packed AS TEXT) FROM activity JOIN events ON id = event
		WHERE stream = ? AND at BETWEEN ? AND ? AND family = ?
		ORDER BY at, counter`, stream, from.UnixMicro(), until.UnixMicro(), string(event.Sessions))
}

// MostStreamsAt bounds the result of StreamsAt, for a source that gives all its steps one time.
const MostStreamsAt = 16

// StreamsAt returns the streams in which something happened at one instant.
func (x *Index) StreamsAt(at time.Time) ([]string, error) {
	return ask(x, scanValue[string], `SELECT DISTINCT stream FROM activity WHERE at = ? LIMIT ?`, at.UnixMicro(), MostStreamsAt)
}

// TurnsStartingWith returns the turns whose event id has a prefix of letters and digits. Their payload is a session.Activity.
func (x *Index) TurnsStartingWith(prefix string) ([]event.Event, error) {
	return ask(x, scanEvent, `SELECT CAST(packed AS TEXT) FROM activity JOIN events ON id = event
		WHERE event >= ?1 AND event < ?1 || '~' AND type = ?2`, prefix, string(event.Turn))
}

// Like is a turn or a reset that Alike found.
type Like struct {
	Event string
	At    time.Time
}

// Alike returns the turns or resets whose subject is likeness, a hash of the session and the words. The oldest is first.
func (x *Index) Alike(likeness string) ([]Like, error) {
	return ask(x, func(rows *sql.Rows) (like Like, err error) {
		err = rows.Scan(&like.Event, micros{&like.At})
		return like, err
	}, `SELECT id, at FROM events JOIN activity ON event = id WHERE family = ? AND subject = ? ORDER BY +at`,
		string(event.Sessions), likeness)
}

// ForgottenEvents returns the events that added the entries that were forgotten or purged.
func (x *Index) ForgottenEvents() (map[string]bool, error) {
	// The mark is read afresh, since another process may have forgotten an entry after the last Refresh.
	stored, found := Load[progress](x, progressKey())
	switch {
	case !found:
		return x.findForgotten()
	case stored.Removals == 0:
		return map[string]bool{}, nil
	}
	return Cached(x, NewKey("forgotten", stored.Removals), x.findForgotten)
}

// findForgotten reads every entry.
func (x *Index) findForgotten() (map[string]bool, error) {
	subjects, err := ask(x, scanValue[string], `SELECT subject FROM events WHERE family = ? AND subject > ''
		AND NOT EXISTS (SELECT 1 FROM entries WHERE event = subject AND NOT forgotten)`, string(event.Entries))
	forgotten := map[string]bool{}
	for _, subject := range subjects {
		forgotten[subject] = true
	}
	return forgotten, err
}
