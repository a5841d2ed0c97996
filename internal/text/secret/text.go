package secret

import (
	"iter"
	"slices"
	"strings"
)

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || ('a' <= c && c <= 'f') || ('A' <= c && c <= 'F') }
func isWide(c byte) bool   { return c >= 0x80 }
func isSpace(c byte) bool  { return c == ' ' || c == '\t' }
func isBlank(c byte) bool  { return isSpace(c) || c == '\r' || c == '\n' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || oneOf(c, "+/=") }

// isBare reports whether the byte can be part of a value that has no quotes around it.
func isBare(c byte) bool {
	return ' ' < c && c < 0x7f && c != '"' && c != '\'' && c != '`' && c != '\\'
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt returns 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

// skip returns the offset of the first byte from at that is not in the class.
func skip(text string, at int, class func(byte) bool) int {
	for at < len(text) && class(text[at]) {
		at++
	}
	return at
}

func consistsOf(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func contains(s string, class func(byte) bool) bool {
	for i := range len(s) {
		if class(s[i]) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

// occurrences yields the offset of each occurrence of needle.
func occurrences(text, needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(needle) {
			i := strings.Index(text[at:], needle)
			at += i
			if i < 0 || !yield(at) {
				return
			}
		}
	}
}

// lineAround returns the start and the end of the line that holds an offset, at most the lookahead away.
func lineAround(text string, at int) (from, to int) {
	from = max(at-lookahead, 0)
	from += strings.LastIndexByte(text[from:at], '\n') + 1
	rest, _, _ := strings.Cut(text[at:min(len(text), at+lookahead)], "\n")
	return from, at + len(rest)
}

// startsWord also sees the boundary after an escape such as \n or %20.
func startsWord(text string, at int) bool {
	previous := byteAt(text, at-1)
	return !isAlnum(previous) ||
		(byteAt(text, at-2) == '\\' && oneOf(previous, "nrt")) ||
		(byteAt(text, at-3) == '%' && isHex(text[at-2]) && isHex(previous))
}

// words splits an identifier at punctuation and at camelCase humps, in lower case.
func words(identifier string) []string {
	var found []string
	from := 0
	for i := 0; i <= len(identifier); i++ {
		c := byteAt(identifier, i)
		if isAlnum(c) && (!isUpper(c) || !isLower(byteAt(identifier, i-1))) {
			continue
		}
		if from < i {
			found = append(found, strings.ToLower(identifier[from:i]))
		}
		from = i
		if !isAlnum(c) {
			from++
		}
	}
	return found
}
