package lesson

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/failure"
	"hone/internal/shell"
)

// plain reduces text to lower-case words, each with a space either side.
// Apostrophes vanish, and each Chinese character is a word.
func plain(text string) string {
	var b strings.Builder
	b.WriteByte(' ')
	inWord := false
	for _, c := range strings.ToLower(failure.StripEscapes(text)) {
		letter := unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
		if c == '\'' || c == '’' {
			continue
		}
		if inWord && (!letter || isHan(c)) {
			b.WriteByte(' ')
		}
		if letter {
			b.WriteRune(c)
		}
		if isHan(c) {
			b.WriteByte(' ')
		}
		inWord = letter && !isHan(c)
	}
	if inWord {
		b.WriteByte(' ')
	}
	return b.String()
}

// prose is a text prepared for matching cues: its code spans read as the word
// "codespan", and Chinese is unspaced so that cues can be written naturally.
type prose struct{ spaced, unspaced string }

func proseOf(text string) prose {
	spaced := plain(withoutCode(text, " codespan "))
	return prose{spaced, strings.ReplaceAll(spaced, " ", "")}
}

// cues is a list of words and phrases separated by "|", in the form that plain gives.
type cues string

func (list cues) match(test func(cue string, chinese bool) bool) bool {
	for cue := range strings.SplitSeq(string(list), "|") {
		cue = strings.TrimSpace(cue)
		if test(cue, cue[0] >= utf8.RuneSelf) {
			return true
		}
	}
	return false
}

func (p prose) has(list cues) bool {
	return list.match(func(cue string, chinese bool) bool {
		if chinese {
			return strings.Contains(p.unspaced, cue)
		}
		return strings.Contains(p.spaced, " "+cue+" ")
	})
}

func (p prose) starts(list cues) bool {
	return list.match(func(cue string, chinese bool) bool {
		if chinese {
			return strings.HasPrefix(p.unspaced, cue)
		}
		return strings.HasPrefix(p.spaced, " "+cue+" ")
	})
}

func (p prose) ends(list cues) bool {
	return list.match(func(cue string, chinese bool) bool {
		if chinese {
			return strings.HasSuffix(p.unspaced, cue)
		}
		return strings.HasSuffix(p.spaced, " "+cue+" ")
	})
}

// length counts words, with two Chinese characters to a word.
func (p prose) length() int {
	halves := 0
	for word := range strings.FieldsSeq(p.spaced) {
		halves += 2
		if strings.ContainsFunc(word, isHan) {
			halves--
		}
	}
	return (halves + 1) / 2
}

func withoutCode(text, replacement string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = replacement
	}
	return strings.Join(parts, "")
}

func isHan(c rune) bool { return c >= 0x2E80 && unicode.Is(unicode.Han, c) }

func isChinese(text string) bool { return strings.ContainsFunc(withoutCode(text, ""), isHan) }

// inCode wraps a command in a code span, even one that holds a backtick.
func inCode(command string) string {
	if strings.Contains(command, "`") {
		return "`` " + command + " ``"
	}
	return "`" + command + "`"
}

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
	const longestProgram = 7 // most programs have short names
	if opensSentence(first) || (len(first) > longestProgram && !shell.LooksLikeCommand(first)) {
		c, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToUpper(c)) + text[size:]
	}
	return text
}

func opensSentence(text string) bool {
	p := proseOf(text)
	return p.starts(imperatives) || p.starts(sentenceOpeners) || p.starts(conditions)
}

// continuing lowers the first letter of a sentence that now follows other words.
func continuing(text string) string {
	if len(text) > 1 && text[0] < utf8.RuneSelf && unicode.IsLower(rune(text[1])) && (opensSentence(text) || isPastVerb(firstWord(proseOf(text)))) {
		return strings.ToLower(text[:1]) + text[1:]
	}
	return text
}

// joined puts sentences on one line; Chinese needs no space after its full stop.
func joined(sentences ...string) string {
	return strings.ReplaceAll(strings.Join(sentences, " "), "。 ", "。")
}
