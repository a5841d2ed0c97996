// Package tokenize cuts text into the units that search matches on.
package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"

	"hone/internal/text/strutil"
)

// Role says how a term stands to the text that it came from.
type Role int

// The roles.
const (
	Word      Role = iota // a stemmed word, a part of a name, or a pair of characters
	Filler                // a word such as "the", which says little by itself
	Whole                 // a name of several parts, such as a path, an identifier or a version
	Character             // one character out of a longer run of a script with no spaces
)

// Term is one unit of a text. It never holds a space.
type Term struct {
	Text   string
	Role   Role
	Offset int // in bytes, of the word or run that it came from
}

// Anything longer is a hash or encoded data, and its start is enough to find it.
const longestTerm = 120

// Cutter cuts text, and remembers stems, which are slow to work out. Its zero value is ready to use.
type Cutter struct{ words map[string]Term }

// Cut returns the terms of a text in order. A whole name follows its parts.
func (c *Cutter) Cut(text string) []Term { return c.Append(nil, text) }

// Append is Cut on to the end of a list, whose memory a caller can so reuse.
func (c *Cutter) Append(all []Term, text string) []Term {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case unspaced(r):
			size = span(text[at:], func(r rune) bool { return unspaced(r) || unicode.IsMark(r) })
			all = appendPairs(all, text[at:at+size], at)
		case inWord(r):
			size = nameLength(text[at:])
			all = c.appendName(all, text[at:at+size], at)
			size += endingLength(text[at+size:])
		}
		at += size
	}
	return all
}

func span(text string, holds func(rune) bool) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !holds(r) }); end >= 0 {
		return end
	}
	return len(text)
}

// unspaced includes Korean, where particles are written on to the word.
func unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || r == 'ｰ' || r == 'ﾞ' || r == 'ﾟ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Mc, unicode.Mn) && !unspaced(r) &&
		!unicode.Is(unicode.Variation_Selector, r)
}

func joins(r rune) bool {
	return r == '/' || r == '\\' || r == '.' || r == '_' || r == '-' || r == '@' || r == ':'
}

// nameLength measures words with the punctuation that joins them into one name.
func nameLength(text string) int {
	end := span(text, inWord)
	for {
		gap := span(text[end:], joins)
		next := span(text[end+gap:], inWord)
		if gap == 0 || next == 0 || strings.HasPrefix(text[end:], "..") {
			break
		}
		end += gap + next
	}
	for _, sign := range []string{"++", "#"} {
		if end == 1 && unicode.IsLetter(rune(text[0])) && strings.HasPrefix(text[end:], sign) {
			end += len(sign) // C++, C#
		}
	}
	return end
}

// endingLength measures an English ending such as 's or 'll, which is no word of its own.
func endingLength(text string) int {
	for _, apostrophe := range []string{"'", "’"} {
		if rest, found := strings.CutPrefix(text, apostrophe); found {
			switch ending := rest[:span(rest, inWord)]; strings.ToLower(ending) {
			case "s", "t", "d", "m", "ll", "re", "ve":
				return len(apostrophe) + len(ending)
			}
		}
	}
	return 0
}

func appendPairs(all []Term, run string, offset int) []Term {
	characters := []rune(norm.NFKC.String(run))
	if len(characters) == 1 {
		return append(all, Term{string(characters), Word, offset})
	}
	for i, r := range characters {
		at := offset + min(i*utf8.RuneLen(characters[0]), len(run)-1)
		if r == ' ' {
			continue
		}
		all = append(all, Term{string(r), Character, at})
		if i+1 < len(characters) && characters[i+1] != ' ' {
			all = append(all, Term{string(characters[i : i+2]), Word, at})
		}
	}
	return all
}

func (c *Cutter) appendName(all []Term, name string, offset int) []Term {
	if Alphabetic(name) {
		return append(all, c.word(name, offset))
	}
	if len(name) > 2 && (name[0] == 'v' || name[0] == 'V') && unicode.IsDigit(rune(name[1])) && strings.Contains(name, ".") {
		name = name[1:] // v1.2 is 1.2
	}
	parts := 0
	for part := range strings.FieldsFuncSeq(name, joins) {
		parts++
		word := c.word(part, offset)
		if camelParts := splitCamelCase(part); len(camelParts) > 1 {
			for _, camelPart := range camelParts {
				all = append(all, c.word(camelPart, offset))
			}
			word.Role = Whole
		}
		all = append(all, word)
	}
	if parts == 1 {
		return all
	}
	name = strings.ReplaceAll(fold(name), `\`, "/")
	// A file is as often named without its folder, or its line number.
	for segment := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == ':' || r == '@' }) {
		if segment != name && strings.ContainsFunc(segment, joins) {
			all = append(all, Term{shorten(segment), Whole, offset})
		}
	}
	if file, _, numbered := strings.Cut(name, ":"); numbered && strings.Contains(file, "/") {
		all = append(all, Term{shorten(file), Whole, offset})
	}
	return append(all, Term{shorten(name), Whole, offset})
}

// splitCamelCase cuts readHTTPBody into read, HTTP and Body. It returns nil for a plain word.
func splitCamelCase(word string) (camelParts []string) {
	is := func(at int, class func(rune) bool) bool {
		return at < len(word) && word[at] < utf8.RuneSelf && class(rune(word[at]))
	}
	start := 0
	for i := 1; i < len(word); i++ {
		if !is(i, unicode.IsUpper) {
			continue
		}
		endsAcronym := is(i-1, unicode.IsUpper) && is(i+1, unicode.IsLower) && is(i+2, unicode.IsLower)
		if is(i-1, unicode.IsLower) || endsAcronym {
			camelParts = append(camelParts, word[start:i])
			start = i
		}
	}
	if start == 0 {
		return nil
	}
	return append(camelParts, word[start:])
}

func (c *Cutter) word(written string, offset int) Term {
	term, known := c.words[written]
	if !known {
		term.Text = shorten(fold(written))
		if isFiller(term.Text) {
			term.Role = Filler
		}
		if Alphabetic(term.Text) {
			term.Text = english.Stem(baseForm(term.Text), true)
		}
		if c.words == nil {
			c.words = map[string]Term{}
		}
		c.words[strings.Clone(written)] = term
	}
	term.Offset = offset
	return term
}

// Alphabetic reports whether a term is made of the letters a to z alone.
func Alphabetic(term string) bool {
	return span(term, func(r rune) bool { return 'a' <= r && r <= 'z' }) == len(term)
}

// fold drops case, width and the accents of European scripts.
func fold(text string) string {
	bare := strings.Map(func(r rune) rune {
		if r == ' ' || (0x300 <= r && r <= 0x36F) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	if bare == "" {
		return text
	}
	return bare
}

func shorten(term string) string {
	if len(term) <= longestTerm {
		return term
	}
	return strutil.ClipBytes(term, longestTerm)
}
