package index

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"hone/internal/event"
	"hone/internal/ledger"
	"hone/internal/session"
)

func scanEvent(rows *sql.Rows) (event.Event, error) {
	line, err := scanValue[[]byte](rows)
	if err != nil {
		return event.Event{}, err
	}
	return event.Parse(line)
}

// Events returns every event of some families, in no order.
func (x *Index) Events(families ...event.Family) ([]event.Event, error) {
	return ask(x, scanEvent, `SELECT line FROM events WHERE family IN (SELECT value FROM json_each(?))`, string(encode(families)))
}

// Knows reports whether the ledger has an event, or had it until it was purged.
func (x *Index) Knows(id string) (bool, error) {
	found, err := ask(x, scanValue[int], `SELECT 1 FROM events WHERE id = ?1 OR (family = ?2 AND subject = ?1) LIMIT 1`,
		id, string(event.Entries))
	return len(found) > 0, err
}

// Damage lists the ledger lines that could not be read.
func (x *Index) Damage() ([]ledger.Damage, error) {
	return ask(x, func(rows *sql.Rows) (d ledger.Damage, err error) {
		err = rows.Scan(&d.Path, &d.Line, &d.Reason)
		return d, err
	}, `SELECT path, line, reason FROM damage ORDER BY path, line`)
}

// micros scans a time that is stored as microseconds.
type micros struct{ time *time.Time }

func (m micros) Scan(value any) error {
	count, ok := value.(int64)
	if !ok {
		return fmt.Errorf("want a time, not %T", value)
	}
	*m.time = time.UnixMicro(count).UTC()
	return nil
}

// Moments returns all that agents and users were seen to do, oldest first.
func (x *Index) Moments() ([]session.Moment, error) {
	moments, err := ask(x, func(rows *sql.Rows) (m session.Moment, err error) {
		var kind event.Type
		var uses string
		err = rows.Scan(&m.Event, &kind, &m.Stream, micros{&m.At}, &m.Project, &uses, &m.Failure, &m.Imported)
		m.Ran, m.Attended, m.Reset = kind == event.Run, kind == event.Turn, kind == event.Reset
		if uses != "" {
			m.Uses = strings.Split(uses, "\n")
		}
		return m, err
	}, `SELECT event, type, stream, a.at, project, uses, failure, coalesce(imported, 0)
		FROM activity a LEFT JOIN entries USING (event) ORDER BY a.at, event`)
	session.Place(moments)
	return moments, err
}

// LastCapture is when the newest run, turn or entry happened, or zero.
func (x *Index) LastCapture() (last time.Time, err error) {
	times, err := ask(x, scanValue[int64], `SELECT at FROM activity ORDER BY at DESC LIMIT 1`)
	if len(times) > 0 {
		last = time.UnixMicro(times[0]).UTC()
	}
	return last, err
}
