package textdiff

import "slices"

const (
	// nearby is how many lines from a hunk its context may have been pushed and still count.
	nearby = 12
	// inPlace is the score of a context line that has not moved.
	inPlace = 2 * nearby
	// maxPlaces bounds the search: lines that occur more often than this locate nothing.
	maxPlaces = 1000
)

// bareHunk is a hunk as lines without their endings.
type bareHunk struct{ before, removed, added, after []string }

func newBareHunk(h Hunk) bareHunk {
	lines := func(text []byte) []string { return bareLines(split(text)) }
	return bareHunk{lines(h.Before), lines(h.Removed), lines(h.Added), lines(h.After)}
}

// document is a version to search, as lines without their endings.
type document struct {
	lines  []string
	places map[string][]int
}

func newDocument(lines []string) document {
	d := document{bareLines(lines), map[string][]int{}}
	for i, line := range d.lines {
		d.places[line] = append(d.places[line], i)
	}
	return d
}

func (d document) has(line string) bool { return len(d.places[line]) > 0 }

func holds(lines []string, at int, want []string) bool {
	return at >= 0 && at <= len(lines)-len(want) && slices.Equal(lines[at:at+len(want)], want)
}

// find returns every index at which the lines occur in a row.
func (d document) find(lines []string) []int {
	if len(lines) == 0 {
		return nil
	}
	rarest := 0
	for i, line := range lines {
		if len(d.places[line]) < len(d.places[lines[rarest]]) {
			rarest = i
		}
	}
	places := d.places[lines[rarest]]
	if len(places) > maxPlaces {
		return nil
	}
	var found []int
	for _, at := range places {
		if holds(d.lines, at-rarest, lines) {
			found = append(found, at-rarest)
		}
	}
	return found
}

// between reports whether middle stands alone between the hunk's two contexts.
// A short context ends at the edge of the file.
func (d document) between(h bareHunk, middle []string) bool {
	whole := slices.Concat(h.before, middle, h.after)
	return slices.ContainsFunc(d.find(whole), func(at int) bool {
		return (len(h.before) == contextLines || at == 0) &&
			(len(h.after) == contextLines || at+len(whole) == len(d.lines))
	})
}

// locate returns the index of the hunk's added lines, or of the gap that its deletion left.
func (d document) locate(h bareHunk) (int, bool) {
	if d.between(h, h.removed) && !d.between(h, h.added) {
		return 0, false // already undone
	}
	if len(h.added) == 0 {
		return d.locateGap(h)
	}
	places := d.find(h.added)
	at, score, ok := d.best(h, places)
	if score == 0 && !slices.ContainsFunc(h.added, hasText) {
		return 0, false
	}
	return at, ok && (score >= 2*inPlace || d.contextSurrounds(h, at))
}

// locateGap places a deletion below as much of its upper context as is left,
// or above its lower context, whichever fits better.
func (d document) locateGap(h bareHunk) (int, bool) {
	if len(h.before)+len(h.after) == 0 {
		return 0, !slices.ContainsFunc(h.removed, d.has)
	}
	var below, above []int
	for n := len(h.before); n > 0 && below == nil; n-- {
		for _, at := range d.find(h.before[len(h.before)-n:]) {
			below = append(below, at+n)
		}
	}
	for n := len(h.after); n > 0 && above == nil; n-- {
		above = d.find(h.after[:n])
	}
	at, score, ok := d.best(h, below)
	if other, otherScore, otherOK := d.best(h, above); otherScore > score {
		at = other
		score = otherScore
		ok = otherOK
	}
	restored := slices.ContainsFunc(h.removed, hasText) &&
		slices.ContainsFunc(d.find(h.removed), func(from int) bool {
			return from <= at+nearby && from+len(h.removed) >= at-nearby
		})
	return at, ok && score > 0 && !restored
}

// best returns the place that the context fits best, and whether it is the only such place.
func (d document) best(h bareHunk, places []int) (at, score int, unique bool) {
	upward := slices.Clone(h.before)
	slices.Reverse(upward)
	for i, place := range places {
		s := d.fit(upward, place-1, -1) + d.fit(h.after, place+len(h.added), 1)
		switch {
		case i == 0 || s > score:
			at = place
			score = s
			unique = true
		case s == score:
			unique = false
		}
	}
	return at, score, unique
}

// fit scores context, given nearest line first, against the lines from an index
// outward. A line counts for less the further it was pushed; a blank one for nothing.
func (d document) fit(context []string, from, step int) int {
	score := 0
	for i, line := range context {
		for pushed := 0; pushed < nearby && hasText(line); pushed++ {
			if holds(d.lines, from+step*(i+pushed), context[i:i+1]) {
				score += inPlace - pushed
				break
			}
		}
	}
	return score
}

// contextSurrounds reports whether what is left of the context lies on the proper
// sides of at. If not, the lines there are a copy and the hunk's own are gone.
func (d document) contextSurrounds(h bareHunk, at int) bool {
	return !slices.ContainsFunc(h.before, func(line string) bool {
		return hasText(line) && d.has(line) && d.places[line][0] > at
	}) && !slices.ContainsFunc(h.after, func(line string) bool {
		return hasText(line) && d.has(line) && d.places[line][len(d.places[line])-1] < at
	})
}

func hasText(line string) bool { return !isBlank(line) }
