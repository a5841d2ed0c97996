package index

import (
	"database/sql"
	"slices"
	"time"

	"hone/internal/model/session"
)

// SessionStarts holds when each session of each stream began, oldest first.
type SessionStarts map[string][]time.Time

// SessionStarts returns the start of every session.
func (x *Index) SessionStarts() (SessionStarts, error) {
	all, err := ask(x, func(rows *sql.Rows) (s session.Session, err error) {
		err = rows.Scan(&s.Key, micros{&s.Start})
		return s, err
	}, `SELECT stream, start FROM sessions ORDER BY stream, start`)
	starts := SessionStarts{}
	for _, s := range all {
		starts[s.Key] = append(starts[s.Key], s.Start)
	}
	return starts, err
}

// At returns the session that holds a moment of the conversation with a host's id.
func (s SessionStarts) At(id string, at time.Time) session.Session {
	stream := session.Stream(id, at)
	starts := s[stream]
	if len(starts) == 0 {
		return session.Of(stream, time.Time{})
	}
	position, isStart := slices.BinarySearchFunc(starts, at.Truncate(time.Microsecond), time.Time.Compare)
	if !isStart {
		position = max(position-1, 0)
	}
	return session.Of(stream, starts[position])
}
