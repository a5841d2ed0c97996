package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"hone/internal/text/strutil"
)

// findUnlabelled works from the value: it finds those that look like nothing but a secret, where the text before speaks of access.
func findUnlabelled(text string) (found []match) {
	for at := 0; at < len(text); at++ {
		from := at
		for at < len(text) && inLooseValue[text[at]] {
			at++
		}
		if at-from < 8 || at-from > lookahead || !contains(text[from+1:at], isUpperOrDigit) {
			continue
		}
		if oneOf(text[from], "nrt") && byteAt(text, from-1) == '\\' {
			from++
		}
		s := strings.TrimRight(text[from:at], ".")
		if name, rest, isField := strings.Cut(s, "="); isField && strings.Trim(rest, "=") != "" {
			from += len(name) + 1
			s = rest
		}
		if m := (match{from, from + len(s), "secret"}); encodesSecret(text, m) || standsForAccess(text, m) {
			found = append(found, m)
		}
	}
	return found
}

// inLooseValue says which bytes a value can hold when nothing says where it ends.
var inLooseValue = func() (table [256]bool) {
	for c := range table {
		table[c] = isBare(byte(c)) && !oneOf(byte(c), ",;:()[]{}<>|")
	}
	return table
}()

// accessReach is how far before a value a word may speak of access.
const accessReach = 160

// encodesSecret reports whether a value is the base64 of a text with a secret in it, or of user:password.
func encodesSecret(text string, m match) bool {
	s := text[m.from:m.to]
	if len(s) < 12 || len(s)%4 != 0 || !consistsOf(s, isBase64) {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(s)
	plain := string(decoded)
	if err != nil || !consistsOf(plain, func(c byte) bool { return isBlank(c) || (' ' < c && c < 0x7f) }) {
		return false
	}
	if len(findInURLs(plain)) > 0 || len(findTokens(plain)) > 0 || len(findLabelled(plain)) > 0 {
		return true
	}
	// Ids and cursors are encoded pairs too.
	_, password, _ := strings.Cut(strings.TrimSpace(plain), ":")
	lineStart, _ := lineAround(text, m.from)
	return isFed(password) && mentions(text[max(lineStart, m.from-accessReach):m.from], "auth basic credential credentials")
}

func standsForAccess(text string, m match) bool {
	s := text[m.from:m.to]
	if len(s) < 8 || !contains(s, isLetter) || (!contains(s, isDigit) && !isJumbled(s)) || isVersion(s) {
		return false
	}
	lineStart, _ := lineAround(text, m.from)
	line := text[lineStart:m.from]
	before := text[max(m.from-accessReach, 0):m.from]
	endsLine := oneOf(byteAt(text, m.to), "\x00\r\n")
	isMixed := contains(s, isUpper) && contains(s, isLower)
	isChosen := isMixed && isAlnum(s[0]) && !strings.ContainsAny(s, ".%?") && isChosenPassword(s, false)
	// A record such as user:password ends in it, and needs no sign.
	endsRecord := endsLine && byteAt(text, m.from-1) == ':' && isAlnum(byteAt(text, m.from-2))
	isChosen = isChosen || (endsRecord && consistsOf(s, isAlnum) && isChosenPassword(s, true))
	isEncodedKey := len(s) >= 16 && consistsOf(s, isBase64) && !isID(s) && hasGeneratedRun(s)
	isLaterArgument := hasAnySuffix(line, `", "`, `', '`, `","`, `','`, `" "`) && oneOf(byteAt(text, m.to), `"'`)
	switch {
	case isLaterArgument && mentions(line, loginCalls) && !hasAnyPrefix(text[m.to+1:], ":"):
		isPlain := consistsOf(s, func(c byte) bool { return isWord(c) || oneOf(c, "!@#$%^&*") })
		return isPlain && (!isID(s) || strings.Contains(line, "auth=")) && !isResourceName(s) && !isPlaceholder(s)
	case isChosen:
		if !mentions(before, accessWords) && !mentions(line, "user admin root") {
			return false
		}
	case isEncodedKey && (endsLine || strings.HasSuffix(s, "=")):
		if !mentions(before, accessWords) || (!strings.HasSuffix(s, "=") && hasAnySuffix(strings.TrimSpace(line), "=", `":`)) {
			return false
		}
	case len(s) == 32 && consistsOf(s, isHex) && endsLine && strings.TrimSpace(line) == "":
		if !mentions(before, accessWords) {
			return false
		}
	default:
		return false
	}
	return !isPlaceholder(s) && !isLocation(s) && !followsAttribute(line) && !mentions(line, "public pub fingerprint integrity checksum")
}

// Words that put a value in the context of access, and the calls that take a user's name and then a password.
const (
	accessWords = "password passwd pgpass passwort secret credential credentials login auth authentication key token encrypt encryption"
	loginCalls  = "login connect connection auth authenticate credential credentials mysqli pdo bind"
)

// mentions reports whether a text has one of some words, alone or as a part of an identifier.
func mentions(text, list string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool {
		return strutil.HasWord(list, word) || (strings.HasSuffix(word, "auth") && strutil.HasWord(list, "auth"))
	})
}

// followsAttribute reports whether the end of a line names something other than a secret, as "request id: " does.
func followsAttribute(line string) bool {
	before := words(line)
	return len(before) > 0 && strutil.HasWord(attributes, before[len(before)-1])
}
