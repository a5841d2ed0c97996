package secret

import (
	"strings"

	"hone/internal/text/strutil"
)

// digitsAndSigns are what people mix with letters to make a password.
const digitsAndSigns = "0123456789!@#$%^&*"

// accepts decides whether the value is a secret. The weaker the label and the
// link, the more the value must look like one.
func (l label) accepts(v value, how link, after string) bool {
	s := v.text
	// This is the usual case, a sentence that mentions a secret, so it is ruled out first.
	if how == beside && consistsOf(s, isLower) && len(s) < 16 {
		return false
	}
	// A generated value may start with a bracket, as a placeholder does.
	if l.certainty == certain && v.quote != "" && len(s) >= 32 && oneOf(s[0], "([") && consistsOf(s, isBare) && strings.ContainsAny(s, "!@#^&*") {
		return true
	}
	if isPlaceholder(s) || isProse(s) || isVersion(s) || strings.HasPrefix(after, "…") || (strings.HasPrefix(after, "...") && len(s) < 20) {
		return false
	}
	shellVariable := how == assigned && !contains(l.name, isLower)
	literal := (v.quote != "" && v.quote != "`" && v.quote != "**") || shellVariable
	isQuotedPassword := literal && l.certainty == certain && !l.suffixed && contains(s, isDigit) && strings.ContainsAny(s, "!#$%^&*")
	if isQuotedPassword && consistsOf(s, isBare) && how != beside {
		return true
	}
	// A shell has no expressions such as cfg.password.
	inShell := shellVariable || (strings.HasPrefix(l.name, "--") && how != beside && !mayBeLabel(s))
	if isCode(s) && (v.quote == "" || !literal) && (!inShell || oneOf(s[len(s)-1], "()[]")) {
		return false
	}
	mixed := consistsOf(s, isBare) && contains(s, isLetter) && strings.ContainsAny(s, digitsAndSigns)
	switch {
	case l.suffixed:
		return how != beside && l.acceptsApart(s)
	case strings.EqualFold(strings.TrimLeft(l.name, "-"), "secret") && isResourceName(s):
		return false
	case l.certainty == possible:
		// Hashes and UUIDs are the usual keys of caches and tables.
		isLinked := how != beside || strings.EqualFold(l.name, "bearer")
		isWhole := hasGeneratedRun(s) && consistsOf(s, isBase64) && !isLocation(s)
		return isLinked && len(s) >= 16 && (isWhole || isGenerated(s)) && (!isID(s) || l.kind != "api-key") && !isCacheKey(s)
	case how == beside:
		isPassword := l.certainty == certain && l.kind == "password" && len(s) >= 6 && mixed && !strings.ContainsAny(s, "/=:-")
		isToken := len(s) >= 20 && isGenerated(s) && (l.certainty == certain || !consistsOf(s, isHex))
		isAbbreviated := l.kind == "password" && (l.name == "PASS" || strings.Contains(l.name, "_")) && len(s) >= 8 && mixed && consistsOf(s, isAlnum)
		return isPassword || isAbbreviated || isToken || (l.certainty == certain && !isID(s) && l.acceptsApart(s))
	case l.certainty == likely:
		isChosen := consistsOf(s, isAlnum) || isChosenPassword(s, true) || (len(s) >= 10 && consistsOf(s, isDotted) && endsInNumber(s))
		isPassword := l.kind == "password" && len(s) >= 6 && mixed && isChosen && isLetter(s[0])
		return isPassword || (len(s) >= 8 && isRandom(s)) || l.acceptsApart(s)
	case len(s) < 4, strings.EqualFold(s, l.name):
		return false
	case consistsOf(s, isDigit):
		return l.kind == "password" || len(s) >= 8
	case mixed, isRandom(s):
		return true
	case literal:
		// A quoted sentence is a message about the secret, unless it is a passphrase.
		spaced := !consistsOf(s, isBare)
		return !spaced || (l.kind == "password" && !readsAsSentence(s))
	case !consistsOf(s, isBare), namesACredential(s), isLabelName(s) && how != flagged:
		return false
	case how == assigned:
		return true
	case how == flagged:
		return !isParticiple(s) && (contains(s, isLower) || len(s) > 8)
	}
	return !isParticiple(s) && (v.quote != "" || endsStatement(after))
}

// acceptsApart judges a value whose label is only near it, so that its own look has to carry most of the case.
func (l label) acceptsApart(s string) bool {
	if len(s) < 8 || !consistsOf(s, isBare) || isPlaceholder(s) || isLocation(s) {
		return false
	}
	if l.kind == "password" && isScrambled(s) {
		return true
	}
	if isCode(s) {
		return false
	}
	return hasGeneratedRun(s) || isUUID(s) || isChosenPassword(s, l.kind == "password")
}

// acceptsInPlace judges a value that stands where the label's own value belongs, such as in its cell or its field.
// There a password needs no capital or sign.
func (l label) acceptsInPlace(s string) bool {
	if l.acceptsApart(s) {
		return true
	}
	isPassword := l.kind == "password" && l.certainty == certain && !l.suffixed
	isWordsAndNumber := len(s) >= 8 && isLetter(s[0]) && consistsOf(s, isDotted) && endsInNumber(s)
	return isPassword && isWordsAndNumber && !isID(s) && !isPlaceholder(s) && !isProse(s) && !isCode(s)
}

// isCredential judges the word after an Authorization scheme.
func isCredential(s string) bool {
	if isPlaceholder(s) || isCode(s) || isProse(s) {
		return false
	}
	return isRandom(s) || contains(s, isDigit) || (len(s) >= 12 && !consistsOf(s, isLower) && !isLabelName(s))
}

// isGenerated is a stricter isRandom, for a value with only a weak label: one long run, not a slug or a path.
func isGenerated(s string) bool {
	if !isRandom(s) || !consistsOf(s, func(c byte) bool { return isEncoded(c) || oneOf(c, ".%~") }) {
		return false
	}
	switches := 0
	for i := 1; i < len(s); i++ {
		if (isDigit(s[i-1]) && isLetter(s[i])) || (isLower(s[i-1]) && isUpper(s[i])) {
			switches++
		}
	}
	return (switches >= 3 && contains(s, isDigit)) || (len(s) >= 32 && consistsOf(s, isAlnum))
}

// isLabelName recognises a variable passed on, as in token=access_token.
func isLabelName(s string) bool {
	return consistsOf(s, isWord) && len(words(s)) > 1 && classify(s, 0, len(s)).certainty != unrelated
}

func isParticiple(s string) bool {
	return isWords(s) && hasAnySuffix(strings.ToLower(s), "ed", "ing", "ly", "able", "ible", "tion", "ment", "less")
}

func readsAsSentence(s string) bool {
	for _, word := range strings.Fields(strings.ToLower(s)) {
		if namesACredential(word) || strutil.HasWord("is must be not your the a should required enter invalid", word) {
			return true
		}
	}
	return strings.Contains(s, "密码")
}

// endsStatement reports whether the word before s stood alone rather than began a sentence.
func endsStatement(s string) bool {
	s = strings.TrimLeft(s, " \t")
	next := skip(s, 0, isAlnum)
	startsField := next > 0 && (byteAt(s, next) == '=' || (isUpper(s[0]) && byteAt(s, next) == ':'))
	return s == "" || startsField || oneOf(s[0], "\r\n.,;(#|)}\"'`\\") || hasAnyPrefix(s, "，", "。", "；", "（")
}
