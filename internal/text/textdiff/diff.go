// Package textdiff compares and merges text line by line. It is byte-exact:
// line endings, a BOM, invalid UTF-8 and a missing final newline all survive.
package textdiff

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	contextLines = 3

	// Past either limit a diff is still correct, but no longer the shortest.
	maxComparedLines = 200_000
	searchTimeout    = 2 * time.Second

	firstSurrogate = 0xD800
	surrogates     = 0x800
)

// span is the half-open range of line indexes [from, to).
type span struct{ from, to int }

func (s span) of(lines []string) []string { return lines[s.from:s.to] }

// edit replaces a span of the old version with a span of the new one.
type edit struct{ old, new span }

// Changed returns the lines that differ, without their line endings.
func Changed(before, after []byte) (removed, added []string) {
	a := split(before)
	b := split(after)
	for _, e := range diff(a, b) {
		removed = append(removed, bareLines(e.old.of(a))...)
		added = append(added, bareLines(e.new.of(b))...)
	}
	return removed, added
}

// diff returns the edits from a to b, in order, with an unchanged line between any two.
func diff(a, b []string) []edit {
	inA, inB := markChanged(a, b)
	slide(a, inA, inB)
	slide(b, inB, inA)

	var edits []edit
	for i, j := 0, 0; i < len(a) || j < len(b); {
		e := edit{span{i, runEnd(inA, i)}, span{j, runEnd(inB, j)}}
		if e.old.to > i || e.new.to > j {
			edits = append(edits, e)
		}
		i = e.old.to + 1
		j = e.new.to + 1
	}
	return edits
}

// markChanged flags the lines of each version that are not in their common subsequence.
func markChanged(a, b []string) (inA, inB []bool) {
	head := 0
	tail := 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	inA = make([]bool, len(a))
	inB = make([]bool, len(b))
	for i := head; i < len(a)-tail; i++ {
		inA[i] = true
	}
	for j := head; j < len(b)-tail; j++ {
		inB[j] = true
	}
	a = a[head : len(a)-tail]
	b = b[head : len(b)-tail]
	if len(a)+len(b) > maxComparedLines {
		return inA, inB
	}

	codes := sharedCodes(a, b)
	runesA, indexA := encode(a, codes)
	runesB, indexB := encode(b, codes)
	dmp := diffmatchpatch.New()
	dmp.DiffTimeout = searchTimeout
	i := 0
	j := 0
	for _, d := range dmp.DiffMainRunes(runesA, runesB, false) {
		n := utf8.RuneCountInString(d.Text)
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			i += n
		case diffmatchpatch.DiffInsert:
			j += n
		case diffmatchpatch.DiffEqual:
			for range n {
				inA[head+indexA[i]] = false
				inB[head+indexB[j]] = false
				i++
				j++
			}
		}
	}
	return inA, inB
}

// sharedCodes gives a rune to each line that both versions hold. The other
// lines cannot match, and leaving them out makes a rewrite cheap to compare.
func sharedCodes(a, b []string) map[string]rune {
	inA := make(map[string]bool, len(a))
	for _, line := range a {
		inA[line] = true
	}
	codes := map[string]rune{}
	for _, line := range b {
		if _, known := codes[line]; known || !inA[line] {
			continue
		}
		code := rune(len(codes))
		if code >= firstSurrogate { // go-diff passes runes through strings, which cannot hold these
			code += surrogates
		}
		codes[line] = code
	}
	return codes
}

func encode(lines []string, codes map[string]rune) (runes []rune, index []int) {
	for i, line := range lines {
		if code, ok := codes[line]; ok {
			runes = append(runes, code)
			index = append(index, i)
		}
	}
	return runes, index
}

// split cuts text into lines that keep their endings.
func split(text []byte) []string {
	return slices.Collect(strings.Lines(string(text)))
}

func join(lines []string) []byte {
	return []byte(strings.Join(lines, ""))
}

// ending returns the line's "\r\n" or "\n", or "" if it has neither.
func ending(line string) string {
	switch {
	case strings.HasSuffix(line, "\r\n"):
		return "\r\n"
	case strings.HasSuffix(line, "\n"):
		return "\n"
	}
	return ""
}

func bareLines(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimSuffix(line, ending(line))
	}
	return bare
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
