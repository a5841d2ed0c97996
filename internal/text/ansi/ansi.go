// Package ansi finds terminal escape sequences (ECMA-48): colours, cursor movement, titles and hyperlinks.
package ansi

import (
	"iter"
	"strings"
	"unicode/utf8"
)

const (
	escape = "\x1b"
	// Each C1 control, U+0080 to U+009F, is short for ESC and the character this far below it.
	c1Offset = 0x40
)

// Sequence is the extent of an escape sequence, in bytes.
type Sequence struct {
	// Introducer is the length of the part that says which kind it is, such as "ESC [".
	Introducer int
	// Length includes the introducer. An unfinished title or link runs to the end of its line.
	Length   int
	Finished bool
}

// Measure reads the sequence that s starts with. It returns the zero Sequence if there is none.
func Measure(s string) Sequence {
	first, size := utf8.DecodeRuneInString(s)
	isC1 := 0x80 <= first && first <= 0x9f
	if !isC1 && !strings.HasPrefix(s, escape) {
		return Sequence{}
	}
	var kind rune
	if isC1 {
		kind = first - c1Offset
	} else if len(s) > 1 {
		kind = rune(s[1])
	}
	const introducer = 2 // ESC and a character, or a C1 control in UTF-8
	switch {
	case kind == '[':
		return untilFinalByte(s, introducer, '?')
	case strings.ContainsRune("]PX^_", kind):
		return untilTerminator(s, introducer)
	case isC1:
		return Sequence{Introducer: size, Length: size, Finished: true}
	}
	return untilFinalByte(s, len(escape), '/')
}

// untilFinalByte measures a sequence of parameter bytes, from space to lastParameter, and one final byte above them.
func untilFinalByte(s string, introducer int, lastParameter byte) Sequence {
	end := introducer
	for end < len(s) && ' ' <= s[end] && s[end] <= lastParameter {
		end++
	}
	finished := end < len(s) && lastParameter < s[end] && s[end] <= '~'
	if finished {
		end++
	}
	return Sequence{Introducer: introducer, Length: end, Finished: finished}
}

// untilTerminator measures a sequence that holds free text, such as a window title.
func untilTerminator(s string, introducer int) Sequence {
	end := strings.IndexAny(s[introducer:], "\a\x1b\u009c\n")
	if end < 0 {
		return Sequence{Introducer: introducer, Length: len(s)}
	}
	end += introducer
	for _, terminator := range []string{"\a", "\x1b\\", "\u009c"} {
		if strings.HasPrefix(s[end:], terminator) {
			return Sequence{Introducer: introducer, Length: end + len(terminator), Finished: true}
		}
	}
	return Sequence{Introducer: introducer, Length: end}
}

// Strip removes the sequences that start with ESC, finished or not. The result holds no ESC byte.
func Strip(s string) string {
	at := strings.Index(s, escape)
	if at < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for at >= 0 {
		out.WriteString(s[:at])
		s = s[at+Measure(s[at:]).Length:]
		at = strings.Index(s, escape)
	}
	out.WriteString(s)
	return out.String()
}

// ColourCodes gives the start and end of each code that colours text, erases a line or moves
// to a column. It also finds those whose ESC is spelled out, as in JSON or a shell script.
func ColourCodes(s string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; ; {
			bracket := strings.IndexByte(s[at:], '[')
			if bracket < 0 {
				return
			}
			bracket += at
			at = bracket + 1
			start, escaped := escapeBefore(s, bracket)
			if !escaped {
				continue
			}
			rest := strings.TrimLeft(s[at:], "0123456789;")
			isColour := rest != "" && strings.ContainsAny(rest[:1], "mKG")
			if isColour && !yield(start, len(s)-len(rest)+1) {
				return
			}
		}
	}
}

// escapeBefore finds the ESC, in any spelling, that ends at an offset.
func escapeBefore(s string, end int) (start int, found bool) {
	for _, spelling := range []string{escape, `\u001b`, `\u001B`, `\x1b`, `\033`} {
		if strings.HasSuffix(s[:end], spelling) {
			return end - len(spelling), true
		}
	}
	return 0, false
}
