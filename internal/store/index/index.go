// Package index keeps the folded ledger in SQLite so that commands need not
// read it all. It is derived: when it is missing, old or damaged, it rebuilds.
package index

import (
	"database/sql"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"hone/internal/store/fsutil"
	"hone/internal/store/ledger"
)

// progress is how much of the ledger the index holds.
type progress struct {
	Version int
	Tips    ledger.Tips
	Counter int64
	Marks
}

func progressKey() Key { return NewKey("progress") }

// Index answers questions about one ledger.
type Index struct {
	path   string
	ledger *ledger.Ledger
	locked func(func() error) error

	db       *sql.DB
	queries  *statements
	inMemory bool
	// dryRunPath is the path of a dry run's private copy of the index, or "".
	dryRunPath string
	progress   progress
}

// New returns the index at path. It writes only inside locked, which must exclude other writers.
func New(path string, source *ledger.Ledger, locked func(func() error) error) *Index {
	return &Index{path: path, ledger: source, locked: locked}
}

// Close releases the database.
func (x *Index) Close() {
	if x.db != nil {
		_ = x.db.Close()
	}
	if x.dryRunPath != "" {
		_ = os.RemoveAll(filepath.Dir(x.dryRunPath))
	}
	x.db = nil
	x.inMemory = false
	x.progress = progress{}
}

// Counter is the highest Lamport counter in the ledger, as of the last Refresh.
func (x *Index) Counter() int64 { return x.progress.Counter }

// Refresh takes in what the ledger has gained, or rebuilds the index if that fails.
func (x *Index) Refresh() error {
	if x.dryRunPath != "" {
		return nil
	}
	tips, err := x.ledger.Tips()
	if err != nil {
		return err
	}
	if len(tips) == 0 {
		return x.ledger.Missing()
	}
	if x.open() == nil && maps.Equal(tips, x.progress.Tips) {
		return nil
	}
	if x.inMemory && x.catchUp() == nil {
		return nil
	}
	return x.orInMemory(func() error {
		if x.open() == nil && x.catchUp() == nil {
			return nil
		}
		return x.rebuild()
	})
}

// Rebuild deletes the index and reads the whole ledger again.
func (x *Index) Rebuild() error { return x.orInMemory(x.rebuild) }

// orInMemory keeps hone answering where it cannot write, as on a full or read-only disk.
func (x *Index) orInMemory(write func() error) error {
	if x.locked(write) == nil {
		return nil
	}
	x.Close()
	x.inMemory = true
	return x.create("file::memory:")
}

// unfinished ends the name of an index that is being built.
const unfinished = ".new"

func (x *Index) rebuild() error {
	x.Close()
	for _, database := range []string{x.path, x.path + unfinished} {
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			if err := fsutil.Remove(database + suffix); err != nil {
				return err
			}
		}
	}
	if err := x.removeSearch(); err != nil { // It may hold an entry that was purged.
		return err
	}
	if err := os.MkdirAll(filepath.Dir(x.path), 0o777); err != nil {
		return err
	}
	// A build under another name needs no journal, which would have it write everything twice.
	err := x.create(address(x.path+unfinished, "rwc") + "&_pragma=journal_mode(off)")
	if err == nil {
		_, err = x.db.Exec(`PRAGMA journal_mode = wal`)
	}
	x.Close()
	if err != nil {
		return errors.Join(err, fsutil.Remove(x.path+unfinished))
	}
	if err := os.Rename(x.path+unfinished, x.path); err != nil {
		return err
	}
	return x.open()
}

// address is SQLite's name for a file, with hone's settings.
func address(path, mode string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?mode=" + mode +
		"&_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(off)&_pragma=cache_size(-256)"
}

func (x *Index) connect(address string) (err error) {
	if x.db, err = sql.Open("sqlite", address); err == nil {
		x.db.SetMaxOpenConns(1)
		x.queries = &statements{db: x.db, prepared: map[string]*sql.Stmt{}}
	}
	return err
}

func (x *Index) create(address string) error {
	if err := x.connect(address); err != nil {
		return err
	}
	if _, err := x.db.Exec(tables); err != nil {
		return err
	}
	return x.catchUp()
}

func (x *Index) open() error {
	if x.db == nil {
		if err := x.connect(address(x.path, "rw")); err != nil {
			return err
		}
	}
	x.progress, _ = Load[progress](x, progressKey())
	if x.progress.Version != version {
		x.Close()
		return errors.New("the index is missing, damaged or from another version")
	}
	return nil
}

// Intact reports whether SQLite finds the file intact.
func (x *Index) Intact() bool {
	var result string
	return x.db != nil && x.db.QueryRow(`PRAGMA quick_check`).Scan(&result) == nil && result == "ok"
}

// ExpectManyReads enlarges SQLite's page cache. It starts small, since allocating it would slow a short command.
func (x *Index) ExpectManyReads() {
	if x.db != nil {
		_, _ = x.db.Exec(`PRAGMA cache_size = -32000`) // Without it, reading is only slower.
	}
}
