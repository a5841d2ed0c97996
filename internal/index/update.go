package index

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/fold"
	"hone/internal/ledger"
	"hone/internal/pattern"
	"hone/internal/session"
)

// update is one transaction that takes in new events. Its first error sticks, and later steps do nothing.
type update struct {
	tx         *sql.Tx
	err        error
	statements map[string]*sql.Stmt
	counter    int64
	touched    map[string]bool // entries to fold again, by event id
}

func (x *Index) catchUp() error {
	tips, err := x.ledger.Tips()
	if err != nil || maps.Equal(tips, x.progress.Tips) {
		return err
	}
	return x.update(tips, func(take ledger.Reader) error { return x.ledger.Read(x.progress.Tips, tips, take) })
}

// Rehearse moves to a private copy of the index, which Close deletes.
func (x *Index) Rehearse() error {
	dir, err := os.MkdirTemp("", "hone-dry-run-")
	if err != nil {
		return err
	}
	copied, reached := filepath.Join(dir, "index.sqlite"), x.progress
	_, err = x.db.Exec(`VACUUM INTO ?`, copied)
	x.Close()
	x.path, x.rehearsal, x.progress = copied, copied, reached
	return cmp.Or(err, x.connect(x.address("rw")))
}

// Pretend takes events into a rehearsal.
func (x *Index) Pretend(events []event.Event) error {
	return x.update(x.progress.Tips, func(take ledger.Reader) error { return take(events, nil) })
}

func (x *Index) update(tips ledger.Tips, read func(ledger.Reader) error) error {
	tx, err := x.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	u := &update{tx: tx, statements: map[string]*sql.Stmt{}, counter: x.progress.Counter, touched: map[string]bool{}}
	if err := read(u.take); err != nil {
		return err
	}
	u.foldEntries()
	reached := progress{version, tips, u.counter, x.progress.Revision + 1}
	u.exec(`INSERT OR REPLACE INTO kept VALUES (?, ?)`, progressKey, encode(reached))
	if u.err != nil {
		return u.err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	x.progress = reached
	return nil
}

func (u *update) prepared(query string) (*sql.Stmt, error) {
	if u.err == nil && u.statements[query] == nil {
		u.statements[query], u.err = u.tx.Prepare(query)
	}
	return u.statements[query], u.err
}

func (u *update) exec(query string, args ...any) {
	if statement, err := u.prepared(query); err == nil {
		_, u.err = statement.Exec(args...)
	}
}

// Query lets collect reuse the update's prepared statements.
func (u *update) Query(query string, args ...any) (*sql.Rows, error) {
	statement, err := u.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

func rowsOf[T any](u *update, scan func(*sql.Rows) (T, error), query string, args ...any) (items []T) {
	items, u.err = collect(u, scan, query, args...)
	return items
}

func (u *update) take(events []event.Event, damage []ledger.Damage) error {
	for _, d := range damage {
		u.exec(`INSERT OR REPLACE INTO damage VALUES (?, ?, ?)`, d.Path, d.Line, d.Reason)
	}
	for _, e := range events {
		u.counter = max(u.counter, e.Counter)
		if known := rowsOf(u, scanEvent, `SELECT line FROM events WHERE id = ?`, e.ID); len(known) > 0 && event.Compare(known[0], e) <= 0 {
			continue
		}
		subject := e.Subject
		if e.Type == event.EntryAdded {
			subject = e.ID
		}
		u.exec(`INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?)`, e.ID, string(e.Type.Family()), subject, e.Line())
		if e.Type.Family() == event.Entries {
			u.touched[subject] = true
		}
		if a, err := event.Payload[session.Activity](e); err == nil && slices.Contains([]event.Type{event.Run, event.Turn, event.Reset}, e.Type) {
			u.noteActivity(e.ID, e.Type, a)
		}
	}
	return u.err
}

func (u *update) noteActivity(id string, kind event.Type, a session.Activity) {
	u.exec(`INSERT OR REPLACE INTO activity VALUES (?, ?, ?, ?, ?, ?, ?)`, id, string(kind), session.Stream(a.Session, a.At),
		a.At.UnixMicro(), a.Project, strings.Join(pattern.Uses(a.Command, a.Tool), "\n"), a.Failure)
}

// placed is an entry's place in ledger order, and how it is grouped.
type placed struct {
	counter, recorded int64
	event, pattern    string
	traits            []byte // nil for a forgotten entry
}

const placedColumns = `SELECT counter, recorded, event, pattern, traits FROM entries`

func scanPlaced(rows *sql.Rows) (p placed, err error) {
	err = rows.Scan(&p.counter, &p.recorded, &p.event, &p.pattern, &p.traits)
	return p, err
}

func comparePlaced(a, b placed) int {
	return cmp.Or(cmp.Compare(a.counter, b.counter), cmp.Compare(a.recorded, b.recorded), cmp.Compare(a.event, b.event))
}

// foldEntries groups new entries onto the end of what is there. Anything else
// that bears on grouping starts it again, so the result never depends on arrival order.
func (u *update) foldEntries() {
	if len(u.touched) == 0 {
		return
	}
	last := rowsOf(u, scanPlaced, placedColumns+` ORDER BY counter DESC, recorded DESC, event DESC LIMIT 1`)
	var added []placed
	regroup := len(last) == 0
	for id := range u.touched {
		events := rowsOf(u, scanEvent, `SELECT line FROM events WHERE family = ? AND subject = ?`, string(event.Entries), id)
		for _, record := range fold.Entries(events) {
			old := rowsOf(u, scanPlaced, placedColumns+` WHERE event = ?`, id)
			now := u.save(record, old)
			if len(old) > 0 {
				regroup = regroup || comparePlaced(old[0], now) != 0 || !bytes.Equal(old[0].traits, now.traits)
				continue
			}
			regroup = regroup || comparePlaced(now, last[0]) < 0
			added = append(added, now)
		}
	}
	if regroup {
		u.exec(`DELETE FROM memos`)
		u.group(pattern.NewGrouper(nil), rowsOf(u, scanPlaced, placedColumns))
		return
	}
	u.group(pattern.NewGrouper(u.memo), added)
}

func (u *update) save(record *entry.Record, old []placed) placed {
	now := placed{counter: record.Counter, recorded: record.Recorded.UnixMicro(), event: record.Event}
	if !record.Forgotten {
		now.traits = encode(pattern.TraitsOf(record))
		if len(old) > 0 {
			now.pattern = old[0].pattern
		}
	}
	u.exec(`INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		record.Event, record.ID, now.counter, now.recorded, record.At.UnixMicro(), string(record.Kind), string(record.Status),
		string(record.Priority), record.Occurrences(), record.Forgotten, record.Imported != nil, now.pattern, now.traits, encode(record))
	u.saveCues(record, len(old) > 0)
	u.noteActivity(record.Event, event.EntryAdded, session.Activity{At: record.At, Session: record.Session, Project: record.Project})
	return now
}

func (u *update) memo(key string) (memo pattern.Memo) {
	for _, stored := range rowsOf(u, scanValue[[]byte], `SELECT value FROM memos WHERE key = ?`, key) {
		u.err = errors.Join(u.err, json.Unmarshal(stored, &memo))
	}
	return memo
}

func (u *update) group(grouper *pattern.Grouper, entries []placed) {
	slices.SortFunc(entries, comparePlaced)
	for _, p := range entries {
		if len(p.traits) == 0 {
			continue
		}
		var traits pattern.Traits
		u.err = errors.Join(u.err, json.Unmarshal(p.traits, &traits))
		if id := grouper.Assign(p.event, traits); id != p.pattern {
			u.exec(`UPDATE entries SET pattern = ? WHERE event = ?`, id, p.event)
		}
	}
	for key, memo := range grouper.Changed {
		u.exec(`INSERT OR REPLACE INTO memos VALUES (?, ?)`, key, encode(memo))
	}
}
