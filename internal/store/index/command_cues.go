package index

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
)

// cueRow files an entry under one command that it is about.
type cueRow struct {
	Command string
	Cue     cmdmatch.Cue
	cueWeight
}

type cueWeight struct {
	Failures int  `json:",omitempty"`
	Remedied bool `json:",omitempty"`
	Last     int64
}

func cueRows(record *entry.Record) (rows []cueRow) {
	if record.Dismissed() {
		return nil
	}
	for _, cue := range cmdmatch.Cues(&record.Entry) {
		weight := cueWeight{Remedied: cmdmatch.Remedy(&record.Entry) != "", Last: record.LastOccurred().UnixMicro()}
		counted := slices.ContainsFunc(rows, func(r cueRow) bool { return r.Command == cue.Command })
		if record.Kind == entry.Error && !counted {
			weight.Failures = record.Occurrences()
		}
		rows = append(rows, cueRow{cue.Command, cue, weight})
	}
	return rows
}

type cueKey struct{ pattern, command, cue string }

// cueChanges sums up new cues by pattern. The sums include maximums, which cannot be undone,
// so a pattern that lost a cue is marked stale and summed again from its entries.
type cueChanges struct {
	added map[cueKey]cueRow
	stale map[string]bool
}

func newCueChanges() cueChanges { return cueChanges{map[cueKey]cueRow{}, map[string]bool{}} }

func (c cueChanges) add(pattern string, rows []cueRow) {
	for _, row := range rows {
		key := cueKey{pattern, row.Command, string(encode(row.Cue))}
		if sum, known := c.added[key]; known {
			row.cueWeight = cueWeight{sum.Failures + row.Failures, sum.Remedied || row.Remedied, max(sum.Last, row.Last)}
		}
		c.added[key] = row
	}
}

func (u *update) saveCues(sums map[cueKey]cueRow) {
	for _, key := range slices.SortedFunc(maps.Keys(sums), func(a, b cueKey) int { return cmp.Compare(a.pattern, b.pattern) }) {
		sum := sums[key]
		u.exec(`INSERT INTO cues VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
			SET failures = failures + excluded.failures, remedied = max(remedied, excluded.remedied),
				last = max(last, excluded.last)`,
			key.pattern, key.command, key.cue, sum.Failures, sum.Remedied, sum.Last)
		for _, word := range sum.Cue.Words() {
			u.exec(`INSERT OR IGNORE INTO cue_words VALUES (?, ?, ?)`, key.command, word, key.pattern)
		}
	}
}

func (f *entryWriter) resumStaleCues() {
	delete(f.cues.stale, "")
	for id := range f.cues.stale {
		for _, old := range rowsOf(f.update, scanStoredCue, storedCueColumns+` WHERE pattern = ?`, id) {
			for _, word := range old.Words() {
				f.exec(`DELETE FROM cue_words WHERE command = ? AND word = ? AND pattern = ?`, old.Command, word, id)
			}
		}
		f.exec(`DELETE FROM cues WHERE pattern = ?`, id)
		sums := newCueChanges()
		for _, stored := range rowsOf(f.update, scanValue[[]byte], `SELECT cues FROM entries WHERE pattern = ?`, id) {
			var rows []cueRow
			f.fail(json.Unmarshal(stored, &rows))
			sums.add(id, rows)
		}
		f.saveCues(sums.added)
	}
}

type storedCue struct {
	cmdmatch.Sighting
	pattern  string
	remedied bool
	last     time.Time
}

const storedCueColumns = `SELECT pattern, command, cue, failures, remedied, last FROM cues`

func scanStoredCue(rows *sql.Rows) (s storedCue, err error) {
	var cue []byte
	if err := rows.Scan(&s.pattern, &s.Command, &cue, &s.Failures, &s.remedied, micros{&s.last}); err != nil {
		return s, err
	}
	err = json.Unmarshal(cue, &s.Cue)
	return s, err
}

// PatternCues is what the entries of one pattern have to do with some commands.
type PatternCues struct {
	Sightings []cmdmatch.Sighting
	// Remedied means that one of those entries says what to do.
	Remedied bool
	Last     time.Time
}

// CuesFor returns, by pattern, the cues that are filed under a line's commands. Where a command has very
// many, it keeps to the patterns that share a word with the line, those that failed most, and those named.
func (x *Index) CuesFor(line cmdmatch.Line, named []string) (map[string]PatternCues, error) {
	const mostByWeight, mostByWord = 60, 30
	ids := slices.Clone(named)
	for _, command := range line.Commands() {
		found, err := ask(x, scanValue[string], `SELECT * FROM (
				SELECT pattern FROM cues WHERE command = ?1
				ORDER BY remedied DESC, failures DESC, last DESC, pattern DESC LIMIT ?2)
			UNION SELECT near.value FROM json_each(?3) words, json_each((
				SELECT json_group_array(pattern)
				FROM (SELECT pattern FROM cue_words WHERE command = ?1 AND word = words.value LIMIT ?4))) near`,
			command, mostByWeight, string(encode(line.Words())), mostByWord)
		if err != nil {
			return nil, err
		}
		ids = append(ids, found...)
	}
	byPattern := map[string]PatternCues{}
	if len(ids) == 0 {
		return byPattern, nil
	}
	sightings, err := ask(x, scanStoredCue, storedCueColumns+` WHERE pattern IN (SELECT value FROM json_each(?))
		AND +command IN (SELECT value FROM json_each(?)) ORDER BY 1, 2, 3`, string(encode(ids)), string(encode(line.Commands())))
	for _, s := range sightings {
		cues := byPattern[s.pattern]
		cues.Sightings = append(cues.Sightings, s.Sighting)
		cues.Remedied = cues.Remedied || s.remedied
		if s.last.After(cues.Last) {
			cues.Last = s.last
		}
		byPattern[s.pattern] = cues
	}
	return byPattern, err
}

// Sample returns up to limit entries of a pattern: those with claims, then those about a command,
// then those with a fix, then the newest. It chooses among a few times that many.
func (x *Index) Sample(patternID, command string, limit int) ([]*entry.Record, error) {
	return x.records(`rowid IN (SELECT row FROM
			(SELECT rowid AS row, advice_rank, cues, at, counter, event FROM entries WHERE pattern = ?1
			ORDER BY advice_rank DESC, at DESC, counter DESC LIMIT 4 * ?3)
		ORDER BY advice_rank >= 2 DESC, instr(cues, ?2) > 0 DESC,
			advice_rank DESC, at DESC, counter DESC, event LIMIT ?3)`+oldestFirst,
		patternID, append([]byte(`"Command":`), encode(command)...), limit)
}

// ProjectsOf returns up to two of the projects that a pattern occurred in, which is enough to tell its scope.
func (x *Index) ProjectsOf(patternID string) ([]string, error) {
	return ask(x, scanValue[string], `SELECT project FROM (
		SELECT min(project) AS project FROM entries WHERE pattern = ?1 AND project != ''
		UNION SELECT max(project) FROM entries WHERE pattern = ?1 AND project != '') WHERE project NOT NULL`, patternID)
}
