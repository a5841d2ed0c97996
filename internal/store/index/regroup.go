package index

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"math"
	"slices"

	"hone/internal/model/pattern"
)

func (u *update) memos(key string, limit int) []pattern.Memo {
	memos := rowsOf(u, func(rows *sql.Rows) (memo pattern.Memo, err error) {
		stored, err := scanValue[[]byte](rows)
		return memo, cmp.Or(err, json.Unmarshal(stored, &memo))
	}, `SELECT value FROM memos WHERE key = ? ORDER BY rowid DESC LIMIT ?`, key, limit)
	slices.Reverse(memos)
	return memos
}

func (f *entryWriter) saveMemos() {
	for _, note := range f.grouper.TakeNotes() {
		f.insert("memos", note.Key, note.Counter, encode(note.Memo))
	}
}

// regroup assigns every entry from regroupFrom on to a pattern again.
func (f *entryWriter) regroup() {
	const batchSize = 2000
	if f.regroupFrom == never {
		return
	}
	f.progress.Groupings++
	// Memos are stored in the order of their counters, so this reads only those that it deletes.
	f.exec(`DELETE FROM memos
		WHERE rowid > coalesce((SELECT rowid FROM memos WHERE counter < ? ORDER BY rowid DESC LIMIT 1), 0)`, f.regroupFrom)
	f.grouper = pattern.NewGrouper(f.memos)
	after := ledgerPosition{counter: f.regroupFrom, recorded: math.MinInt64}
	for {
		batch := rowsOf(f.update, scanRow,
			rowColumns+` WHERE (counter, recorded, event) > (?, ?, ?) ORDER BY counter, recorded, event LIMIT ?`,
			after.counter, after.recorded, after.event, batchSize)
		if len(batch) == 0 {
			return
		}
		for _, r := range batch {
			after = r.ledgerPosition
			if len(r.traits) == 0 {
				continue
			}
			var traits pattern.Traits
			f.fail(json.Unmarshal(r.traits, &traits))
			if id := f.grouper.Assign(r.event, r.counter, traits); id != r.pattern {
				f.exec(`UPDATE entries SET pattern = ? WHERE event = ?`, id, r.event)
				for _, changed := range []string{id, r.pattern} {
					f.patterns[changed] = true
					f.cues.stale[changed] = true
				}
			}
		}
		f.saveMemos()
	}
}
