package review

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/sanitize"
	"hone/internal/text/tokenize"
)

// quoteChars is the length of a quotation.
const quoteChars = 120

// Quote returns the stretch of an entry that has most words in common with a rule.
// In a long turn, the words that a rule rests on are seldom the first.
func Quote(record *entry.Record, rule string) string {
	text := sanitize.Line(cmp.Or(record.Text, record.Title))
	var cutter tokenize.Cutter
	inRule := map[string]bool{}
	for _, term := range cutter.Cut(rule) {
		inRule[term.Text] = term.Role == tokenize.Word
	}
	shared := slices.DeleteFunc(cutter.Cut(text), func(term tokenize.Term) bool { return !inRule[term.Text] })
	start := 0
	most := 0
	for i, first := range shared {
		words := map[string]bool{}
		for _, term := range shared[i:] {
			if term.Offset >= first.Offset+quoteChars*2/3 {
				break
			}
			words[term.Text] = true
		}
		if len(words) > most {
			start = first.Offset
			most = len(words)
		}
	}
	return strings.TrimSpace(sanitize.Excerpt(text, start, quoteChars))
}
