package dream

import (
	"cmp"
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

// byWorth puts the best first. Among equals, what waits keeps its place, and the oldest goes first, before its log leaves the window.
func byWorth(a, b candidate) int {
	isNew := func(c candidate) int {
		if c.isWaiting {
			return 0
		}
		return 1
	}
	return cmp.Or(b.Worth-a.Worth, isNew(a)-isNew(b), cmp.Compare(a.Seen, b.Seen))
}

// outranks reports whether an item is clearly worth more than a line in force. A preference does not lose for being old.
func outranks(item, old change.Item) bool {
	const margin = 5
	return rank(item) > rank(old)+margin && (old.Category != string(extract.Preference) || item.Worth > old.Worth)
}

// nightlyItems is how many of its own picks hone adds in a day.
const nightlyItems = 5

const enoughForANight = "it is held for another night, since this dream has enough new items"

func noRoomIn(file string) string {
	return "the block in " + file + " is at its budget, and no line there is worth less"
}

// block is hone's part of a file, as the items so far would leave it.
type block struct {
	guidance.Room
	// reclaimable is the room that other dreams' empty markers take.
	reclaimable int
	// lines may be taken out, weakest first.
	lines []line
	// bestUnplaced is the best item that did not fit.
	bestUnplaced *change.Item
}

func (s *selector) readBlock(file string) (*block, error) {
	path, err := s.view.W.Editor.Resolve(file)
	if err != nil {
		return nil, err
	}
	if b, known := s.blocks[path]; known {
		return b, nil
	}
	b := &block{}
	s.blocks[path] = b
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
		case c.onlyRewords && slices.Contains(c.Obsoletes, l.ID):
			c.Action = change.Merge
			takeOut(l)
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

// mayTry keeps a short line out when a far better one did not fit: the next dream would only swap them.
func (b *block) mayTry(c candidate) bool {
	corrects := func(l line) bool { return c.statement.Outdates(l.statement) || slices.Contains(c.Obsoletes, l.ID) }
	return b.bestUnplaced == nil || !outranks(*b.bestUnplaced, c.Item) || slices.ContainsFunc(b.lines, corrects)
}

// fit returns the items that the budgets have room for, best first. At most so many of hone's own picks are from tonight.
func (s *selector) fit(candidates []candidate, newItems int) (items []change.Item, err error) {
	slices.SortStableFunc(candidates, byWorth)
	for _, c := range candidates {
		isNew := !c.Worded && !c.isRequested() && c.Night == today(s.view.W)
		if isNew && newItems <= 0 {
			s.hold(c, enoughForANight)
			continue
		}
		b, err := s.readBlock(c.File())
		if err != nil {
			return nil, err
		}
		if !b.mayTry(c) || !b.place(&c) {
			s.hold(c, noRoomIn(c.File()))
			s.full = c.File()
			b.bestUnplaced = cmp.Or(b.bestUnplaced, &c.Item)
			continue
		}
		if isNew {
			newItems--
		}
		c.ID = s.view.Records.UnusedID(s.view.W.Config.Ledger, change.Proposal{Kind: change.Dream, Text: c.Text})
		items = append(items, c.Item)
	}
	return items, nil
}

// allowance is how many new picks a dream may have. The cycle also counts those that were decided on today,
// so that running it again adds nothing.
func (s *selector) allowance(routine bool) int {
	left := nightlyItems
	if !routine {
		return left
	}
	for _, record := range s.view.Records {
		if record.Applied == nil && record.Rejected == nil {
			continue
		}
		for _, item := range record.Items {
			if item.Night == today(s.view.W) {
				left--
			}
		}
	}
	return left
}
