package textdiff

import "slices"

// Conflict names the lines of ours, 1-based and inclusive, that both sides
// changed. Where ours deleted them, it names the nearest line.
type Conflict struct{ From, To int }

// Merge applies to ours the changes from base to theirs. As in git, changes
// that overlap or touch conflict unless they are identical. The result is nil
// if, and only if, there are conflicts.
func Merge(base, ours, theirs []byte) ([]byte, []Conflict) { return MergeWith(base, ours, theirs, nil) }

// Resolver may settle a place that both sides changed. Lines keep their endings.
type Resolver func(was, ours, theirs []string) (lines []string, settled bool)

// MergeWith is Merge, but first offers each conflict to resolve, which may be nil.
func MergeWith(base, ours, theirs []byte, resolve Resolver) ([]byte, []Conflict) {
	original := split(base)
	our := newSide(original, ours)
	their := newSide(original, theirs)
	var merged []string
	var conflicts []Conflict
	done := 0
	for len(our.edits)+len(their.edits) > 0 {
		from := min(our.nextStart(len(original)), their.nextStart(len(original)))
		ourFrom := from + our.shift
		theirFrom := from + their.shift
		to := from
		for grew := true; grew; {
			grew = our.take(&to) || their.take(&to)
		}
		was := original[from:to]
		ourLines := our.lines[ourFrom : to+our.shift]
		theirLines := their.lines[theirFrom : to+their.shift]

		merged = append(merged, original[done:from]...)
		done = to
		switch {
		case slices.Equal(ourLines, was):
			merged = append(merged, theirLines...)
		case slices.Equal(theirLines, was), slices.Equal(theirLines, ourLines):
			merged = append(merged, ourLines...)
		default:
			if resolve != nil {
				if lines, settled := resolve(was, ourLines, theirLines); settled {
					merged = append(merged, lines...)
					continue
				}
			}
			first := max(min(ourFrom+1, len(our.lines)), 1)
			conflicts = append(conflicts, Conflict{first, max(first, to+our.shift)})
		}
	}
	if conflicts != nil {
		return nil, conflicts
	}
	return join(append(merged, original[done:]...)), nil
}

// Common returns the lines that two versions share, which serve as the base of versions that have none.
func Common(ours, theirs []byte) []byte {
	lines := split(ours)
	for _, e := range slices.Backward(diff(lines, split(theirs))) {
		lines = slices.Delete(lines, e.old.from, e.old.to)
	}
	return join(lines)
}

// side is one descendant of the base, with the edits not yet merged.
type side struct {
	lines []string
	edits []edit
	shift int // lines gained by the edits already taken
}

func newSide(base []string, text []byte) *side {
	lines := split(text)
	return &side{lines: lines, edits: diff(base, lines)}
}

func (s *side) nextStart(otherwise int) int {
	if len(s.edits) == 0 {
		return otherwise
	}
	return s.edits[0].old.from
}

// take consumes the next edit if it touches the base region ending at *to, and extends that region.
func (s *side) take(to *int) bool {
	if len(s.edits) == 0 || s.edits[0].old.from > *to {
		return false
	}
	e := s.edits[0]
	s.edits = s.edits[1:]
	s.shift = e.new.to - e.old.to
	*to = max(*to, e.old.to)
	return true
}
