package similarity

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestEntry is the length, in characters, of the longest Chinese word in the lexicon.
const longestEntry = 5

// scan turns text into lexemes, fillers and punctuation included.
func (l *lexicon) scan(text string) []lexeme {
	pieces := split(norm.NFKC.String(text))
	out := make([]lexeme, 0, len(pieces))
	for i := 0; i < len(pieces); i++ {
		piece := pieces[i]
		first, _ := utf8.DecodeRuneInString(piece)
		switch {
		case piece == ".":
			out = append(out, lexeme{role: sentenceEnd})
		case piece == ",":
			out = append(out, lexeme{role: clauseEnd})
		case isUnspaced(first):
			out = l.appendUnspaced(out, piece)
		case piece == "A" && i > 0 && pieces[i-1] != ".": // "plan A"
			out = append(out, lexeme{term: "a", role: name})
		default:
			word := fold(piece)
			if meaning, extra := l.phrase(word, pieces[i+1:]); extra > 0 {
				out = append(out, meaning)
				i += extra
			} else {
				out = l.appendWord(out, word)
			}
		}
	}
	return out
}

// phrase finds the longest fixed phrase that starts with word, and how many of rest it takes.
func (l *lexicon) phrase(word string, rest []string) (meaning lexeme, extra int) {
	if !l.phraseStarts[word] {
		return meaning, 0
	}
	for i, next := range rest[:min(len(rest), 2)] {
		word += "+" + fold(next)
		if found, ok := l.words[word]; ok {
			meaning = found
			extra = i + 1
		}
	}
	return meaning, extra
}

// appendWord reads "force-push" as two words, but keeps "--force" and "utf-8" whole.
func (l *lexicon) appendWord(out []lexeme, word string) []lexeme {
	_, known := l.words[word]
	if known || word[0] == '-' || strings.ContainsFunc(word, func(c rune) bool { return c != '-' && !unicode.IsLetter(c) }) {
		return append(out, l.lookUp(word))
	}
	compound := strings.Contains(word, "-")
	for part := range strings.FieldsFuncSeq(word, func(c rune) bool { return c == '-' }) {
		meaning := l.lookUp(part)
		if compound && !meaning.role.isTerm() { // the "no" of "no-op" negates nothing
			meaning = lexeme{term: part}
		}
		out = append(out, meaning)
	}
	return out
}

// appendUnspaced takes the longest known word at each position, or else one character.
func (l *lexicon) appendUnspaced(out []lexeme, run string) []lexeme {
	for run != "" {
		_, size := utf8.DecodeRuneInString(run)
		meaning := lexeme{term: run[:size], role: character}
		for end, n := 0, 0; end < len(run) && n < longestEntry; n++ {
			_, width := utf8.DecodeRuneInString(run[end:])
			end += width
			if found, ok := l.words[run[:end]]; ok {
				meaning = found
				size = end
			}
		}
		out = append(out, meaning)
		run = run[size:]
	}
	return out
}

func fold(word string) string {
	word = strings.ToLower(word)
	if strings.ContainsAny(word, "'’") {
		word = strings.ReplaceAll(word, "’", "'")
		word = strings.ReplaceAll(strings.TrimSuffix(word, "'s"), "'", "")
	}
	return word
}

// split cuts text into words, runs of unspaced script, "." for the end of a
// sentence and "," for the end of a clause.
func split(text string) []string {
	pieces := make([]string, 0, len(text)/5+1)
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case isUnspaced(c):
			size = span(text, isUnspaced)
			pieces = append(pieces, text[:size])
		case isWordPart(c):
			size = span(text, isWordPart)
			pieces = appendTrimmed(pieces, text[:size])
		case strings.ContainsRune("!?。", c):
			pieces = append(pieces, ".")
		case strings.ContainsRune(",;:()—–|\n", c):
			pieces = append(pieces, ",")
		}
		text = text[size:]
	}
	return pieces
}

// appendTrimmed separates a word from the quotes, bullets and full stop around it.
func appendTrimmed(pieces []string, raw string) []string {
	word := strings.TrimLeft(strings.TrimRight(raw, ".'’-_/"), "'’_")
	if strings.ContainsFunc(word, isAlphanumeric) {
		pieces = append(pieces, word)
	} else if strings.HasPrefix(raw, "-") {
		pieces = append(pieces, ",")
	}
	if strings.HasSuffix(raw, ".") {
		pieces = append(pieces, ".")
	}
	return pieces
}

func span(text string, belongs func(rune) bool) int {
	if end := strings.IndexFunc(text, func(c rune) bool { return !belongs(c) }); end >= 0 {
		return end
	}
	return len(text)
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func isWordPart(c rune) bool {
	return !isUnspaced(c) && (isAlphanumeric(c) || strings.ContainsRune("_./\\-+#=@$'’", c) || unicode.IsMark(c))
}

func isUnspaced(c rune) bool {
	return c >= 0x0E00 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
