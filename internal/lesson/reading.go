package lesson

import (
	"slices"
	"strings"
	"sync"
)

// Prose is a sentence prepared for matching cues. Other readers of prose share it.
type Prose struct{ prose }

// Read prepares a sentence.
func Read(sentence string) Prose { return Prose{proseOf(sentence)} }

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
func (p Prose) Length() int { return p.length() }

// Spaced is the sentence as lower-case words with a space either side. Each Chinese character is a word.
func (p Prose) Spaced() string { return p.spaced }

// Sentences splits a paragraph.
func Sentences(paragraph string) []string { return splitSentences(paragraph) }

// Tidy makes whole sentences of some, on one line.
func Tidy(sentences ...string) string {
	whole := make([]string, len(sentences))
	for i, sentence := range sentences {
		if whole[i] = capitalised(sentence); strings.TrimRight(sentence, terminators) == sentence {
			whole[i] = terminated(whole[i])
		}
	}
	return joined(whole...)
}

// WithoutEmphasis removes Markdown's bold marks outside code spans.
func WithoutEmphasis(text string) string { return withoutEmphasis(text) }

// IsLogLine reports whether text is what a program printed.
func IsLogLine(text string) bool { return isLog(text) }

// IsQuestion reports whether a sentence asks something.
func IsQuestion(sentence string) bool { return isQuestion(sentence, proseOf(sentence)) }

// IsPastVerb reports whether a lower-case word is a regular past tense.
func IsPastVerb(word string) bool { return isPastVerb(word) }

// IsOrder reports whether a sentence, or a later clause of it, is in the imperative.
func IsOrder(sentence string) bool {
	return (proseOf(sentence).starts(imperatives) && !startsWithNoun(sentence)) || commandsLater(sentence)
}
