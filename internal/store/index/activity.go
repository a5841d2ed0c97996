package index

import (
	"database/sql"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/index/packed"
)

// Arrivals is a number that rises whenever the index takes in a run, a turn or an entry. It starts again in a rebuild.
func (x *Index) Arrivals() (int64, error) {
	last, err := ask(x, scanValue[int64], `SELECT coalesce(max(rowid), 0) FROM activity`)
	if err != nil {
		return 0, err
	}
	return last[0], nil
}

// StreamsSince returns the streams of what arrived after a value of Arrivals and happened from a time on, latest last.
func (x *Index) StreamsSince(arrivals int64, from time.Time) ([]string, error) {
	return ask(x, scanValue[string], `SELECT stream FROM activity NOT INDEXED WHERE rowid > ? AND at >= ?
		GROUP BY stream ORDER BY max(at), max(rowid)`, arrivals, from.UnixMicro())
}

// WorkedBefore reports whether a program ran without a recorded failure before a time.
func (x *Index) WorkedBefore(program string, at time.Time) (bool, error) {
	found, err := ask(x, scanValue[int], `SELECT 1 FROM activity WHERE at < ?1 AND type = ?2 AND failure = ''
		AND instr(' ' || replace(uses, char(10), ' ') || ' ', ' ' || ?3 || ' ') LIMIT 1`,
		at.UnixMicro(), string(event.Run), program)
	return len(found) > 0, err
}

// Activity is a run, a user's turn, a reset or the logging of an entry.
type Activity struct {
	session.Activity
	Event string
	Type  event.Type
	// Entry is set for an entry, and for a run that became one.
	Entry *entry.Record
}

// Activities returns all of a stream from a time on, in order. Imported and forgotten entries are left out.
func (x *Index) Activities(stream string, from time.Time) ([]Activity, error) {
	all, err := ask(x, func(rows *sql.Rows) (h Activity, err error) {
		var stored string
		var at time.Time
		if err = rows.Scan(&h.Event, &h.Type, micros{&at}, &stored); err != nil || h.Type == event.EntryAdded {
			return h, err
		}
		e, err := packed.Decode[event.Event](stored)
		if err == nil {
			h.Activity, err = event.Payload[session.Activity](e)
		}
		return h, err
	}, `SELECT a.event, a.type, a.at, iif(a.type = ?3, '', CAST(e.packed AS TEXT)) FROM activity a JOIN events e ON e.id = a.event
		WHERE a.stream = ?1 AND a.at >= ?2 ORDER BY a.at, e.counter, a.event`,
		stream, from.UnixMicro(), string(event.EntryAdded))
	if err != nil {
		return nil, err
	}
	records, err := x.records(`NOT forgotten AND NOT imported
		AND event IN (SELECT event FROM activity WHERE stream = ? AND at >= ?)`,
		stream, from.UnixMicro())
	entries := map[string]*entry.Record{}
	for _, record := range records {
		entries[record.Event] = record
	}
	kept := all[:0]
	for _, h := range all {
		if h.Type == event.EntryAdded {
			h.Entry = entries[h.Event]
			if h.Entry == nil {
				continue
			}
			h.Activity = session.Activity{At: h.Entry.At, Session: h.Entry.Session, Project: h.Entry.Project}
		} else {
			h.Entry = entries[h.Failure]
		}
		kept = append(kept, h)
	}
	return kept, err
}

// UnfailedRuns returns up to limit runs after a time that became no error. Each has a name
// among its uses, and a text in its event. Only the newest so many steps are searched; -1 searches them all.
func (x *Index) UnfailedRuns(use, text string, after time.Time, newest, limit int) ([]session.Activity, error) {
	const withText = ` CROSS JOIN events ON id = event WHERE instr(packed, CAST(?3 AS BLOB))`
	if newest >= 0 {
		return ask(x, scanRun, `SELECT CAST(packed AS TEXT)
			FROM (SELECT event, type, uses, failure FROM activity WHERE at > ?1 ORDER BY at DESC LIMIT ?5)`+
			withText+` AND `+isUnfailedRun+` AND instr(uses, ?2) LIMIT ?4`, after.UnixMicro(), use, text, limit, newest)
	}
	// Runs are many, and their lists of uses few. So it steps from each list in the index to the next, and reads only the runs of those that fit.
	const runs = ` FROM activity INDEXED BY unfailed_runs WHERE ` + isUnfailedRun
	return ask(x, scanRun, `WITH RECURSIVE lists(list) AS (
			SELECT (SELECT uses`+runs+` ORDER BY uses LIMIT 1)
			UNION ALL SELECT (SELECT uses`+runs+` AND uses > list ORDER BY uses LIMIT 1) FROM lists WHERE list IS NOT NULL)
		SELECT CAST(packed AS TEXT)
		FROM (SELECT event`+runs+` AND uses IN (SELECT list FROM lists WHERE instr(list, ?2)) AND at > ?1 ORDER BY at DESC LIMIT -1)`+
		withText+` LIMIT ?4`, after.UnixMicro(), use, text, limit)
}

// UnfailedRunsSince returns up to limit runs that became no error, and arrived after a value of Arrivals.
func (x *Index) UnfailedRunsSince(arrivals int64, limit int) ([]session.Activity, error) {
	return ask(x, scanRun, `SELECT CAST(packed AS TEXT) FROM activity NOT INDEXED CROSS JOIN events ON id = event
		WHERE activity.rowid > ? AND `+isUnfailedRun+` LIMIT ?`, arrivals, limit)
}

func scanRun(rows *sql.Rows) (session.Activity, error) {
	e, err := scanEvent(rows)
	if err != nil {
		return session.Activity{}, err
	}
	return event.Payload[session.Activity](e)
}
