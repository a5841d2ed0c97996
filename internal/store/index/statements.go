package index

import (
	"database/sql"
	"sync"
)

// mostStatements bounds the prepared statements of a process that serves for long.
const mostStatements = 100

// statements runs queries, and parses each only once. For a lookup by key, parsing is most of the cost.
type statements struct {
	db *sql.DB

	mutex    sync.Mutex
	prepared map[string]*sql.Stmt
}

func (s *statements) Query(query string, args ...any) (*sql.Rows, error) {
	if statement := s.prepare(query); statement != nil {
		return statement.Query(args...)
	}
	return s.db.Query(query, args...)
}

// prepare returns nil for a query that has to be run unprepared. Closing the database closes the statements.
func (s *statements) prepare(query string) *sql.Stmt {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.prepared[query] == nil && len(s.prepared) < mostStatements {
		s.prepared[query], _ = s.db.Prepare(query) // Running it unprepared reports the error.
	}
	return s.prepared[query]
}
