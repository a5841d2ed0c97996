package review

import (
	"fmt"
	"maps"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/store/history"
	"hone/internal/store/index"
)

// CacheKeys are digests of all that Consider reads beside the pattern and the clock.
type CacheKeys struct {
	Settings string
	// Guidance bears only on a pattern that gets as far as being worded.
	Guidance string
	// Decisions bear, by proposal, on the patterns that hold its evidence.
	Decisions map[string]string
}

// Equal reports whether nothing differs.
func (g CacheKeys) Equal(other CacheKeys) bool {
	return g.Settings == other.Settings && g.Guidance == other.Guidance && maps.Equal(g.Decisions, other.Decisions)
}

// CacheKeys returns the digests as they are now.
func (d *Desk) CacheKeys() CacheKeys {
	c := &d.W.Config
	grounds := CacheKeys{
		Settings:  fmt.Sprint(c.Kind, c.Occurrences, c.Sessions, c.WindowDays, c.DemoteDays, c.StaleDays, c.CloseDays),
		Decisions: make(map[string]string, len(d.Records)),
	}
	var guidance []string
	for _, file := range d.proseFiles(".") {
		guidance = append(guidance, file.name, string(file.content))
	}
	for _, s := range d.Rules() {
		guidance = append(guidance, s.ID, s.Target, s.Body)
	}
	for _, record := range d.Records {
		if grounds.Decisions[record.ID] = d.stateOf(record); record.Open() {
			guidance = append(guidance, d.Name(record))
		}
	}
	grounds.Guidance = event.SourceID(guidance...)
	return grounds
}

func (d *Desk) stateOf(record *change.Record) string {
	s, isChange := d.ChangeState(record.ID)
	switch {
	case record.Open():
		return fmt.Sprint(d.Name(record), d.outdated(&record.Proposal) != nil)
	case !isChange && record.Rejected != nil:
		return fmt.Sprint(record.Rejected.Counter)
	case !isChange:
		return "closed"
	}
	state := fmt.Sprint(s.Status, s.Target, s.Finding().Verdict, s.SupersededBy, s.Applied.Counter)
	if _, revertedAt := record.LedgerRevert(d.Records); !revertedAt.IsZero() {
		state += fmt.Sprint(revertedAt.Unix())
	} else if s.Status == history.Absent {
		state += d.branchWith(s.Commit)
	}
	return state
}

// PatternsOf returns the patterns that now hold a proposal's evidence.
func (d *Desk) PatternsOf(record *change.Record) (ids []string, err error) {
	if d.holders == nil {
		d.holders, err = d.findHolders()
	}
	if ids, known := d.holders[record.ID]; known || err != nil {
		return ids, err
	}
	return d.W.Index.PatternsHolding(record.Evidence)
}

// findHolders keeps its answers until entries are regrouped, since a proposal's evidence never changes.
func (d *Desk) findHolders() (map[string][]string, error) {
	const key = "holders"
	type holders struct {
		Groupings int64
		Patterns  map[string][]string
	}
	x := d.W.Index
	known, found := index.Unpack[holders](x, key)
	if groupings := x.Marks().Groupings; !found || known.Groupings != groupings {
		known = holders{groupings, map[string][]string{}}
	}
	missing := d.Records.Where(func(r *change.Record) bool { _, found := known.Patterns[r.ID]; return !found })
	for _, record := range missing {
		var err error
		if known.Patterns[record.ID], err = x.PatternsHolding(record.Evidence); err != nil {
			return nil, err
		}
	}
	if len(missing) > 0 {
		index.Pack(x, key, known)
	}
	return known.Patterns, nil
}

// AboutPatternsOf returns something worked out from the patterns behind a proposal, and keeps it until they change.
func AboutPatternsOf[T any](d *Desk, record *change.Record, name string, work func(pattern.Pattern) T) (answer T, err error) {
	ids, err := d.PatternsOf(record)
	if err != nil {
		return answer, err
	}
	revision, err := d.W.Index.RevisionOf(ids)
	if err != nil {
		return answer, err
	}
	return index.Remember(d.W.Index, name+" "+record.ID, fmt.Sprint(revision, ids), func() (T, error) {
		patterns, err := d.W.Index.Patterns(ids...)
		return work(pattern.Join(patterns)), err
	})
}
