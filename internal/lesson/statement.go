package lesson

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// usualLength is the most characters that further sentences may bring a rule to.
	usualLength = 300
	// longestSentence is the most that one sentence may have, since it is never cut.
	longestSentence = 480
)

// statement is the usable part of one field of an entry.
type statement struct {
	sentences []string
	mood      mood // of its most useful sentence
}

func (s statement) text() string { return joined(s.sentences...) }

// statementOf keeps the sentences of a field that teach something, as many as fit in a rule.
func statementOf(field string) statement {
	var s statement
	var moods []mood
	var previous string // a dropped sentence, which the next may refer to
	for _, passage := range passages(lines(field)) {
		for _, sentence := range splitSentences(passage) {
			sentence = withoutReproach(withoutChatter(sentence))
			m := moodOf(sentence)
			if m == noise || (previous != "" && startsWithPronoun(proseOf(sentence))) {
				previous = sentence
				continue
			}
			s.sentences, moods = append(s.sentences, terminated(capitalised(sentence))), append(moods, m)
			previous = ""
		}
	}
	if len(moods) == 0 {
		return s
	}
	// Skip the story that leads up to the point, unless the point refers to it or it is brief.
	first := slices.Index(moods, slices.Max(moods))
	s.mood = moods[first]
	for first > 0 && (dangles(s.sentences[first]) || moods[first-1] == fact) && fits(joined(s.sentences[first-1:slices.Index(moods, s.mood)+1]...)) {
		first--
	}
	last := first + 1
	for last < len(moods) && (moods[last] > narration || last <= slices.Index(moods, s.mood)) && fits(joined(s.sentences[first:last+1]...)) {
		last++
	}
	s.sentences = s.sentences[first:last]
	if utf8.RuneCountInString(s.sentences[0]) > longestSentence {
		return statement{}
	}
	return s
}

// isLabel reports whether a statement only names a topic, as a heading does: "Build cache notes".
func (s statement) isLabel() bool {
	const shortestClaim, longestLabel = 3, 4 // words
	const predicates cues = `has|have|can|cannot|not|no|only|是|了|不|没|有|要|会|能|只|已|需|在|为|支持|导致`
	p := proseOf(s.text())
	if s.mood == instruction || p.length() > longestLabel {
		return false
	}
	words := strings.Fields(p.spaced)
	// Before the last word, a final s marks a verb or its plural subject.
	inflected := slices.ContainsFunc(words[:max(len(words)-1, 0)], func(word string) bool { return strings.HasSuffix(word, "s") })
	claims := inflected || p.has(finiteVerbs) || p.has(predicates) || slices.ContainsFunc(words, isPastVerb)
	return p.length() < shortestClaim || !claims
}

func fits(text string) bool { return utf8.RuneCountInString(text) < usualLength }
