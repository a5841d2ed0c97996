package failure

import "strings"

const escape = '\x1b'

// StripEscapes removes terminal escape sequences: colours, cursor movement,
// titles and hyperlinks. The result holds no ESC byte.
func StripEscapes(s string) string {
	i := strings.IndexByte(s, escape)
	if i < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for ; i >= 0; i = strings.IndexByte(s, escape) {
		out.WriteString(s[:i])
		s = s[i+1:]
		s = s[sequenceLength(s):]
	}
	out.WriteString(s)
	return out.String()
}

// sequenceLength measures the ECMA-48 sequence that follows an ESC.
func sequenceLength(s string) int {
	if s == "" {
		return 0
	}
	i := 0
	lastParameter := byte('/')
	switch s[0] {
	case ']', 'P', 'X', '^', '_':
		// An unterminated string ends with its line, lest it hide the rest.
		end := strings.IndexAny(s, "\a\x1b\n")
		if end < 0 {
			return len(s)
		}
		if s[end] == '\a' {
			end++
		}
		return end
	case '[':
		i = 1
		lastParameter = '?'
	}
	for i < len(s) && s[i] >= ' ' && s[i] <= lastParameter {
		i++
	}
	if i < len(s) && s[i] > lastParameter && s[i] <= '~' {
		i++
	}
	return i
}
