package index

import (
	"slices"
	"strings"
)

// A statement costs more than a row does, so a build inserts so many rows with each.
const rowsAtOnce = 16

// heldRows are rows of one table that wait to be inserted.
type heldRows struct {
	table  string
	count  int
	values []any
}

// insert adds a row that conflicts with none. A build holds it back, but no other statement runs until it is in.
func (u *update) insert(table string, values ...any) {
	at := slices.IndexFunc(u.held, func(rows *heldRows) bool { return rows.table == table })
	if at < 0 {
		at = len(u.held)
		u.held = append(u.held, &heldRows{table: table})
	}
	rows := u.held[at]
	rows.count = rows.count + 1
	rows.values = append(rows.values, values...)
	if rows.count == rowsAtOnce || !u.building {
		u.insertRows(rows)
	}
}

func (u *update) insertHeld() {
	for _, rows := range u.held {
		u.insertRows(rows)
	}
}

func (u *update) insertRows(rows *heldRows) {
	if rows.count == 0 {
		return
	}
	row := "(?" + strings.Repeat(", ?", len(rows.values)/rows.count-1) + ")"
	if statement, err := u.prepared("INSERT INTO " + rows.table + " VALUES " + row + strings.Repeat(", "+row, rows.count-1)); err == nil {
		_, u.err = statement.Exec(rows.values...)
	}
	rows.count = 0
	rows.values = rows.values[:0]
}
