package index

import (
	"cmp"
	"database/sql"
	"maps"
	"os"
	"path/filepath"

	"hone/internal/model/event"
	"hone/internal/store/ledger"
)

// update is one transaction that takes in new events. After its first error, later steps do nothing.
type update struct {
	tx         *sql.Tx
	err        error
	statements map[string]*sql.Stmt
	held       []*bufferedRows

	progress progress
	// building means that the tables started empty, and do not have their indexes yet.
	building bool
	// seen holds the events' ids until those have their index.
	seen      map[string]struct{}
	entries   map[string]ledgerPosition // those to fold again, by event id
	proposals map[string]bool           // those to fold again
	streams   map[string]int64          // the earliest new activity of each
	patterns  map[string]bool           // those whose entries changed
}

func (x *Index) catchUp() error {
	tips, err := x.ledger.Tips()
	if err != nil || maps.Equal(tips, x.progress.Tips) {
		return err
	}
	return x.update(tips, func(indexEvent ledger.Reader) error { return x.ledger.Read(x.progress.Tips, tips, indexEvent) })
}

// StartDryRun moves to a private copy of the index, which Close deletes.
func (x *Index) StartDryRun() error {
	dir, err := os.MkdirTemp("", "hone-dry-run-")
	if err != nil {
		return err
	}
	copied := filepath.Join(dir, "index.sqlite")
	progress := x.progress
	_, err = x.db.Exec(`VACUUM INTO ?`, copied)
	x.Close()
	x.path = copied
	x.dryRunPath = copied
	x.progress = progress
	return cmp.Or(err, x.connect(address(x.path, "rw")))
}

// StartEmptyDryRun starts a dry run with no events, for a clone that has no ledger yet.
func (x *Index) StartEmptyDryRun() error {
	x.Close()
	x.inMemory = true
	if err := x.create("file::memory:"); err != nil {
		return err
	}
	if err := x.AddDryRunEvents(nil); err != nil {
		return err
	}
	return x.StartDryRun()
}

// AddDryRunEvents adds events to a dry run's copy of the index. The ledger never gets them.
func (x *Index) AddDryRunEvents(events []event.Event) error {
	return x.update(x.progress.Tips, func(indexEvent ledger.Reader) error { return indexEvent(events, nil) })
}

func (x *Index) update(tips ledger.Tips, read func(ledger.Reader) error) error {
	var reached progress
	err := x.transact(func(u *update) error {
		u.progress = x.progress
		u.building = x.progress.Version == 0
		u.progress.Version = version
		u.progress.Tips = tips
		u.entries = map[string]ledgerPosition{}
		u.proposals = map[string]bool{}
		u.streams = map[string]int64{}
		u.patterns = map[string]bool{}
		if u.building {
			u.seen = map[string]struct{}{}
		}
		if err := u.readAndIndex(read); err != nil {
			return err
		}
		u.seen = nil
		u.ifBuilding(eventIndexes)
		u.foldProposals()
		u.foldEntries()
		u.splitSessions()
		u.revisePatterns()
		u.exec(writeCache, progressKey().name, encodeCached(progressKey(), u.progress))
		reached = u.progress
		return nil
	})
	if err == nil {
		x.progress = reached
	}
	return err
}

func (x *Index) transact(work func(*update) error) error {
	tx, err := x.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	u := &update{tx: tx, statements: map[string]*sql.Stmt{}}
	if err := work(u); err != nil || u.err != nil {
		return cmp.Or(err, u.err)
	}
	return tx.Commit()
}

// ifBuilding runs statements only during a build from nothing.
func (u *update) ifBuilding(statements string) {
	u.flushInserts()
	if u.building && u.err == nil {
		_, u.err = u.tx.Exec(statements)
	}
}

func (u *update) prepared(query string) (*sql.Stmt, error) {
	if u.err == nil && u.statements[query] == nil {
		u.statements[query], u.err = u.tx.Prepare(query)
	}
	return u.statements[query], u.err
}

// exec reports whether the statement changed a row.
func (u *update) exec(query string, args ...any) bool {
	u.flushInserts()
	statement, err := u.prepared(query)
	if err != nil {
		return false
	}
	var result sql.Result
	if result, u.err = statement.Exec(args...); u.err != nil {
		return false
	}
	changed, _ := result.RowsAffected()
	return changed > 0
}

// Query lets collect reuse the update's prepared statements.
func (u *update) Query(query string, args ...any) (*sql.Rows, error) {
	u.flushInserts()
	statement, err := u.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

func (u *update) fail(err error) { u.err = cmp.Or(u.err, err) }

func rowsOf[T any](u *update, scan func(*sql.Rows) (T, error), query string, args ...any) (items []T) {
	items, u.err = collect(u, scan, query, args...)
	return items
}
