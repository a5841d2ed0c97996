package textdiff

import (
	"strings"
	"unicode"
)

const (
	// Lines that share less than this are not rewordings, and marking them would mark nearly everything.
	leastShared = 0.4
	// Past these limits lines are shown whole.
	maxPairsTried  = 10_000
	maxMarkedBytes = 10_000
)

// Words compares two wordings, and returns each in parts. A Chinese or Japanese character counts as a word.
func Words(before, after string) (was, now []Part) {
	a := words(before)
	b := words(after)
	inA, inB := markChanged(a, b)
	return parts(a, inA), parts(b, inB)
}

// words cuts text into runs of letters and digits, and single other characters.
func words(text string) (all []string) {
	start := 0
	joinable := false
	for at, r := range text {
		joins := (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') &&
			!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if unicode.IsMark(r) {
			continue
		}
		if at > 0 && (!joins || !joinable) {
			all = append(all, text[start:at])
			start = at
		}
		joinable = joins
	}
	if text != "" {
		all = append(all, text[start:])
	}
	return all
}

func parts(words []string, changed []bool) (all []Part) {
	for i, word := range words {
		// A space between two changed words belongs to the change.
		differs := changed[i] || (word == " " && i > 0 && i+1 < len(words) && changed[i-1] && changed[i+1])
		if last := len(all) - 1; last >= 0 && all[last].Changed == differs {
			all[last].Text += word
		} else {
			all = append(all, Part{word, differs})
		}
	}
	return all
}

// wordCounts counts a line's words, spaces left out.
type wordCounts struct {
	line   *Line
	counts map[string]int
	size   int
}

func countWords(line *Line) wordCounts {
	b := wordCounts{line: line, counts: map[string]int{}}
	for _, word := range words(line.Text()) {
		if strings.TrimSpace(word) != "" {
			b.counts[word]++
			b.size++
		}
	}
	return b
}

func (b wordCounts) shared(other wordCounts) float64 {
	common := 0
	for word, count := range b.counts {
		common += min(count, other.counts[word])
	}
	return 2 * float64(common) / float64(max(b.size+other.size, 1))
}

// markRewordings pairs each added line with the removed one most like it, anywhere
// in the file: a rule and the one that replaces it sit in different slots.
func markRewordings(file *File) {
	if pairs := file.Added * file.Removed; pairs == 0 || pairs > maxPairsTried {
		return
	}
	countsBySign := map[Sign][]wordCounts{}
	for _, section := range file.Sections {
		for i, line := range section.Lines {
			if line.Sign != Context && len(line.Text()) <= maxMarkedBytes {
				countsBySign[line.Sign] = append(countsBySign[line.Sign], countWords(&section.Lines[i]))
			}
		}
	}
	removed := countsBySign[Removed]
	for _, added := range countsBySign[Added] {
		best := -1
		most := leastShared
		for i, candidate := range removed {
			if shared := added.shared(candidate); shared > most {
				best = i
				most = shared
			}
		}
		if best >= 0 {
			old := removed[best].line
			old.Parts, added.line.Parts = Words(old.Text(), added.line.Text())
			removed[best] = wordCounts{}
		}
	}
}
