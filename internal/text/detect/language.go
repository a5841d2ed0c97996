package detect

import (
	"slices"
	"strings"
)

const (
	// A correction is said at once or as an afterthought. The middle of a long turn is a brief or a paste.
	heardFirst, heardLast = 5, 3
	// A retort counts within the first sentences only.
	retortSentences = 3
)

// language holds the cues of one language. Each is matched against one
// lower-case sentence.
type language struct {
	idiom     cue // sounds like a cue and is none: "no problem"
	ownSlip   cue // the user takes back their own words
	supposing cue // what follows in the clause is doubted, supposed or reported
	reproach  cue // a correction even in the form of a question
	standing  cue // an instruction for the future
	objection cue // a correction, unless it is the user's own slip
	retort    cue // the same, but only as a reaction: in a new task it is a requirement
	task      cue // opens a new piece of work
	wish      cue
	fact      cue
}

func (l *language) withoutIdioms(turn []sentence) []sentence {
	plain := slices.Clone(turn)
	for i := range plain {
		plain[i].text = l.idiom.replace(plain[i].text, blank)
	}
	return plain
}

func (l *language) corrects(turn []sentence) bool {
	if len(turn) == 0 {
		return false
	}
	if len(turn) > heardFirst+heardLast {
		turn = slices.Concat(turn[:heardFirst], turn[len(turn)-heardLast:])
	}
	said := texts(turn)
	claims := l.claims(turn)
	if occurs(l.reproach, l.withoutSuppositions(said)) || occurs(l.standing, claims) {
		return true
	}
	if occurs(l.ownSlip, said) {
		return false
	}
	if occurs(l.objection, claims) {
		return true
	}
	if l.task.matches(said[0]) {
		return false
	}
	return occurs(l.retort, claims[:min(len(claims), retortSentences)])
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
		plain[i] = l.supposing.replace(text, blank)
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

func occurs(c cue, texts []string) bool {
	return slices.ContainsFunc(texts, c.matches)
}
