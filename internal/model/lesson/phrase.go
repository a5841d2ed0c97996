package lesson

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

func withoutCode(text, replacement string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = replacement
	}
	return strings.Join(parts, "")
}

func isHan(c rune) bool { return c >= 0x2E80 && unicode.Is(unicode.Han, c) }

func isChinese(text string) bool { return strings.ContainsFunc(withoutCode(text, ""), isHan) }

const terminators = ".!?。！？"

func unterminated(text string) string { return strings.TrimRight(text, terminators+",;:，；：、 ") }

// terminated ends text with the full stop of its language.
func terminated(text string) string {
	if strings.HasSuffix(text, " .") || strings.HasSuffix(text, "/...") { // "git add ." and "./..."
		return text
	}
	if isChinese(text) {
		return unterminated(text) + "。"
	}
	return unterminated(text) + "."
}

// capitalised raises the first letter of an ordinary word. The name of a program keeps its case.
func capitalised(text string) string {
	first, _, _ := strings.Cut(text, " ")
	first = unterminated(first)
	if first == "" || strings.Trim(first, "abcdefghijklmnopqrstuvwxyz'’") != "" {
		return text
	}
	if _, rest, _ := strings.Cut(text, " "); isProgramWith(first, rest) {
		return text
	}
	const longestProgram = 7 // most programs have short names
	if opensSentence(first) || (len(first) > longestProgram && !shell.LooksLikeCommand(first)) {
		c, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToUpper(c)) + text[size:]
	}
	return text
}

// isProgramWith reports whether a word that could open a sentence is a program, going by what follows: "make test", "shellcheck -x".
func isProgramWith(word, rest string) bool {
	next, _, _ := strings.Cut(rest, " ")
	if word == "make" {
		return isFlag(next) || strutil.HasWord("all build check clean deploy install lint release test", unterminated(next))
	}
	return isFlag(next) && !opensSentence(word)
}

func opensSentence(text string) bool {
	p := Read(text)
	return p.Starts(imperatives) || p.Starts(sentenceOpeners) || p.Starts(conditions)
}

// continuing lowers the first letter of a sentence that now follows other words.
func continuing(text string) string {
	if len(text) > 1 && text[0] < utf8.RuneSelf && unicode.IsLower(rune(text[1])) && (opensSentence(text) || IsPastVerb(firstWord(Read(text)))) {
		return strings.ToLower(text[:1]) + text[1:]
	}
	return text
}

// joined puts sentences on one line; Chinese needs no space after its full stop.
func joined(sentences ...string) string {
	return strings.ReplaceAll(strings.Join(sentences, " "), "。 ", "。")
}

// Tidy makes whole sentences of some, on one line.
func Tidy(sentences ...string) string {
	whole := make([]string, len(sentences))
	for i, sentence := range sentences {
		whole[i] = capitalised(sentence)
		if strings.TrimRight(sentence, terminators) == sentence {
			whole[i] = terminated(whole[i])
		}
	}
	return joined(whole...)
}
