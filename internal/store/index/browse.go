package index

import (
	"database/sql"

	"hone/internal/model/entry"
)

// Newest returns one page of the entries of a kind and a status, newest first. An empty kind or status selects all.
func (x *Index) Newest(kind entry.Kind, status entry.Status, offset, limit int) ([]*entry.Record, error) {
	const newestFirst = ` ORDER BY at DESC, counter DESC, event DESC`
	// The inner query keeps the records themselves out of the sort.
	return x.records(`rowid IN (SELECT rowid FROM entries WHERE NOT forgotten AND ?1 IN ('', kind) AND ?2 IN ('', status)`+
		newestFirst+` LIMIT ?3 OFFSET ?4)`+newestFirst, string(kind), string(status), limit, offset)
}

// Linkable returns, oldest first, the patterns of some entries and of those that a See Also link may join.
func (x *Index) Linkable(ids []string) ([]*entry.Record, error) {
	linking, err := x.records(`linking ORDER BY at`)
	if err != nil {
		return nil, err
	}
	ids = append([]string{}, ids...)
	byOldID := false
	for _, record := range linking {
		ids = append(append(ids, record.ID), record.SeeAlso...)
		byOldID = byOldID || record.Imported != nil
	}
	return x.records(`NOT forgotten AND pattern IN (SELECT pattern FROM entries WHERE id IN (SELECT value FROM json_each(?1))
		UNION SELECT pattern FROM entries WHERE imported AND ?2)`+oldestFirst, string(encode(ids)), byOldID)
}

// Request is an open feature request, with those that ask for the same.
type Request struct {
	Pattern string
	Count   int
	// Latest is the id of the newest entry.
	Latest string
}

// Requests returns the open feature requests, most often asked for first.
func (x *Index) Requests() ([]Request, error) {
	// SQLite takes a bare column from the row that has the max.
	// The plus makes it scan the table, which is quicker than going by an index.
	return ask(x, func(rows *sql.Rows) (r Request, err error) {
		err = rows.Scan(&r.Pattern, &r.Count, &r.Latest, new(int64))
		return r, err
	}, `SELECT pattern, sum(occurrences), id, max(at) FROM entries WHERE kind = ? AND status IN (?, ?, ?) AND NOT forgotten
		GROUP BY +pattern ORDER BY 2 DESC, 4 DESC, 1`,
		string(entry.Feature), string(entry.Pending), string(entry.InProgress), string(entry.Unknown))
}
