package index

import (
	"database/sql"
	"fmt"
	"time"

	"hone/internal/model/event"
	"hone/internal/store/ledger"
)

const eventColumn = `SELECT CAST(packed AS TEXT) FROM events`

func scanEvent(rows *sql.Rows) (event.Event, error) { return scanPacked[event.Event](rows) }

// Events returns every event of some families, in no order.
func (x *Index) Events(families ...event.Family) ([]event.Event, error) {
	return ask(x, scanEvent, eventColumn+` WHERE family IN (SELECT value FROM json_each(?))`, string(encode(families)))
}

// EventsWithIDs returns those of some events that the ledger has, in no order.
func (x *Index) EventsWithIDs(ids []string) ([]event.Event, error) {
	return ask(x, scanEvent, eventColumn+` WHERE id IN (SELECT value FROM json_each(?))`, string(encode(ids)))
}

// Knows reports whether the ledger has an event, or had it until it was purged.
func (x *Index) Knows(id string) (bool, error) {
	found, err := ask(x, scanValue[int], `SELECT 1 FROM events WHERE id = ?1 OR (family = ?2 AND subject = ?1) LIMIT 1`,
		id, string(event.Entries))
	return len(found) > 0, err
}

// KnownAmong is Knows for many ids at once.
func (x *Index) KnownAmong(ids []string) (map[string]bool, error) {
	found, err := ask(x, scanValue[string], `SELECT value FROM json_each(?1)
		WHERE EXISTS (SELECT 1 FROM events WHERE events.id = value) OR EXISTS (SELECT 1 FROM events WHERE family = ?2 AND subject = value)`,
		string(encode(append([]string{}, ids...))), string(event.Entries))
	known := map[string]bool{}
	for _, id := range found {
		known[id] = true
	}
	return known, err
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
