package textdiff

import (
	"cmp"
	"slices"
	"strings"
)

// Hunk is one contiguous change, in a form that can be found again after the
// file has moved on. Before and After hold up to three lines of the new version.
type Hunk struct {
	Line    int    `json:"line"` // 1-based in the new version; for a deletion, the line after it
	Before  []byte `json:"before,omitempty"`
	Removed []byte `json:"removed,omitempty"`
	Added   []byte `json:"added,omitempty"`
	After   []byte `json:"after,omitempty"`
}

// Hunks returns the changes from before to after, in order.
func Hunks(before, after []byte) []Hunk {
	a := split(before)
	b := split(after)
	var hunks []Hunk
	for _, e := range diff(a, b) {
		hunks = append(hunks, Hunk{
			Line:    e.new.from + 1,
			Before:  join(b[max(e.new.from-contextLines, 0):e.new.from]),
			Removed: join(e.old.of(a)),
			Added:   join(e.new.of(b)),
			After:   join(b[e.new.to:min(e.new.to+contextLines, len(b))]),
		})
	}
	return hunks
}

// undo puts lines in the place of a span.
type undo struct {
	span
	lines []string
}

// Unapply undoes the hunks in a version that may hold other edits, even adjacent
// ones, or other line endings. It reports false if a hunk is missing, was
// edited, or fits two places equally well.
func Unapply(content []byte, hunks []Hunk) ([]byte, bool) {
	lines := split(content)
	undos, ok := undoInPlace(lines, hunks)
	if !ok {
		if undos, ok = undoMoved(lines, hunks); !ok {
			return nil, false
		}
	}
	slices.SortStableFunc(undos, func(a, b undo) int { return cmp.Or(a.from-b.from, a.to-b.to) })

	var result []string
	done := 0
	for _, u := range undos {
		if u.from < done {
			return nil, false
		}
		result = append(append(result, lines[done:u.from]...), u.lines...)
		done = u.to
	}
	result = append(result, lines[done:]...)
	// What was once the last line may now have others after it.
	for i := 0; i < len(result)-1; i++ {
		if ending(result[i]) == "" {
			result[i] += firstEnding(lines, result)
		}
	}
	return join(result), true
}

// undoInPlace succeeds if every hunk is still at its line, byte for byte. The
// line number then settles what context alone could not in repetitive text.
func undoInPlace(lines []string, hunks []Hunk) ([]undo, bool) {
	var undos []undo
	for _, h := range hunks {
		before := split(h.Before)
		added := split(h.Added)
		after := split(h.After)
		at := span{h.Line - 1, h.Line - 1 + len(added)}
		if h.Line < 1 || !holds(lines, at.from-len(before), slices.Concat(before, added, after)) {
			return nil, false
		}
		if len(added) == 0 && len(after) < contextLines && at.to+len(after) != len(lines) {
			return nil, false // the deleted lines may be back at the end
		}
		undos = append(undos, undo{at, split(h.Removed)})
	}
	return undos, true
}

func undoMoved(lines []string, hunks []Hunk) ([]undo, bool) {
	doc := newDocument(lines)
	var undos []undo
	for _, h := range hunks {
		bare := newBareHunk(h)
		at, ok := doc.locate(bare)
		if !ok {
			return nil, false
		}
		removed := split(h.Removed)
		near := lines[max(at-1, 0):]
		if now := firstEnding(near); now != firstEnding(split(h.Before), split(h.Added), split(h.After), removed) {
			removed = withEnding(removed, now)
		}
		undos = append(undos, undo{span{at, at + len(bare.added)}, removed})
	}
	return undos, true
}

// firstEnding returns the first line ending in the texts, or "\n".
func firstEnding(texts ...[]string) string {
	for _, lines := range texts {
		for _, line := range lines {
			if end := ending(line); end != "" {
				return end
			}
		}
	}
	return "\n"
}

func withEnding(lines []string, end string) []string {
	for i, line := range lines {
		if was := ending(line); was != "" {
			lines[i] = strings.TrimSuffix(line, was) + end
		}
	}
	return lines
}

// Applied reports whether all, and whether any, of the hunks' effect is in
// content: added lines present and removed lines absent. Blank lines and line
// endings are no effect, so hunks with nothing else give true, false.
func Applied(content []byte, hunks []Hunk) (all, some bool) {
	doc := newDocument(split(content))
	bare := make([]bareHunk, len(hunks))
	added := map[string]bool{}
	removed := map[string]bool{}
	for i, h := range hunks {
		bare[i] = newBareHunk(h)
		for _, line := range bare[i].added {
			added[line] = true
		}
		for _, line := range bare[i].removed {
			removed[line] = true
		}
	}

	all = true
	for _, h := range bare {
		// If the context shows which version is there, that counts for more than a copy of the line elsewhere in the file.
		isNew := doc.between(h, h.added)
		isOld := doc.between(h, h.removed)
		check := func(lines []string, wanted bool, moved map[string]bool) {
			for _, line := range lines {
				if isBlank(line) || (moved[line] && isNew == isOld) {
					continue
				}
				inEffect := isNew
				if isNew == isOld {
					inEffect = doc.has(line) == wanted
				}
				all = all && inEffect
				some = some || inEffect
			}
		}
		check(h.added, true, removed)
		check(h.removed, false, added)
	}
	return all, some
}
