// Package detect tells what a user's turn holds, in English and Chinese, from
// its wording alone. It favours precision: what it finds may become a rule.
package detect

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"hone/internal/text/ansi"
)

// Kind is something worth recording that a turn holds.
type Kind string

// The kinds. A standing instruction is a Correction.
const (
	Correction   Kind = "correction"
	Feature      Kind = "feature"
	KnowledgeGap Kind = "knowledge_gap"
	Error        Kind = "error"
)

// Kinds lists what a turn holds, in the order of the constants. It is never nil.
func Kinds(userTurn string) []Kind {
	userTurn = ansi.Strip(abridge(userTurn, maxTurn))
	said := speechOf(userTurn)
	kinds := []Kind{}
	if said.holds((*language).corrects) {
		kinds = append(kinds, Correction)
	}
	if said.holds((*language).wishes) {
		kinds = append(kinds, Feature)
	}
	if said.holds((*language).informs) {
		kinds = append(kinds, KnowledgeGap)
	}
	if errorOutput().matches(userTurn) {
		kinds = append(kinds, Error)
	}
	return kinds
}

// OpensTask reports whether a turn starts by asking for a new piece of work. Its other sentences then describe that work.
func OpensTask(userTurn string) bool {
	return speechOf(userTurn).holds(func(l *language, turn []sentence) bool { return len(turn) > 0 && l.task.matches(turn[0].text) })
}

// speech is what the user says in their own voice, without idioms, and the languages that it may be in.
type speech struct {
	sentences []sentence
	languages []*language
}

func speechOf(userTurn string) speech {
	s := speech{sentences: ownSentences(userTurn), languages: []*language{english()}}
	hasLetter := func(test func(rune) bool) bool {
		return slices.ContainsFunc(s.sentences, func(one sentence) bool { return strings.ContainsFunc(one.text, test) })
	}
	if hasLetter(isHan) && !hasLetter(isKanaOrHangul) {
		s.languages = append(s.languages, chinese())
	}
	for _, l := range s.languages {
		s.sentences = l.withoutIdioms(s.sentences)
	}
	return s
}

func (s speech) holds(test func(*language, []sentence) bool) bool {
	return slices.ContainsFunc(s.languages, func(l *language) bool { return test(l, s.sentences) })
}

// isKanaOrHangul marks Japanese and Korean, which use Chinese characters with other meanings.
func isKanaOrHangul(r rune) bool {
	return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// errorOutput matches what programs print when they fail, not talk about errors.
var errorOutput = sync.OnceValue(func() cue {
	return anyOf(
		`\b[A-Z]\w*(Error|Exception)(: |\r?\n\s+at )`,
		`(?m:(^|: |\] )\s*(?i:error|fatal|fatal error|panic)( ?\[\w+\]| [A-Z]+\d+)?: \S)`,
		`\b(Error|ERROR|FATAL):|\[(ERROR|FATAL)\]|npm (ERR!|error )|\berror TS\d+`,
		`Traceback \(most recent call last\)|Exception in thread|panicked at|Segmentation fault`,
		`\bE(NOENT|ACCES|PERM|ADDRINUSE|CONNREFUSED|CONNRESET|TIMEDOUT|NOTFOUND|NOSPC|RESOLVE)\b`,
		`: (?i:command not found|permission denied|no such file or directory|connection refused)`,
		`(?i:exit(ed with)? (code|status):? [1-9])|(?m:^(--- FAIL|FAIL(ED)?\s))|\*\*\* .*Error \d`,
		`\b[45]\d\d (Bad Request|Unauthorized|Forbidden|Not Found|Too Many Requests|Internal Server Error|Bad Gateway|Service Unavailable)`,
		`(?m:^\S+\.\w+:\d+:\d+: (undefined|cannot|syntax error))`,
	)
})
