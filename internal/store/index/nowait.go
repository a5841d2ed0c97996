package index

import (
	"database/sql"
	"encoding/json"
	"maps"
	"strings"

	"hone/internal/model/pattern"
)

// OpenWithoutWaiting opens the index as it stands, for a caller that cannot wait. From here on it takes no lock and reads
// no git object: where it would have caught up or rebuilt, it calls behind. It reports whether it can answer at all.
func (x *Index) OpenWithoutWaiting(behind func()) bool {
	x.Close()
	x.locked = func(func() error) error {
		behind()
		return nil
	}
	if x.connect(withShortWait(address(x.path, "rw"))) != nil || x.open() != nil {
		behind()
		return false
	}
	if tips, err := x.ledger.Tips(); err != nil || !maps.Equal(tips, x.progress.Tips) {
		behind()
	}
	return true
}

// withShortWait shortens a connection's wait for a lock to 10 ms: enough for another hook's write, but not for a large update.
func withShortWait(address string) string {
	return strings.Replace(address, "busy_timeout(10000)", "busy_timeout(10)", 1)
}

// PatternLike returns the pattern that a failure would join, or "" if it is new.
func (x *Index) PatternLike(traits pattern.Traits) (string, error) {
	for _, mark := range traits.Seeks {
		stored, err := ask(x, scanValue[[]byte], `SELECT value FROM memos WHERE key = ?`, mark)
		if err != nil {
			return "", err
		}
		var memo pattern.Memo
		if len(stored) > 0 && json.Unmarshal(stored[0], &memo) == nil && memo.Pattern != "" {
			return memo.Pattern, nil
		}
	}
	return "", nil
}

// SearchCanStartNow reports whether a search could start at once, with few entries to take in first.
func (x *Index) SearchCanStartNow() bool {
	const few = 100
	var from bookmark
	if db, err := sql.Open("sqlite", withShortWait(address(x.searchPath(), "rw"))); err == nil {
		defer db.Close()
		var stamp []byte
		if err := db.QueryRow(`SELECT stamp FROM sources WHERE name = 'entries'`).Scan(&stamp); isBusy(err) {
			return false
		} else if err == nil {
			// Without a bookmark, every entry counts.
			_ = json.Unmarshal((&Search{store: &update{}}).verifyChecksum(stamp), &from)
		}
	}
	newer, err := ask(x, scanValue[int],
		`SELECT 1 FROM events WHERE rowid > ? AND +family = 'entry' LIMIT 1 OFFSET ?`, from.Row, few)
	return err == nil && len(newer) == 0
}

// LastEntryEvent returns a number that changes whenever an entry is added or amended.
func (x *Index) LastEntryEvent() (row int64, err error) {
	rows, err := ask(x, scanValue[int64], `SELECT rowid FROM events WHERE +family = 'entry' ORDER BY rowid DESC LIMIT 1`)
	if len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}
