package detect

import (
	"regexp"
	"slices"
	"strings"
)

const maxHintedSentences = 5

// language holds the cues of one language. Each is matched against one
// lower-case sentence.
type language struct {
	idiom     *regexp.Regexp // sounds like a cue and is none: "no problem"
	ownSlip   *regexp.Regexp // the user takes back their own words
	supposing *regexp.Regexp // what follows in the clause is doubted, supposed or reported
	reproach  *regexp.Regexp // a correction even in the form of a question
	standing  *regexp.Regexp // an instruction for the future
	objection *regexp.Regexp // a correction, unless it is the user's own slip
	approval  *regexp.Regexp // thanks or praise, which outweighs hints
	wish      *regexp.Regexp
	fact      *regexp.Regexp

	// Most corrections never say "wrong". Each hint is a family of cues that also
	// occur in ordinary turns, so it takes two families to make a correction.
	// Moods only support a hint: alone, they are a user venting.
	hints, moods []*regexp.Regexp
}

func (l *language) withoutIdioms(turn []sentence) []sentence {
	plain := slices.Clone(turn)
	for i := range plain {
		plain[i].text = l.idiom.ReplaceAllLiteralString(plain[i].text, blank)
	}
	return plain
}

func (l *language) corrects(turn []sentence) bool {
	said, claims := texts(turn), l.claims(turn)
	if occurs(l.reproach, l.withoutSuppositions(said)) || occurs(l.standing, claims) {
		return true
	}
	if occurs(l.ownSlip, said) {
		return false
	}
	if occurs(l.objection, claims) {
		return true
	}
	// A long brief holds any two hints by chance.
	if len(turn) > maxHintedSentences || occurs(l.approval, said) {
		return false
	}
	hints := countOccurring(l.hints, claims)
	return hints > 0 && hints+countOccurring(l.moods, claims) >= 2
}

func countOccurring(families []*regexp.Regexp, texts []string) int {
	n := 0
	for _, family := range families {
		if occurs(family, texts) {
			n++
		}
	}
	return n
}

func (l *language) wishes(turn []sentence) bool { return occurs(l.wish, texts(turn)) }

func (l *language) informs(turn []sentence) bool { return occurs(l.fact, l.claims(turn)) }

// claims are the parts of the sentences that the user states as so. In a question
// that is what comes before the last clause: "wrong file, can you redo it?".
func (l *language) claims(turn []sentence) []string {
	claims := make([]string, len(turn))
	for i, s := range turn {
		claims[i] = s.text
		if s.question {
			claims[i] = s.text[:max(0, strings.LastIndexByte(s.text, ','))]
		}
	}
	return l.withoutSuppositions(claims)
}

func (l *language) withoutSuppositions(texts []string) []string {
	plain := make([]string, len(texts))
	for i, text := range texts {
		plain[i] = l.supposing.ReplaceAllLiteralString(text, blank)
	}
	return plain
}

// texts spells the sentences out, with the mark that ends a question.
func texts(turn []sentence) []string {
	spelled := make([]string, len(turn))
	for i, s := range turn {
		spelled[i] = s.text
		if s.question {
			spelled[i] += "?"
		}
	}
	return spelled
}

func occurs(cue *regexp.Regexp, texts []string) bool {
	return slices.ContainsFunc(texts, cue.MatchString)
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(patterns, "|"))
}
