package textdiff

// slide settles where a run of changed lines sits when repeated lines allow
// several places. It chooses as git does: opposite a change in the other
// version if it can, else as low as it goes. Without one fixed choice, the same
// change made on both sides of a merge could be applied twice.
func slide(lines []string, changed, other []bool) {
	opposite := changedGaps(other)
	for at, gap := 0, 0; at < len(lines); {
		if !changed[at] {
			at++
			gap++
			continue
		}
		r := run{lines, changed, span{at, runEnd(changed, at)}, gap}
		r.settle(opposite)
		at = r.to
		gap = r.gap
	}
}

// changedGaps reports, for each gap between unchanged lines, whether it holds a change.
func changedGaps(changed []bool) []bool {
	gaps := []bool{false}
	for _, c := range changed {
		if c {
			gaps[len(gaps)-1] = true
		} else {
			gaps = append(gaps, false)
		}
	}
	return gaps
}

// run is a stretch of changed lines. It absorbs any other that it touches as it moves.
type run struct {
	lines   []string
	changed []bool
	span
	gap int // how many unchanged lines lie above
}

func (r *run) settle(opposite []bool) {
	aligned := false
	for size := 0; size != r.to-r.from; {
		size = r.to - r.from
		for r.canMoveUp() {
			r.moveUp()
		}
		aligned = opposite[r.gap]
		for r.canMoveDown() {
			r.moveDown()
			aligned = aligned || opposite[r.gap]
		}
	}
	for aligned && !opposite[r.gap] {
		r.moveUp()
	}
}

func (r *run) canMoveUp() bool   { return r.from > 0 && r.lines[r.from-1] == r.lines[r.to-1] }
func (r *run) canMoveDown() bool { return r.to < len(r.lines) && r.lines[r.from] == r.lines[r.to] }

func (r *run) moveUp() {
	r.from--
	r.to--
	r.gap--
	r.changed[r.from] = true
	r.changed[r.to] = false
	for r.from > 0 && r.changed[r.from-1] {
		r.from--
	}
}

func (r *run) moveDown() {
	r.changed[r.from] = false
	r.changed[r.to] = true
	r.from++
	r.to = runEnd(r.changed, r.to)
	r.gap++
}

// runEnd returns the index of the first unchanged line at or after from.
func runEnd(changed []bool, from int) int {
	for from < len(changed) && changed[from] {
		from++
	}
	return from
}
