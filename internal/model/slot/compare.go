package slot

import (
	"strings"
	"unicode"
)

// SameRule reports whether two bodies differ only as a formatter would make them: in the list marker,
// white space, escapes, the character for emphasis, or angle brackets around an address.
func SameRule(a, b string) bool {
	return a == b || (a != "" && b != "" && unformatted(a) == unformatted(b))
}

func unformatted(body string) string { return withoutFormatting(withoutListMarker(body)) }

func withoutListMarker(text string) string {
	text = strings.TrimSpace(text)
	marker, rest, _ := strings.Cut(text, " ")
	switch strings.TrimLeft(marker, "0123456789") {
	case "-", "*", "+", ".", ")":
		return rest
	}
	return text
}

func withoutFormatting(text string) string {
	var kept strings.Builder
	for i, part := range strings.Split(text, "`") {
		if isCode := i%2 == 1; isCode {
			kept.WriteString(strings.Join(strings.Fields(part), " "))
			continue
		}
		for word := range strings.FieldsSeq(part) {
			isAddress := strings.Contains(word, "://") || strings.Contains(word, "@") || strings.Contains(word, "www.")
			kept.WriteString(strings.Map(func(r rune) rune {
				switch {
				case r == '\\', unicode.IsSpace(r), isAddress && (r == '<' || r == '>'):
					return -1
				case r == '_':
					return '*'
				}
				return r
			}, word))
		}
	}
	return kept.String()
}
