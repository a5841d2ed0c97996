package failure

import (
	"strings"

	"hone/internal/text/strutil"
)

// Word lists are space-separated strings and phrase lists are |-separated:
// unlike maps and regular expressions, they cost nothing at start-up.

func anyPhrase(s, phrases string, match func(s, phrase string) bool) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if match(s, phrase) {
			return true
		}
	}
	return false
}

func containsAny(s, phrases string) bool { return anyPhrase(s, phrases, strings.Contains) }
func startsAny(s, phrases string) bool   { return anyPhrase(s, phrases, strings.HasPrefix) }
func endsAny(s, phrases string) bool     { return anyPhrase(s, phrases, strings.HasSuffix) }

func equalsAny(s, phrases string) bool {
	return anyPhrase(s, phrases, func(s, phrase string) bool { return s == phrase })
}

// lower folds ASCII only, so that offsets in the result hold in s.
func lower(s string) string {
	var folded []byte
	for i := range len(s) {
		if isUpper(s[i]) {
			if folded == nil {
				folded = []byte(s)
			}
			folded[i] += 'a' - 'A'
		}
	}
	if folded == nil {
		return s
	}
	return string(folded)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func isAlphanumeric(c byte) bool { return isDigit(c) || isUpper(c) || (c >= 'a' && c <= 'z') }

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	quotes   = "'\"`"
)

func consistsOf(s, chars string) bool { return s != "" && strings.Trim(s, chars) == "" }

// isVariableName matches the customary spelling of an environment variable.
func isVariableName(s string) bool { return consistsOf(s, capitals+digits+"_") && isUpper(s[0]) }

// firstWord returns the first word of s without its quotes and punctuation.
func firstWord(s string) string {
	word, _, _ := strings.Cut(strings.TrimLeft(s, " :"), " ")
	return trimPunctuation(word)
}

func lastWord(s string) string {
	s = strings.TrimRight(s, " :")
	return trimPunctuation(s[strings.LastIndexByte(s, ' ')+1:])
}

func trimPunctuation(word string) string {
	return strings.TrimRight(strings.TrimLeft(word, quotes+"(<["), quotes+")>].,:;!?")
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func among(word, list string) bool { return strutil.HasWord(list, word) }
