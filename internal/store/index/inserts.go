package index

import (
	"slices"
	"strings"
)

// rowsAtOnce is how many rows a build inserts with one statement, since a statement costs more than a row.
const rowsAtOnce = 16

// bufferedRows are rows of one table that wait to be inserted.
type bufferedRows struct {
	table  string
	count  int
	values []any
}

// insert adds a row whose key is new. A build buffers it, and writes the buffer before any other statement runs.
func (u *update) insert(table string, values ...any) {
	at := slices.IndexFunc(u.held, func(rows *bufferedRows) bool { return rows.table == table })
	if at < 0 {
		at = len(u.held)
		u.held = append(u.held, &bufferedRows{table: table})
	}
	rows := u.held[at]
	rows.count++
	rows.values = append(rows.values, values...)
	if rows.count == rowsAtOnce || !u.building {
		u.insertRows(rows)
	}
}

func (u *update) flushInserts() {
	for _, rows := range u.held {
		u.insertRows(rows)
	}
}

func (u *update) insertRows(rows *bufferedRows) {
	if rows.count == 0 {
		return
	}
	row := "(?" + strings.Repeat(", ?", len(rows.values)/rows.count-1) + ")"
	query := "INSERT INTO " + rows.table + " VALUES " + row + strings.Repeat(", "+row, rows.count-1)
	if statement, err := u.prepared(query); err == nil {
		_, u.err = statement.Exec(rows.values...)
	}
	rows.count = 0
	rows.values = rows.values[:0]
}
