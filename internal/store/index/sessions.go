package index

import (
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"

	"hone/internal/model/event"
	"hone/internal/model/session"
)

func (u *update) touchStream(a session.Activity) (stream string) {
	stream = session.Stream(a.Session, a.At)
	if earliest, known := u.streams[stream]; !known || a.At.UnixMicro() < earliest {
		u.streams[stream] = a.At.UnixMicro()
	}
	return stream
}

func (u *update) noteActivity(id string, kind event.Type, a session.Activity, uses string) {
	u.insert("activity", id, string(kind), u.touchStream(a), a.At.UnixMicro(), a.Project, uses, a.Failure)
}

func (u *update) dropActivity(id string, a session.Activity) {
	u.progress.Removals++
	u.touchStream(a)
	u.ifBuilding(activityByEvent)
	u.exec(`DELETE FROM activity WHERE event = ?`, id)
}

// splitSessions finds the sessions of each stream again, from its earliest new activity on.
func (u *update) splitSessions() {
	for stream, from := range u.streams {
		// Include the last older activity: the gap after it decides whether the first new one starts a session.
		marks := rowsOf(u, func(rows *sql.Rows) (mark session.Mark, err error) {
			err = rows.Scan(micros{&mark.At}, &mark.Reset)
			return mark, err
		}, `SELECT at, type = ?3 FROM activity WHERE stream = ?1
			AND at >= coalesce((SELECT max(at) FROM activity WHERE stream = ?1 AND at < ?2), ?2)`,
			stream, from, string(event.Reset))
		var starts []int64
		for _, start := range session.Split(stream, marks).Starts {
			if start.UnixMicro() >= from {
				starts = append(starts, start.UnixMicro())
			}
		}
		stored := rowsOf(u, scanValue[int64],
			`SELECT start FROM sessions WHERE stream = ? AND start >= ? ORDER BY start`, stream, from)
		if slices.Equal(starts, stored) {
			continue
		}
		u.exec(`DELETE FROM sessions WHERE stream = ? AND start >= ?`, stream, from)
		for _, start := range starts {
			u.exec(`INSERT INTO sessions VALUES (?, ?)`, stream, start)
		}
		if u.building {
			continue
		}
		for _, id := range rowsOf(u, scanValue[string], `SELECT pattern FROM activity a CROSS JOIN entries USING (event)
			WHERE stream = ? AND a.at >= ? AND type = ?`, stream, from, string(event.EntryAdded)) {
			u.patterns[id] = true
		}
	}
}

// EachMoment goes through all that agents and users were seen to do after one time and until another, oldest first.
func (x *Index) EachMoment(after, until time.Time, visit func(session.Moment)) error {
	type entryFacts struct {
		event, pattern string
		imported       bool
	}
	entries := `SELECT event, pattern, imported FROM entries`
	start := int64(math.MinInt64)
	var bounds []any
	if !after.IsZero() {
		entries += ` WHERE event IN (SELECT iif(failure = '', event, failure) FROM activity WHERE at > ?)`
		start = after.UnixMicro()
		bounds = append(bounds, start)
	}
	facts := map[string]entryFacts{}
	if _, err := ask(x, func(rows *sql.Rows) (none struct{}, err error) {
		var f entryFacts
		err = rows.Scan(&f.event, &f.pattern, &f.imported)
		facts[f.event] = f
		return none, err
	}, entries, bounds...); err != nil {
		return err
	}
	starts, err := ask(x, func(rows *sql.Rows) (s session.Session, err error) {
		err = rows.Scan(&s.Key, micros{&s.Start})
		return s, err
	}, `SELECT stream, start FROM sessions ORDER BY stream, start`)
	if err != nil {
		return err
	}
	ahead := map[string][]session.Session{} // by stream, from the current session on
	for _, s := range starts {
		ahead[s.Key] = append(ahead[s.Key], session.Of(s.Key, s.Start))
	}
	_, err = collect(x.db, func(rows *sql.Rows) (none struct{}, err error) {
		var m session.Moment
		var id, kind, stream, uses, failure string
		if err := rows.Scan(&id, &kind, &stream, micros{&m.At}, &m.Project, &uses, &failure); err != nil {
			return none, err
		}
		m.Ran = kind == string(event.Run)
		m.Attended = kind == string(event.Turn)
		m.Reset = kind == string(event.Reset)
		m.Failed = failure != ""
		if m.Failed {
			id = failure
		}
		m.Pattern = facts[id].pattern
		m.Imported = facts[id].imported
		if uses != "" {
			m.Uses = strings.Split(uses, "\n")
		}
		for len(ahead[stream]) > 1 && !ahead[stream][1].Start.After(m.At) {
			ahead[stream] = ahead[stream][1:]
		}
		if len(ahead[stream]) > 0 { // Else another process has added the stream since.
			m.Session = ahead[stream][0]
			visit(m)
		}
		return none, nil
	}, `SELECT event, type, stream, at, project, uses, failure FROM activity WHERE at > ? AND at <= ? ORDER BY at`, start, until.UnixMicro())
	return err
}

// ArrivedLate reports whether anything that arrived after a value of Arrivals happened no later than a time.
func (x *Index) ArrivedLate(arrivals int64, at time.Time) (bool, error) {
	found, err := ask(x, scanValue[int], `SELECT 1 FROM activity NOT INDEXED WHERE rowid > ? AND at <= ? LIMIT 1`, arrivals, at.UnixMicro())
	return len(found) > 0, err
}

// LastCapture is when the newest run, turn or entry happened, or zero.
func (x *Index) LastCapture() (last time.Time, err error) {
	times, err := ask(x, scanValue[int64], `SELECT at FROM activity ORDER BY at DESC LIMIT 1`)
	if len(times) > 0 {
		last = time.UnixMicro(times[0]).UTC()
	}
	return last, err
}

// FirstRecorded is when the ledger got its first entry, or zero.
func (x *Index) FirstRecorded() (first time.Time, err error) {
	times, err := ask(x, scanValue[int64], `SELECT recorded FROM entries ORDER BY recorded LIMIT 1`)
	if len(times) > 0 {
		first = time.UnixMicro(times[0]).UTC()
	}
	return first, err
}
