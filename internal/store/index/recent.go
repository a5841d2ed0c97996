package index

import (
	"time"

	"hone/internal/model/entry"
)

// Recent returns up to limit of the newest entries of some kinds that happened since a time, newest first.
// Imported and forgotten ones are left out.
func (x *Index) Recent(since time.Time, limit int, kinds ...entry.Kind) ([]*entry.Record, error) {
	// The inner query reads only an index, so old entries are never loaded.
	return x.records(`rowid IN (SELECT rowid FROM entries INDEXED BY entries_by_time WHERE at >= ?1) AND recorded >= ?1
		AND kind IN (SELECT value FROM json_each(?2)) AND NOT forgotten AND NOT imported
		ORDER BY at DESC, counter DESC, event LIMIT ?3`,
		since.UnixMicro(), string(encode(kinds)), limit)
}
