// Package detect tells what a user's turn holds, in English and Chinese, from
// its wording alone. It favours precision: what it finds may become a rule.
package detect

import (
	"slices"
	"strings"
	"sync"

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
	heard := hear(userTurn)
	kinds := []Kind{}
	if heard.corrects(weights) {
		kinds = append(kinds, Correction)
	}
	if heard.holds((*language).wishes) {
		kinds = append(kinds, Feature)
	}
	if heard.holds((*language).informs) {
		kinds = append(kinds, KnowledgeGap)
	}
	if errorOutput().matches(userTurn) {
		kinds = append(kinds, Error)
	}
	return kinds
}

// speech is what the user says in their own voice.
type speech struct {
	sentences []sentence
	// literal is the same without idioms.
	literal []sentence
	spoken  []*language
}

func hear(userTurn string) speech {
	s := speech{sentences: ownSentences(userTurn), spoken: []*language{english()}}
	if slices.ContainsFunc(s.sentences, func(s sentence) bool { return strings.ContainsFunc(s.text, isHan) }) {
		s.spoken = append(s.spoken, chinese())
	}
	s.literal = s.sentences
	for _, l := range s.spoken {
		s.literal = l.withoutIdioms(s.literal)
	}
	return s
}

func (s speech) holds(test func(*language, []sentence) bool) bool {
	return slices.ContainsFunc(s.spoken, func(l *language) bool { return test(l, s.literal) })
}

func (s speech) corrects(m model) bool {
	return s.holds((*language).corrects) || (s.isShort() && m.score(s.features()) >= threshold)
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
