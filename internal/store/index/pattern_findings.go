package index

import (
	"database/sql"
	"reflect"
	"time"
)

// Finding is something that was worked out about one pattern, and holds from Since until just before Until.
type Finding struct {
	Pattern      string
	Since, Until time.Time
	Tags         uint
	Value        string // "" for a pattern that is gone
}

// PatternsToExamine returns the patterns that changed after a revision, and those whose finding does not hold now.
func (x *Index) PatternsToExamine(topic string, revision int64, now time.Time) ([]string, error) {
	return ask(x, scanValue[string], `SELECT id FROM patterns WHERE revision > ?2
		UNION ALL SELECT pattern FROM findings INDEXED BY findings_by_since WHERE topic = ?1 AND since > ?3
		UNION ALL SELECT pattern FROM findings INDEXED BY findings_by_until WHERE topic = ?1 AND until <= ?3`,
		topic, revision, now.UnixMicro())
}

// tagSetsWith lists, as JSON, every bit set that has one of the wanted bits.
// SQLite can use an index for IN, but not for a bit test.
func tagSetsWith(wanted uint) string {
	const mostTags = 8
	var sets []uint
	for tags := range uint(1 << mostTags) {
		if tags&wanted != 0 {
			sets = append(sets, tags)
		}
	}
	return string(encode(sets))
}

const tagged = ` FROM findings INDEXED BY findings_by_tags WHERE topic = ? AND tags IN (SELECT value FROM json_each(?))`

// Findings returns a topic's stored findings that have any of the tags, of which there may be eight.
func (x *Index) Findings(topic string, tags uint) ([]Finding, error) {
	return ask(x, func(rows *sql.Rows) (f Finding, err error) {
		err = rows.Scan(&f.Pattern, &f.Value)
		return f, err
	}, `SELECT pattern, CAST(value AS TEXT)`+tagged, topic, tagSetsWith(tags))
}

// CountFindings counts what Findings would return, leaving out some patterns.
func (x *Index) CountFindings(topic string, tags uint, except []string) (int, error) {
	counts, err := ask(x, scanValue[int], `SELECT (SELECT count(*)`+tagged+`) -
		(SELECT count(*) FROM findings WHERE topic = ?1 AND pattern IN (SELECT value FROM json_each(?3)) AND tags & ?4)`,
		topic, tagSetsWith(tags), string(encode(append([]string{}, except...))), int64(tags))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// StoreFindings stores a topic's findings, and replaces the cached value under NewKey(topic), which says what they
// were computed from. It does nothing if that value is no longer was: another process has stored its own findings.
func StoreFindings[T any](x *Index, topic string, was, now T, findings []Finding) {
	key := NewKey(topic)
	// They can be computed again, so failing to store them is no error.
	_ = x.transact(func(u *update) error {
		for _, stored := range rowsOf(u, scanValue[string], readCache, key.name) {
			if current, found := decodeCached[T](key, stored); found && !reflect.DeepEqual(current, was) {
				return nil
			}
		}
		for _, f := range findings {
			if f.Value == "" {
				u.exec(`DELETE FROM findings WHERE topic = ? AND pattern = ?`, topic, f.Pattern)
				continue
			}
			u.exec(`INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?)`,
				topic, f.Pattern, f.Since.UnixMicro(), f.Until.UnixMicro(), int64(f.Tags), []byte(f.Value))
		}
		u.exec(writeCache, key.name, encodeCached(key, now))
		return nil
	})
}
