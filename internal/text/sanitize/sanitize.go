// Package sanitize makes captured text safe to print, to commit and to write into
// guidance, and warns about wording that a reviewer should look at twice.
package sanitize

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/text/ansi"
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
func Line(s string) string { return strings.Join(strings.Fields(withoutControls(s)), " ") }

// CodeLine is Line for a text that may hold a command. Spaces and tabs stay as they are
// where their line has a quotation mark or a backtick on both sides of them.
func CodeLine(s string) string {
	const quotes = "`'\""
	var kept []string
	for line := range strings.Lines(withoutControls(s)) {
		first := strings.IndexAny(line, quotes)
		last := strings.LastIndexAny(line, quotes)
		if first == last {
			line = Line(line)
		} else {
			line = Line(line[:first+1]) + line[first+1:last] + Line(line[last:])
		}
		if line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, " ")
}

// withoutControls keeps line feeds and tabs, and turns any other white space into a space.
func withoutControls(s string) string {
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\n', r == '\t':
			out.WriteRune(r)
		case unicode.IsSpace(r), 0x1c <= r && r <= 0x1e: // some tools break lines at these separators
			out.WriteByte(' ')
		case unicode.IsControl(r):
			size = max(size, escapeLength(s))
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// escapeLength measures the escape sequence that s starts with. Of an unfinished one,
// or of a stray ESC before a space, only the introducer counts, so that no text is swallowed.
func escapeLength(s string) int {
	sequence := ansi.Measure(s)
	if !sequence.Finished || strings.HasPrefix(s, "\x1b ") {
		return sequence.Introducer
	}
	return sequence.Length
}
