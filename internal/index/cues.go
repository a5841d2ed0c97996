package index

import (
	"database/sql"
	"encoding/json"
	"time"

	"hone/internal/advice"
	"hone/internal/entry"
)

// saveCues files an entry under the commands that it is about.
func (u *update) saveCues(record *entry.Record, replace bool) {
	if replace {
		u.exec(`DELETE FROM cues WHERE event = ?`, record.Event)
	}
	if record.Forgotten || record.Dismissed() {
		return
	}
	failures := 0
	if record.Kind == entry.Error {
		failures = record.Occurrences()
	}
	counted := map[string]bool{}
	for _, cue := range advice.Cues(&record.Entry) {
		count := failures
		if counted[cue.Command] {
			count = 0
		}
		counted[cue.Command] = true
		u.exec(`INSERT OR IGNORE INTO cues VALUES (?, ?, ?, ?, ?, ?)`,
			cue.Command, record.Event, encode(cue), count, advice.Remedy(&record.Entry) != "", record.LastOccurred().UnixMicro())
	}
}

// Cued is what the entries of one pattern have to do with some commands.
type Cued struct {
	Sightings []advice.Sighting
	// Remedied means that one of those entries says what to do.
	Remedied bool
	Last     time.Time
}

// CuedBy returns, by pattern, the cues that are filed under any of the commands.
func (x *Index) CuedBy(commands []string) (map[string]Cued, error) {
	type row struct {
		advice.Sighting
		pattern  string
		remedied bool
		last     time.Time
	}
	rows, err := ask(x, func(rows *sql.Rows) (r row, err error) {
		var cue []byte
		if err := rows.Scan(&r.pattern, &r.Command, &cue, &r.Failures, &r.remedied, micros{&r.last}); err != nil {
			return r, err
		}
		err = json.Unmarshal(cue, &r.Cue)
		return r, err
	}, `SELECT pattern, command, cue, sum(failures), max(remedied), max(last) FROM cues CROSS JOIN entries USING (event)
		WHERE command IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`, string(encode(commands)))
	byPattern := map[string]Cued{}
	for _, r := range rows {
		cued := byPattern[r.pattern]
		cued.Sightings, cued.Remedied = append(cued.Sightings, r.Sighting), cued.Remedied || r.remedied
		if r.last.After(cued.Last) {
			cued.Last = r.last
		}
		byPattern[r.pattern] = cued
	}
	return byPattern, err
}

// Sample returns up to limit entries of a pattern: those with claims, then those about a command,
// then those with a fix, then the newest.
func (x *Index) Sample(patternID, command string, limit int) ([]*entry.Record, error) {
	return x.records(`rowid IN (SELECT rowid FROM entries WHERE pattern = ? ORDER BY instr(record, CAST('"claims":' AS BLOB)) > 0 DESC,
		EXISTS (SELECT 1 FROM cues WHERE command = ? AND cues.event = entries.event) DESC,
		instr(record, CAST('"fix":' AS BLOB)) > 0 DESC, at DESC, counter DESC, event LIMIT ?)`+oldestFirst, patternID, command, limit)
}

// ProjectsOf returns up to two of the projects that a pattern occurred in, which is enough to tell its scope.
func (x *Index) ProjectsOf(patternID string) ([]string, error) {
	return ask(x, scanValue[string], `SELECT DISTINCT project FROM entries CROSS JOIN activity USING (event)
		WHERE pattern = ? AND project != '' LIMIT 2`, patternID)
}

// PatternsByEntry returns the pattern that now holds each of the entries. Forgotten ones are left out.
func (x *Index) PatternsByEntry(entryIDs []string) (map[string]string, error) {
	pairs, err := ask(x, func(rows *sql.Rows) (pair [2]string, err error) {
		err = rows.Scan(&pair[0], &pair[1])
		return pair, err
	}, `SELECT id, pattern FROM entries WHERE id IN (SELECT value FROM json_each(?)) AND pattern != '' ORDER BY id, event`, string(encode(entryIDs)))
	patterns := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		patterns[pair[0]] = pair[1]
	}
	return patterns, err
}
