package dream

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/change"
	"hone/internal/guidance"
	"hone/internal/keeper"
)

const (
	// mostSources bounds what an item cites of a line that is logged daily.
	mostSources = 5
	// mostCandidates bounds the pairs that are compared. No block holds a tenth as many.
	mostCandidates = 400
)

// sifter turns candidates into the items of one dream.
type sifter struct {
	*knowledge
	skipped []Skip
}

func (s *sifter) skip(c candidate, reason string) {
	s.skipped = append(s.skipped, Skip{Source: c.Sources[0], Reason: reason, Text: c.Text})
}

// unsettled leaves out the passages that were dealt with before, here or in the open dream.
func (s *sifter) unsettled(found, waiting []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(found), func(c candidate) bool {
		if slices.ContainsFunc(waiting, func(w candidate) bool { return sharesMark(c.Item, w.Item) && c.Seen <= w.Seen }) {
			return true
		}
		reason := s.settled(c)
		if reason != "" {
			s.skip(c, reason)
		}
		return reason != ""
	})
}

// distinct keeps what is news, once. Of two that disagree, the later stays.
func (s *sifter) distinct(all []candidate) (kept []candidate) {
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
		if reason := s.said(c); reason != "" {
			s.skip(c, reason)
			continue
		}
		kept = s.absorb(kept, c)
	}
	return kept
}

func (s *sifter) absorb(kept []candidate, c candidate) []candidate {
	for i, earlier := range kept {
		switch {
		case earlier.Topic != c.Topic && earlier.Topic != "" && c.Topic != "":
		case c.said.Outdates(earlier.said) && !slices.Contains(earlier.Sources, c.Sources[0]):
			s.skip(earlier, c.Sources[0]+" is newer, and says otherwise")
			c.Marks = union(c.Marks, earlier.Marks)
			return s.absorb(slices.Delete(kept, i, i+1), c)
		case earlier.said.Says(c.said) || earlier.said.Resembles(c.said) || c.said.Says(earlier.said):
			if !earlier.Worded && (c.Worded || !earlier.said.Says(c.said) && c.said.Says(earlier.said)) {
				earlier, c = c, earlier
			}
			kept[i] = joined(earlier, c)
			return kept
		}
	}
	return append(kept, c)
}

// joined is a candidate that another repeats. Being said on another day adds to its worth.
func joined(c, repeat candidate) candidate {
	const repeated = 3
	if c.Worth = max(c.Worth, repeat.Worth); c.Seen != repeat.Seen && len(c.Sources) < mostSources {
		c.Worth = min(c.Worth+repeated, 100)
	}
	c.Seen, c.Marks = max(c.Seen, repeat.Seen), union(c.Marks, repeat.Marks)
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

// rank is an item's worth, plus a point for every three days that it is newer, so that a full block does not freeze.
func rank(item change.Item) int {
	day, _ := time.Parse(time.DateOnly, item.Seen)
	return item.Worth + int(day.Unix()/(3*24*60*60))
}

func byRank(a, b candidate) int { return rank(b.Item) - rank(a.Item) }

// outranks reports whether an item is clearly worth more than a line in force. A preference does not lose for being old.
func outranks(item, old change.Item) bool {
	const margin = 5
	return rank(item) > rank(old)+margin && (old.Category != string(keeper.Preference) || item.Worth > old.Worth)
}

const noRoom = "the block in " + change.Memory + " is at its budget, and no line there is worth less"

// shelf is the block, as the items so far would leave it.
type shelf struct {
	guidance.Room
	// loose is the room that other dreams' empty markers take.
	loose int
	// lines may be taken out, weakest first.
	lines []line
}

func (s *sifter) shelf() (b shelf, err error) {
	path, err := s.d.W.Editor.Resolve(change.Memory)
	if err != nil {
		return b, err
	}
	if b.Room, err = s.d.Room(path, &change.Proposal{}); err != nil {
		return b, err
	}
	tidied, err := s.d.Room(path, &change.Proposal{Tidies: true})
	b.loose = tidied.Free - b.Free
	b.lines = slices.DeleteFunc(slices.Clone(s.lines), func(l line) bool { return !l.yields() || l.Edits[0].Path != path })
	slices.SortStableFunc(b.lines, func(x, y line) int { return rank(x.item) - rank(y.item) })
	return b, err
}

// place fits an item in, and says what it replaces. The room that it frees beyond its own need is
// not passed on, so that any item can be dropped and the rest still fit.
func (b *shelf) place(c *candidate) bool {
	c.Action, c.Replaces, c.Tidies = change.Add, nil, false
	need := b.Cost(change.Bullet(c.Text))
	takeOut := func(l line) { c.Replaces, need = append(c.Replaces, l.ID), need-b.Body(l.Body) }
	for _, l := range b.lines {
		switch {
		case l.item.Topic != c.Topic && l.item.Topic != "" && c.Topic != "":
		case c.said.Outdates(l.said) || slices.Contains(c.Obsoletes, l.ID):
			c.Action = change.Supersede
			takeOut(l)
		case c.said.Says(l.said):
			if c.Action == change.Add {
				c.Action = change.Merge
			}
			takeOut(l)
		}
	}
	free := b.Free
	if need > free {
		free, c.Tidies = free+b.loose, b.loose > 0
	}
	// What is known to be wrong must go, even if a better line has to make room for the correction.
	urgent := c.Action == change.Supersede
	for _, l := range b.lines {
		if need > free && !slices.Contains(c.Replaces, l.ID) && (urgent || outranks(c.Item, l.item)) {
			if takeOut(l); c.Action == change.Add {
				c.Action = change.Swap
			}
		}
	}
	if need > free {
		return false
	}
	b.Free -= max(need, 0)
	b.lines = slices.DeleteFunc(b.lines, func(l line) bool { return slices.Contains(c.Replaces, l.ID) })
	return true
}

// fit returns the items that the budget has room for, in the order of the logs.
func (s *sifter) fit(candidates []candidate) (items []change.Item, err error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	b, err := s.shelf()
	if err != nil {
		return nil, err
	}
	order := make([]int, len(candidates))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(x, y int) int { return byRank(candidates[x], candidates[y]) })
	placed, bar := make([]bool, len(candidates)), (*candidate)(nil)
	for _, i := range order {
		c := &candidates[i]
		// A short line must not slip in past a far better one, which would then swap it out in the next dream.
		mayTry := bar == nil || !outranks(bar.Item, c.Item) || slices.ContainsFunc(b.lines, func(l line) bool { return c.said.Outdates(l.said) })
		if placed[i] = mayTry && b.place(c); !placed[i] {
			if s.skip(*c, noRoom); bar == nil {
				bar = c
			}
		}
	}
	for i, c := range candidates {
		if placed[i] {
			c.ID = s.d.Book.UnusedID(s.d.W.Config.Ledger, change.Proposal{Kind: change.Dream, Text: c.Text})
			items = append(items, c.Item)
		}
	}
	return items, nil
}
