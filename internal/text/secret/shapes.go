package secret

import (
	"slices"
	"strings"
)

// hasGeneratedRun reports whether s has a run of letters and digits that changes between them, or between cases, too often for a name.
func hasGeneratedRun(s string) bool {
	for from := 0; from < len(s); from++ {
		run := s[from:skip(s, from, isAlnum)]
		from += len(run)
		switches := 0
		for i := 1; i < len(run); i++ {
			if (isDigit(run[i-1]) && isLetter(run[i])) || (isLower(run[i-1]) && isUpper(run[i])) {
				switches++
			}
		}
		if len(run) >= 8 && switches >= 3 && !isWords(run) {
			return true
		}
	}
	return false
}

// isChosenPassword recognises what people make up to satisfy a password policy: letters, digits and a sign.
// With lenient, a capital will do for the sign.
func isChosenPassword(s string, lenient bool) bool {
	if !contains(s, isLetter) || !contains(s, isDigit) || strings.ContainsAny(s, "/:=()[]") || strings.Count(s, ".") > 1 {
		return false
	}
	if name, number, _ := strings.Cut(s, "#"); consistsOf(name, isLetter) && consistsOf(number, isDigit) && len(number) <= 3 {
		return false // a reference, such as Issue#12
	}
	hasBothCases := contains(s, isUpper) && contains(s, isLower)
	return strings.ContainsAny(s[1:], "!#$%^&*") || (hasBothCases && (lenient || strings.Contains(s, "@")))
}

// isID reports whether s could be a hash or a UUID.
func isID(s string) bool { return consistsOf(s, func(c byte) bool { return isHex(c) || c == '-' }) }

func isUUID(s string) bool { return len(s) == 36 && isID(s) && strings.Count(s, "-") == 4 }

// isVersion recognises the likes of 1.7.1, ^2.0.0-rc.1 and v3.2.
func isVersion(s string) bool {
	s = strings.TrimLeft(s, "^~>=<v")
	end := skip(s, 0, func(c byte) bool { return isDigit(c) || c == '.' })
	return end >= 3 && isDigit(s[0]) && strings.Contains(s[:end], ".") && (end == len(s) || oneOf(s[end], "-+x"))
}

// isLocation recognises an address, or a path or file name that has a word in it.
func isLocation(s string) bool {
	isPlainWord := func(part string) bool { return len(part) >= 3 && consistsOf(part, isLower) }
	if dot := strings.LastIndexByte(s, '.'); dot > 0 && len(s)-dot <= 5 && len(s)-dot > 2 && consistsOf(s[dot+1:], isLower) {
		return true
	}
	parts := strings.Split(s, "/")
	return strings.Contains(s, "://") || hasAnyPrefix(s, "sha256:", "sha512-", "SHA256:") || (len(parts) > 1 && slices.ContainsFunc(parts, isPlainWord))
}

// isResourceName recognises what a secret is called where it is kept: db-url, prod/db, id=npmrc,src=.npmrc.
func isResourceName(s string) bool {
	return !contains(s, isUpper) && strings.ContainsAny(s, "-/=") && !strings.ContainsAny(s, "!@#$%^&*") && isWords(s)
}

// isScrambled recognises what a password generator makes: both cases, digits and signs, in no order.
func isScrambled(s string) bool {
	if len(s) > 32 || !contains(s, isUpper) || !contains(s, isLower) || !contains(s, isDigit) || strings.Contains(s, "${") {
		return false
	}
	if strings.ContainsAny(s, "!#$%^&*+") && !strings.ContainsAny(s, "=.") {
		return true
	}
	// Code has the other signs too, but between words.
	hasWord := slices.ContainsFunc(words(s), func(part string) bool { return len(part) >= 4 && consistsOf(part, isLetter) })
	return len(s) >= 10 && strings.ContainsAny(s, "!#$%^&*+;<>?~(") && !hasWord && !isWords(s)
}

// isCacheKey recognises a name that has a word beside its hash, such as linux-node-3fa9c01b or uploads/3fa9c01b.png.
func isCacheKey(s string) bool {
	parts := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("-_/.", r) })
	isPlainWord := func(part string) bool { return len(part) >= 3 && consistsOf(part[1:], isLower) && isLetter(part[0]) }
	return len(parts) >= 3 && slices.ContainsFunc(parts, isPlainWord) && (isLocation(s) || isID(parts[len(parts)-1]))
}

// isJumbled recognises random letters of both cases: they have more capitals and fewer vowels than a camelCase name.
func isJumbled(s string) bool {
	if len(s) < 12 || !consistsOf(s, isBase64) {
		return false
	}
	var capitals, vowels, humps int
	for i := range len(s) {
		if oneOf(s[i], "aeiouAEIOU") {
			vowels++
		}
		if isUpper(s[i]) {
			capitals++
		}
		if isUpper(s[i]) && isLower(byteAt(s, i-1)) {
			humps++
		}
	}
	return humps >= 3 && 3*capitals >= len(s) && 10*vowels < 3*len(s)
}
