package dream

import (
	"cmp"
	"slices"
)

const (
	// mostSources bounds what an item cites of a line that is logged daily.
	mostSources = 5
	// mostCandidates bounds the pairs that are compared. No block holds a tenth as many.
	mostCandidates = 400
)

// selector turns candidates into the items of one dream.
type selector struct {
	*memoryState
	skipped []Skip
}

func (s *selector) skip(c candidate, reason string) {
	s.skipped = append(s.skipped, Skip{Source: c.Sources[0], Reason: reason, Text: c.Text})
}

// withoutHandled leaves out the passages that were dealt with before, here or in the open dream.
func (s *selector) withoutHandled(found, waiting []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(found), func(c candidate) bool {
		if slices.ContainsFunc(waiting, func(w candidate) bool { return sharesPassage(c.Item, w.Item) && c.Seen <= w.Seen }) {
			return true
		}
		reason := s.whyHandled(c)
		if reason != "" {
			s.skip(c, reason)
		}
		return reason != ""
	})
}

// distinct drops the candidates that are known already, and merges repeats. Of two that disagree, the later stays.
func (s *selector) distinct(all []candidate) (kept []candidate) {
	all = slices.Clone(all)
	if len(all) > mostCandidates {
		slices.SortStableFunc(all, byRank)
		for _, c := range all[mostCandidates:] {
			s.skip(c, noRoom)
		}
		all = all[:mostCandidates]
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.Seen, b.Seen) })
	for _, c := range all {
		if reason := s.whyNotNew(c); reason != "" {
			s.skip(c, reason)
			continue
		}
		kept = s.mergeInto(kept, c)
	}
	return kept
}

func (s *selector) mergeInto(kept []candidate, c candidate) []candidate {
	for i, earlier := range kept {
		switch {
		case onOtherTopics(earlier.Item, c.Item):
		case c.statement.Outdates(earlier.statement) && !slices.Contains(earlier.Sources, c.Sources[0]):
			s.skip(earlier, c.Sources[0]+" is newer, and says otherwise")
			c.Marks = union(c.Marks, earlier.Marks)
			return s.mergeInto(slices.Delete(kept, i, i+1), c)
		case earlier.statement.Says(c.statement) || earlier.statement.Resembles(c.statement) || c.statement.Says(earlier.statement):
			saysMore := !earlier.statement.Says(c.statement) && c.statement.Says(earlier.statement)
			if !earlier.Worded && (c.Worded || saysMore) {
				earlier, c = c, earlier
			}
			kept[i] = joined(earlier, c)
			return kept
		}
	}
	return append(kept, c)
}

// joined merges a repeat into a candidate. A repeat on another day adds to its worth.
func joined(c, repeat candidate) candidate {
	const repeated = 3
	const mostWorth = 100
	c.Worth = max(c.Worth, repeat.Worth)
	if c.Seen != repeat.Seen && len(c.Sources) < mostSources {
		c.Worth = min(c.Worth+repeated, mostWorth)
	}
	c.Seen = max(c.Seen, repeat.Seen)
	c.Marks = union(c.Marks, repeat.Marks)
	c.Sources = union(c.Sources, repeat.Sources)
	c.Sources = c.Sources[:min(len(c.Sources), mostSources)]
	return c
}

func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, value := range second {
		if !slices.Contains(all, value) {
			all = append(all, value)
		}
	}
	return all
}
