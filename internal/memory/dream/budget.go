package dream

import (
	"slices"
	"time"

	"hone/internal/memory/dream/extract"
	"hone/internal/model/change"
	"hone/internal/store/guidance"
)

// rank is an item's worth, plus a point for every three days that it is newer, so that a full block does not freeze.
func rank(item change.Item) int {
	const secondsPerPoint = 3 * 24 * 60 * 60
	day, _ := time.Parse(time.DateOnly, item.Seen)
	return item.Worth + int(day.Unix()/secondsPerPoint)
}

func byRank(a, b candidate) int { return rank(b.Item) - rank(a.Item) }

// outranks reports whether an item is clearly worth more than a line in force. A preference does not lose for being old.
func outranks(item, old change.Item) bool {
	const margin = 5
	return rank(item) > rank(old)+margin && (old.Category != string(extract.Preference) || item.Worth > old.Worth)
}

const noRoom = "the block in " + change.Memory + " is at its budget, and no line there is worth less"

// block is hone's part of MEMORY.md, as the items so far would leave it.
type block struct {
	guidance.Room
	// reclaimable is the room that other dreams' empty markers take.
	reclaimable int
	// lines may be taken out, weakest first.
	lines []line
}

func (s *selector) readBlock() (b block, err error) {
	path, err := s.view.W.Editor.Resolve(change.Memory)
	if err != nil {
		return b, err
	}
	if b.Room, err = s.view.Room(path, &change.Proposal{}); err != nil {
		return b, err
	}
	tidied, err := s.view.Room(path, &change.Proposal{Tidies: true})
	b.reclaimable = tidied.Free - b.Free
	b.lines = slices.DeleteFunc(slices.Clone(s.lines), func(l line) bool { return !l.replaceable() || l.Edits[0].Path != path })
	slices.SortStableFunc(b.lines, func(x, y line) int { return rank(x.item) - rank(y.item) })
	return b, err
}

// place reserves room for an item, sets the lines that it replaces, and reports whether it fits. Room that it frees
// beyond its own need is not given to other items, so the reviewer can drop any item and the rest still fit.
func (b *block) place(c *candidate) bool {
	c.Action = change.Add
	c.Replaces = nil
	c.Tidies = false
	need := b.Cost(change.Bullet(c.Text))
	takeOut := func(l line) {
		c.Replaces = append(c.Replaces, l.ID)
		need -= b.Body(l.Body)
	}
	for _, l := range b.lines {
		switch {
		case onOtherTopics(l.item, c.Item):
		case c.statement.Outdates(l.statement) || slices.Contains(c.Obsoletes, l.ID):
			c.Action = change.Supersede
			takeOut(l)
		case c.statement.Says(l.statement):
			if c.Action == change.Add {
				c.Action = change.Merge
			}
			takeOut(l)
		}
	}
	free := b.Free
	if need > free {
		free += b.reclaimable
		c.Tidies = b.reclaimable > 0
	}
	// What is known to be wrong must go, even if a better line has to make room for the correction.
	urgent := c.Action == change.Supersede
	for _, l := range b.lines {
		if need > free && !slices.Contains(c.Replaces, l.ID) && (urgent || outranks(c.Item, l.item)) {
			takeOut(l)
			if c.Action == change.Add {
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
func (s *selector) fit(candidates []candidate) (items []change.Item, err error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	b, err := s.readBlock()
	if err != nil {
		return nil, err
	}
	order := make([]int, len(candidates))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(x, y int) int { return byRank(candidates[x], candidates[y]) })
	placed := make([]bool, len(candidates))
	var bestUnplaced *candidate // the best that did not fit
	for _, i := range order {
		c := &candidates[i]
		// Do not add a short line when a far better one did not fit: the next dream would only swap them.
		corrects := func(l line) bool { return c.statement.Outdates(l.statement) }
		mayTry := bestUnplaced == nil || !outranks(bestUnplaced.Item, c.Item) || slices.ContainsFunc(b.lines, corrects)
		placed[i] = mayTry && b.place(c)
		if !placed[i] {
			s.skip(*c, noRoom)
			if bestUnplaced == nil {
				bestUnplaced = c
			}
		}
	}
	for i, c := range candidates {
		if placed[i] {
			c.ID = s.view.Records.UnusedID(s.view.W.Config.Ledger, change.Proposal{Kind: change.Dream, Text: c.Text})
			items = append(items, c.Item)
		}
	}
	return items, nil
}
