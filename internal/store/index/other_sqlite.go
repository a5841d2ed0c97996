package index

import (
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
)

// OpenForeign opens another program's SQLite file for reading, and writes nothing to it.
func OpenForeign(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     filepath.ToSlash(path),
		RawQuery: "mode=ro&_pragma=query_only(1)&_pragma=busy_timeout(10000)",
	}
	if filepath.VolumeName(path) != "" {
		address.Path = "/" + address.Path
	}
	// With no log or journal beside it nobody is writing, and SQLite would create a log just to read.
	if _, err := os.Stat(path + "-wal"); err != nil {
		if _, err := os.Stat(path + "-journal"); err != nil {
			address.RawQuery += "&immutable=1"
		}
	}
	return sql.Open("sqlite", address.String())
}
