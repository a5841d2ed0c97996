package index

import (
	"cmp"
	"database/sql"
	"errors"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"hone/internal/store/fsutil"
)

// searchLayout must change whenever the tables or their encoding do.
const searchLayout = "5 "

// The postings table is not WITHOUT ROWID: SQLite would then read a whole list to compare each key.
const searchSchema = `
CREATE TABLE IF NOT EXISTS edition (name TEXT);
CREATE TABLE IF NOT EXISTS sources (name TEXT PRIMARY KEY, stamp BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS documents (number INTEGER PRIMARY KEY, source TEXT, terms BLOB, body BLOB);
CREATE INDEX IF NOT EXISTS documents_by_source ON documents (source);
CREATE TABLE IF NOT EXISTS outlines (block INTEGER PRIMARY KEY, list BLOB);
CREATE TABLE IF NOT EXISTS postings (term TEXT, block INTEGER, list BLOB, PRIMARY KEY (term, block));`

var (
	errOnlyReading   = errors.New("the search index has to be written")
	errOtherEdition  = errors.New("the search index was built in another way")
	errSearchDamaged = errors.New("the search index is damaged")
)

// Search is one transaction on the search index, an inverted index in a file of its own.
// After its first error, later steps do nothing.
//
// It is not FTS5, because a hook searches on every prompt and FTS5 is several times slower at that: it calls
// bm25() for each matching row. FTS5 also cannot weigh a single term, which related words and completions need.
type Search struct {
	store    *update
	index    *Index
	writable bool
	pending  map[string]*postingEdit // by term
	held     int                     // postings in pending

	outlines       Outlines     // nil until they are read
	editedOutlines map[int]bool // by block
}

func (x *Index) searchPath() string { return strings.TrimSuffix(x.path, ".sqlite") + ".search.sqlite" }

func (x *Index) removeSearch() error {
	return errors.Join(fsutil.Remove(x.searchPath()+"-journal"), fsutil.Remove(x.searchPath()))
}

// Search runs work on the search index, which starts empty if it is damaged or is of another edition.
// It never takes the workspace's lock. Work may be run several times: as a reader, as the only writer,
// on a new file, and in memory where the disk cannot be written.
func (x *Index) Search(edition string, work func(*Search) error) error {
	edition = searchLayout + edition
	attempt := func(writable bool) (failure, err error) {
		return x.searchAt(address(x.searchPath(), "rwc")+"&_pragma=secure_delete(on)", edition, writable, work)
	}
	if !x.inMemory {
		failure, err := attempt(false)
		if failure != nil && !isBusy(failure) {
			failure, err = attempt(true)
		}
		if failure != nil && !isBusy(failure) && x.removeSearch() == nil {
			failure, err = attempt(true)
		}
		if failure == nil {
			return err
		}
	}
	failure, err := x.searchAt("file::memory:", edition, true, work)
	return cmp.Or(failure, err)
}

func isBusy(err error) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && cause.Code()&0xFF == codes.SQLITE_BUSY
}

// searchAt runs work on one database. It returns a failure of the search index apart from an error of the work's own.
func (x *Index) searchAt(address, edition string, writable bool, work func(*Search) error) (failure, err error) {
	if !writable {
		address = strings.Replace(address, "_txlock=immediate", "_txlock=deferred", 1)
	}
	db, failure := sql.Open("sqlite", address)
	if failure != nil {
		return failure, nil
	}
	defer db.Close()
	tx, failure := db.Begin()
	if failure != nil {
		return failure, nil
	}
	defer func() { _ = tx.Rollback() }()
	s := &Search{
		store: &update{tx: tx, statements: map[string]*sql.Stmt{}}, index: x, writable: writable,
		pending: map[string]*postingEdit{}, editedOutlines: map[int]bool{},
	}
	if writable {
		// Reopen the main index, or an entry that was purged since it was opened would be indexed again.
		// A later purge is safe: it deletes the search index.
		if err := x.reopen(); err != nil {
			return nil, err
		}
		if _, s.store.err = tx.Exec(searchSchema); s.store.err == nil {
			s.store.exec(`INSERT INTO edition SELECT ? WHERE NOT EXISTS (SELECT 1 FROM edition)`, edition)
		}
	}
	if names := rowsOf(s.store, scanValue[string], `SELECT name FROM edition`); len(names) != 1 || names[0] != edition {
		return cmp.Or(s.store.err, errOtherEdition), nil
	}
	if err = work(s); s.store.err != nil || err != nil {
		return s.store.err, err
	}
	s.flush()
	s.saveOutlines()
	if s.store.err != nil {
		return s.store.err, nil
	}
	return tx.Commit(), nil
}

func (x *Index) reopen() error {
	if x.inMemory || x.dryRunPath != "" {
		return nil
	}
	x.Close()
	if x.open() != nil {
		return x.Refresh()
	}
	return nil
}

// Failed reports whether this run of the work is already lost, so that it can stop early.
func (s *Search) Failed() bool { return s.store.err != nil }

func (s *Search) mayWrite() bool {
	if !s.writable {
		s.store.fail(errOnlyReading)
	}
	return !s.Failed()
}

// Stamps returns what each source was last stamped with.
func (s *Search) Stamps() map[string]string {
	stamps := map[string]string{}
	for _, row := range rowsOf(s.store, scanKeyed[string], `SELECT name, stamp FROM sources`) {
		stamps[row.key] = string(s.verifyChecksum(row.value))
	}
	return stamps
}

// StampOf returns what one source was last stamped with, or "".
func (s *Search) StampOf(source string) string {
	for _, stored := range rowsOf(s.store, scanValue[[]byte], `SELECT stamp FROM sources WHERE name = ?`, source) {
		return string(s.verifyChecksum(stored))
	}
	return ""
}

// Stamp notes the state that a source was read in. An empty stamp removes the note.
func (s *Search) Stamp(source, stamp string) {
	switch {
	case !s.mayWrite():
	case stamp == "":
		s.store.exec(`DELETE FROM sources WHERE name = ?`, source)
	default:
		s.store.exec(`INSERT OR REPLACE INTO sources VALUES (?, ?)`, source, withChecksum([]byte(stamp)))
	}
}

type keyed[K any] struct {
	key   K
	value []byte
}

func scanKeyed[K any](rows *sql.Rows) (row keyed[K], err error) {
	err = rows.Scan(&row.key, &row.value)
	return row, err
}
