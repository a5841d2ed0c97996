package reflection

import (
	"hash/fnv"
	"slices"
	"strings"

	"hone/internal/text/strutil"
	"hone/internal/text/tokenize"
)

const (
	// Two turns are near-duplicates when they share this much of their pairs of neighbouring words.
	foldOverlap = 0.8
	// Only the start of a long turn is compared. The brief shows the lines in which folded turns differ.
	comparedBytes = 4000
	// A turn is compared with the latest few that share one of its smallest hashes, which keeps folding linear.
	bucketsPerTurn = 3
	comparedTurns  = 16
)

// turnFolder groups one project's turns that are the same or nearly so.
type turnFolder struct {
	project string
	cutter  tokenize.Cutter
	byText  map[string]*group
	buckets map[uint32][]foldedTurn
}

type foldedTurn struct {
	group *group
	pairs []uint32
}

func newTurnFolder(project string) *turnFolder {
	return &turnFolder{project: project, byText: map[string]*group{}, buckets: map[uint32][]foldedTurn{}}
}

// add puts a turn in the group of an earlier one like it, or in a new group.
func (f *turnFolder) add(turn *occurrence) *group {
	text := normalise(turn.text)
	g := f.byText[text]
	if g == nil {
		g = f.groupFor(text)
		f.byText[text] = g
	}
	g.members = append(g.members, turn)
	return g
}

func (f *turnFolder) groupFor(text string) *group {
	pairs := f.wordPairs(text)
	buckets := pairs[:min(len(pairs), bucketsPerTurn)]
	for _, bucket := range buckets {
		earlier := f.buckets[bucket]
		for _, other := range earlier[max(len(earlier)-comparedTurns, 0):] {
			if overlap(pairs, other.pairs) >= foldOverlap {
				return other.group
			}
		}
	}
	g := &group{kind: Turn, project: f.project}
	for _, bucket := range buckets {
		f.buckets[bucket] = append(f.buckets[bucket], foldedTurn{g, pairs})
	}
	return g
}

// normalise ignores case, spacing and closing punctuation.
func normalise(text string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), " ")), " .!。！")
}

// wordPairs returns sorted hashes of neighbouring words. Pairs keep "npm, not pnpm" apart from "pnpm, not npm".
func (f *turnFolder) wordPairs(text string) (pairs []uint32) {
	previous := ""
	for _, term := range f.cutter.Cut(strutil.ClipBytes(text, comparedBytes)) {
		if term.Role != tokenize.Word && term.Role != tokenize.Filler {
			continue
		}
		hash := fnv.New32a()
		hash.Write([]byte(previous + " " + term.Text))
		pairs = append(pairs, hash.Sum32())
		previous = term.Text
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

// overlap is the share of two sorted sets' union that is in both.
func overlap(a, b []uint32) float64 {
	shared := 0
	for _, hash := range a {
		if _, found := slices.BinarySearch(b, hash); found {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

// differences returns the lines of some turns that the shown text lacks, newest turn first, one string for each turn.
func differences(shown string, turns []*occurrence) (all []string) {
	known := map[string]bool{"": true}
	for line := range strings.Lines(shown) {
		known[normalise(line)] = true
	}
	for _, turn := range slices.Backward(turns) {
		var differing strings.Builder
		for line := range strings.Lines(turn.text) {
			if !known[normalise(line)] {
				known[normalise(line)] = true
				differing.WriteString(line)
			}
		}
		if differing.Len() > 0 {
			all = append(all, differing.String())
		}
	}
	return all
}
