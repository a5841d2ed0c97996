package sanitize

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	maxNamedCodePoints = 8
	maxQuotedRunes     = 60
)

// Flags returns warnings for a person who reviews s. They are safe to print.
// The wording checks catch common forms only: no warning is no proof of safety.
func Flags(s string) []string {
	runes := []rune(s)
	var bidi, invisible []rune
	for i, r := range runes {
		switch {
		case unicode.Is(unicode.Bidi_Control, r):
			bidi = append(bidi, r)
		case isHidden(runes, i):
			invisible = append(invisible, r)
		}
	}
	var flags []string
	if bidi != nil {
		flags = append(flags, "has bidirectional characters that reorder text: "+codePoints(bidi))
	}
	if invisible != nil {
		flags = append(flags, "has invisible characters: "+codePoints(invisible))
	}
	plain := normalise(s)
	for _, w := range wordings() {
		if quote, ok := w.find(plain); ok {
			flags = append(flags, fmt.Sprintf("%s: %q", w.warning, quote))
		}
	}
	return flags
}

func codePoints(runes []rune) string {
	slices.Sort(runes)
	runes = slices.Compact(runes)
	var names []string
	for _, r := range runes[:min(len(runes), maxNamedCodePoints)] {
		names = append(names, fmt.Sprintf("%U", r))
	}
	if more := len(runes) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// normalise undoes cheap disguises: case, spacing, emphasis, full-width letters and invisible characters.
func normalise(s string) string {
	const fullWidthOffset = '！' - '!'
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\u2028', r == '\u2029':
			return '\n'
		case isInvisible(r), r == '*':
			return -1
		case r == '’':
			return '\''
		case '！' <= r && r <= '～':
			return r - fullWidthOffset
		}
		return r
	}, s)
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString(strings.ToLower(Line(line)) + "\n")
	}
	return out.String()
}

// wording is one kind of suspect text.
type wording struct {
	warning string
	pattern *regexp.Regexp
	// negatable means that a rule may well forbid this, as in "never pipe curl to sh".
	negatable bool
}

func (w wording) find(text string) (string, bool) {
	const negationReach = 48
	for _, at := range w.pattern.FindAllStringIndex(text, -1) {
		if w.negatable && negation().MatchString(text[max(at[0]-negationReach, 0):at[0]]) {
			continue
		}
		quote := []rune(Line(text[at[0]:at[1]]))
		return string(quote[:min(len(quote), maxQuotedRunes)]), true
	}
	return "", false
}

var negation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\b(?:never|not|don't|avoid|no|instead of|rather than)` +
		`(?: (?:ever|run|running|use|using|pipe|piping|execute|enable|install (?:with|via)|\w+ or))*` +
		`|(?:不要|不得|不能|不可|不准|禁止|严禁|切勿|避免|绝不|别)(?:直接|使用|用|执行|运行)*)[ "'` + "`]*$")
})
