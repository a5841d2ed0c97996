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
		for _, sentence := range Sentences(passage) {
			sentence = withoutReproach(withoutChatter(sentence))
			m := moodOf(sentence)
			if m == noise || (previous != "" && startsWithPronoun(Read(sentence))) {
				previous = sentence
				continue
			}
			s.sentences = append(s.sentences, terminated(capitalised(sentence)))
			moods = append(moods, m)
			previous = ""
		}
	}
	if len(moods) == 0 {
		return s
	}
	// Skip the story that leads up to the point, unless the point refers to it or it is brief.
	s.mood = slices.Max(moods)
	point := slices.Index(moods, s.mood)
	first := point
	for first > 0 && (dangles(s.sentences[first]) || moods[first-1] == fact) && fits(joined(s.sentences[first-1:point+1]...)) {
		first--
	}
	last := first + 1
	for last < len(moods) && (moods[last] > narration || last <= point) && fits(joined(s.sentences[first:last+1]...)) {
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
	const predicates = `has|have|can|cannot|not|no|only|是|了|不|没|有|要|会|能|只|已|需|在|为|支持|导致`
	p := Read(s.text())
	if s.mood == instruction || p.Length() > longestLabel {
		return false
	}
	words := strings.Fields(p.spaced)
	// Before the last word, a final s marks a verb or its plural subject.
	inflected := slices.ContainsFunc(words[:max(len(words)-1, 0)], func(word string) bool { return strings.HasSuffix(word, "s") })
	claims := inflected || p.Has(finiteVerbs) || p.Has(predicates) || slices.ContainsFunc(words, IsPastVerb)
	return p.Length() < shortestClaim || !claims
}

func fits(text string) bool { return utf8.RuneCountInString(text) < usualLength }
