package dream

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/memory/dream/extract"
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
	// blocks holds those that were read, by path.
	blocks map[string]*block
	// full names a file that had no room for an item, or is "".
	full string
	// heldSources are those of the items that may be proposed on another night.
	heldSources []string
}

func (s *selector) skip(c candidate, reason string) {
	s.skipped = append(s.skipped, Skip{Source: c.Sources[0], Reason: reason, Text: c.Text})
}

// hold skips a candidate for now. The sections that it cites are shown to a model again.
func (s *selector) hold(c candidate, reason string) {
	s.skip(c, reason)
	s.heldSources = append(s.heldSources, c.Sources...)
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
		slices.SortStableFunc(all, byWorth)
		for _, c := range all[mostCandidates:] {
			s.skip(c, enoughForANight)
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
		case c.Worded && earlier.Worded && !earlier.isWaiting && !earlier.statement.Says(c.statement):
			// The model that wrote both meant them as two items.
		case c.statement.Outdates(earlier.statement) && !slices.Contains(earlier.Sources, c.Sources[0]):
			s.skip(earlier, c.Sources[0]+" is newer, and says otherwise")
			c.Marks = union(c.Marks, earlier.Marks)
			return s.mergeInto(slices.Delete(kept, i, i+1), c)
		case earlier.statement.Says(c.statement) || earlier.statement.Resembles(c.statement) || c.statement.Says(earlier.statement):
			saysMore := !earlier.statement.Says(c.statement) && c.statement.Says(earlier.statement)
			if !earlier.Worded && (c.Worded || saysMore) {
				earlier, c = c, earlier
			}
			if c.Worded {
				s.skip(c, "it repeats the item from "+earlier.Sources[0])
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
	const mostConversations = 2
	c.Worth = max(c.Worth, repeat.Worth)
	if c.Seen != repeat.Seen && len(c.Sources) < mostSources && c.Worth+repeated < extract.WorthRequested {
		c.Worth += repeated
	}
	// An entry and a log of the same day may come from one conversation.
	if c.Seen != repeat.Seen || (!c.citesLog() && !repeat.citesLog()) {
		c.Conversations = union(c.Conversations, repeat.Conversations)
		c.Conversations = c.Conversations[:min(len(c.Conversations), mostConversations)]
	}
	c.Night = min(c.Night, repeat.Night)
	c.isWaiting = c.isWaiting || repeat.isWaiting
	c.Seen = max(c.Seen, repeat.Seen)
	c.Marks = union(c.Marks, repeat.Marks)
	c.Sources = union(c.Sources, repeat.Sources)
	c.Sources = c.Sources[:min(len(c.Sources), mostSources)]
	return c
}

func (c candidate) citesLog() bool {
	return slices.ContainsFunc(c.Sources, func(source string) bool { return strings.Contains(source, ":") })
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
