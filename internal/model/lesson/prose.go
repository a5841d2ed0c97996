package lesson

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"hone/internal/text/ansi"
)

// Prose is a sentence prepared for matching cues.
type Prose struct{ spaced string }

// Read prepares a sentence.
func Read(sentence string) Prose { return Prose{plain(withoutCode(sentence, " codespan "))} }

// plain reduces text to lower-case words, each with a space either side.
// Apostrophes vanish, and each Chinese character is a word.
func plain(text string) string {
	var b strings.Builder
	b.WriteByte(' ')
	inWord := false
	for _, c := range strings.ToLower(ansi.Strip(text)) {
		letter := unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
		if c == '\'' || c == '’' {
			continue
		}
		if inWord && (!letter || isHan(c)) {
			b.WriteByte(' ')
		}
		if letter {
			b.WriteRune(c)
		}
		if isHan(c) {
			b.WriteByte(' ')
		}
		inWord = letter && !isHan(c)
	}
	if inWord {
		b.WriteByte(' ')
	}
	return b.String()
}

// Has reports whether one of the cues occurs. Cues are lower-case words and phrases
// without punctuation, separated by "|". A code span reads as the word "codespan".
func (p Prose) Has(list string) bool { return p.find(list, func(string) bool { return true }) }

// byFirstWord holds each list of cues that was used, filed by first word. A log is read against thousands of cues.
var byFirstWord sync.Map

func filed(list string) map[string][]string {
	if known, found := byFirstWord.Load(list); found {
		if index, ok := known.(map[string][]string); ok {
			return index
		}
	}
	index := map[string][]string{}
	for cue := range strings.SplitSeq(list, "|") {
		cue = plain(cue)[1:]
		first, _, _ := strings.Cut(cue, " ")
		index[first] = append(index[first], cue)
	}
	byFirstWord.Store(list, index)
	return index
}

// find reports whether a cue occurs, with words after it that pass a test.
func (p Prose) find(list string, followedBy func(rest string) bool) bool {
	index := filed(list)
	for rest := strings.TrimPrefix(p.spaced, " "); rest != ""; {
		word, after, _ := strings.Cut(rest, " ")
		for _, cue := range index[word] {
			if tail, found := strings.CutPrefix(rest, cue); found && followedBy(tail) {
				return true
			}
		}
		rest = after
	}
	return false
}

// Starts reports whether the sentence begins with one of the cues.
func (p Prose) Starts(list string) bool {
	words := strings.TrimPrefix(p.spaced, " ")
	first, _, _ := strings.Cut(words, " ")
	return slices.ContainsFunc(filed(list)[first], func(cue string) bool { return strings.HasPrefix(words, cue) })
}

// Ends reports whether the sentence ends with one of the cues.
func (p Prose) Ends(list string) bool {
	return p.find(list, func(rest string) bool { return rest == "" })
}

// Length counts words, with two Chinese characters to a word.
func (p Prose) Length() int {
	halves := 0
	for word := range strings.FieldsSeq(p.spaced) {
		halves += 2
		if strings.ContainsFunc(word, isHan) {
			halves--
		}
	}
	return (halves + 1) / 2
}

// Spaced is the sentence as lower-case words with a space either side. Each Chinese character is a word.
func (p Prose) Spaced() string { return p.spaced }
