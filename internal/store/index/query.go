package index

import (
	"database/sql"
	"encoding/json"

	"hone/internal/store/index/packed"
)

func encode(value any) []byte {
	encoded, _ := json.Marshal(value) // Only plain structs are stored.
	return encoded
}

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

func collect[T any](db querier, scan func(*sql.Rows) (T, error), query string, args ...any) (items []T, err error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// ask runs a query. If that fails, the index may be damaged, so it rebuilds it and runs the query once more.
func ask[T any](x *Index, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	if x.db == nil {
		if err := x.Refresh(); err != nil {
			return nil, err
		}
	}
	if items, err := collect(x.queries, scan, query, args...); err == nil || x.dryRunPath != "" {
		return items, err
	}
	if err := x.Rebuild(); err != nil {
		return nil, err
	}
	return collect(x.db, scan, query, args...)
}

func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// scanPacked reads a packed value. It is selected as text, and so is copied only once.
func scanPacked[T any](rows *sql.Rows) (value T, err error) {
	stored, err := scanValue[string](rows)
	if err != nil {
		return value, err
	}
	return packed.Decode[T](stored)
}
