// Package sanitize makes captured text safe to print, to commit and to write into
// guidance, and warns about wording that a reviewer should look at twice.
package sanitize

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	esc = 0x1b
	bel = 0x07
	// Each C1 control is short for ESC and the character this far below it.
	c1Offset         = 0x40
	stringTerminator = 0x9c
)

// Terminal returns s with controls and hidden characters spelled out, as \x1b
// or <U+202E>. It keeps \n and \t, turns CRLF into LF and invalid UTF-8 into U+FFFD.
func Terminal(s string) string {
	if !strings.ContainsFunc(s, mayNeedEscaping) {
		return s
	}
	runes := []rune(strings.ReplaceAll(s, "\r\n", "\n"))
	var out strings.Builder
	for i, r := range runes {
		switch {
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			fmt.Fprintf(&out, `\x%02x`, r)
		case r > unicode.MaxASCII && isHidden(runes, i):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// mayNeedEscaping passes plain ASCII and Han, so that most text is not copied.
func mayNeedEscaping(r rune) bool {
	return (r < ' ' || r > '~') && r != '\n' && r != '\t' && !unicode.Is(unicode.Han, r)
}

// Line returns s as one trimmed line with single spaces, and without escape
// sequences or controls. Invisible characters stay, for Flags to report.
func Line(s string) string {
	runes := []rune(s)
	var out strings.Builder
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case unicode.IsSpace(r), 0x1c <= r && r <= 0x1e: // some tools break lines at these separators
			out.WriteByte(' ')
		case unicode.IsControl(r):
			i += sequenceLength(runes[i:]) - 1
		default:
			out.WriteRune(r)
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

// sequenceLength measures the escape sequence that a control starts. Of an
// unfinished one only the introducer counts, so that no text is swallowed.
func sequenceLength(s []rune) int {
	within := func(i int, low, high rune) bool { return i < len(s) && low <= s[i] && s[i] <= high }
	skip := func(i int, low, high rune) int {
		for within(i, low, high) {
			i++
		}
		return i
	}
	kind := s[0] - c1Offset
	body := 1
	if s[0] == esc && len(s) > 1 {
		kind = s[1]
		body = 2
	} else if s[0] < 0x80 {
		return 1
	}

	switch kind {
	case '[':
		if end := skip(body, ' ', '?'); within(end, '@', '~') {
			return end + 1
		}
		return body
	case ']', 'P', 'X', '^', '_':
		end := body
		for end < len(s) && !unicode.IsControl(s[end]) {
			end++
		}
		if end < len(s) && (s[end] == bel || s[end] == stringTerminator) {
			return end + 1
		}
		if within(end, esc, esc) && within(end+1, '\\', '\\') {
			return end + 2
		}
		return body
	}
	if end := skip(1, '!', '/'); s[0] == esc && within(end, '0', '~') {
		return end + 1
	}
	return 1
}
