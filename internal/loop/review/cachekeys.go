package review

import (
	"fmt"
	"maps"
	"strconv"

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
func (v *View) CacheKeys() CacheKeys {
	c := &v.W.Config
	keys := CacheKeys{
		Settings:  fmt.Sprint(c.Kind, c.Occurrences, c.Sessions, c.WindowDays, c.DemoteDays, c.StaleDays, c.CloseDays),
		Decisions: make(map[string]string, len(v.Records)),
	}
	var guidance []string
	for _, file := range v.proseFiles(".") {
		guidance = append(guidance, file.name, string(file.content))
	}
	for _, s := range v.Rules() {
		guidance = append(guidance, s.ID, s.Target, s.Body)
	}
	for _, record := range v.Records {
		keys.Decisions[record.ID] = v.stateOf(record)
		if record.Open() {
			guidance = append(guidance, v.Name(record))
		}
	}
	keys.Guidance = event.SourceID(guidance...)
	return keys
}

func (v *View) stateOf(record *change.Record) string {
	s, isChange := v.ChangeState(record.ID)
	switch {
	case record.Open():
		return fmt.Sprint(v.Name(record), v.outdated(&record.Proposal) != nil)
	case !isChange && record.Rejected != nil:
		return fmt.Sprint(record.Rejected.Counter)
	case !isChange:
		return "closed"
	}
	state := fmt.Sprint(s.Status, s.Target, s.Finding().Verdict, s.SupersededBy, s.Applied.Counter)
	if _, revertedAt := record.LedgerRevert(v.Records); !revertedAt.IsZero() {
		state += fmt.Sprint(revertedAt.Unix())
	} else if s.Status == history.Absent {
		state += v.branchWith(s.Commit)
	}
	return state
}

// PatternsOf returns the patterns that now hold a proposal's evidence.
func (v *View) PatternsOf(record *change.Record) (ids []string, err error) {
	if v.holders == nil {
		v.holders, err = v.findHolders()
	}
	if ids, known := v.holders[holdersKey(record)]; known || err != nil {
		return ids, err
	}
	return v.W.Index.PatternsHolding(record.Evidence)
}

// holdersKey changes with a proposal's evidence, which only grows.
func holdersKey(record *change.Record) string {
	return record.ID + " " + strconv.Itoa(len(record.Evidence))
}

// findHolders keeps its answers until entries are regrouped.
func (v *View) findHolders() (map[string][]string, error) {
	x := v.W.Index
	key := index.NewKey("holders", x.Marks().Groupings)
	known, found := index.Load[map[string][]string](x, key)
	if !found {
		known = map[string][]string{}
	}
	missing := v.Records.Where(func(r *change.Record) bool {
		_, found := known[holdersKey(r)]
		return !found
	})
	for _, record := range missing {
		var err error
		if known[holdersKey(record)], err = x.PatternsHolding(record.Evidence); err != nil {
			return nil, err
		}
	}
	if len(missing) > 0 {
		index.Store(x, key, known)
	}
	return known, nil
}

// AboutPatternsOf returns something worked out from the patterns behind a proposal, and keeps it until they change.
func AboutPatternsOf[T any](v *View, record *change.Record, name string, work func(pattern.Pattern) T) (answer T, err error) {
	ids, err := v.PatternsOf(record)
	if err != nil {
		return answer, err
	}
	revision, err := v.W.Index.RevisionOf(ids)
	if err != nil {
		return answer, err
	}
	return index.Cached(v.W.Index, index.NewKey(name+" "+record.ID, revision, ids), func() (T, error) {
		patterns, err := v.W.Index.Patterns(ids...)
		return work(pattern.Join(patterns)), err
	})
}
