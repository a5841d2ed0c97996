package extract

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"hone/internal/model/lesson"
)

type patterns struct{ stamp, date, link, url, aside, appointment, measure, specific, naming, commit *regexp.Regexp }

var pattern = sync.OnceValue(func() patterns {
	const clock = `\d{1,2}:\d\d(?::\d\d)?(?:\s?[AaPp][Mm]\b)?(?:\s?(?:UTC|GMT|[A-Z][SD]T|CES?T)\b)?`
	return patterns{
		stamp: regexp.MustCompile(`^[\[(（]?(?:\d{4}-\d\d-\d\d[ T]?)?(?:(?:凌晨|早上|上午|中午|下午|晚上)\s?)?~?` + clock +
			`(?:\s?[-–~]\s?` + clock + `)?[\])）]?\s*[-–—:：|]?\s*`),
		date:        regexp.MustCompile(`[(（][^)）]*[)）]|\d{4}-\d\d-\d\d|\d+月\d+日|` + clock + `|^\d+[.、]`),
		link:        regexp.MustCompile(`\[([^\]]+)\]\([^)]+\)`),
		url:         regexp.MustCompile(`https?://\S+`),
		aside:       regexp.MustCompile(`(?:\s\(|（)[^()（）]*[)）]`),
		appointment: regexp.MustCompile(`\b(?:at|to|until) \d{1,2}(?::\d\d|\s?[ap]m\b|\.?$)`),
		// Figures that are true for an hour: 31/31, 8→12, 41%, #204, a commit.
		measure: regexp.MustCompile(`(?:^|[^\d./])\d+/\d+(?:$|[^\d/])|\d\s?(?:→|->)\s?\d|\d\s?%|#\d+|(?:^|[\s(])[+~]\d|` +
			`\bin \d+ (?:days|ms)|\b(?:starts|ends|runs|fires|due) in \d|/tmp/\S*\d{3}|[有到][两三四五几\d]+ ?[封条]|` +
			`\b(?:has|have|shows) \d|还[有剩] ?\d|\b\d+ (?:new|unread|tests?|errors?|lines|files|commits)\b|\d ?(?:行|个测试|个文件)`),
		commit: regexp.MustCompile("^`?[0-9a-f]{7,40}`?:? "),
		// "The boiler is a Vaillant", "Our lawyer is Jo Marsh".
		naming: regexp.MustCompile(`^(?:The|Our|His|Her|Their|\p{Lu}\p{L}+['’]s) ` +
			`(?:\p{Ll}+ ){1,2}is (?:an? \p{Lu}\p{Ll}|\p{Lu}\p{Ll}+\.? \p{Lu}\p{Ll})`),
		specific: regexp.MustCompile("`|\\d|[~\\w]/\\w|\\w[._]\\w|\\s[A-Z#@/]|--\\w|\\p{Han} ?[A-Za-z]|[A-Za-z] ?\\p{Han}"),
	}
})

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isWide(r rune) bool   { return r >= 0x2E80 && (unicode.Is(unicode.Han, r) || unicode.IsPunct(r)) }
func isLetter(r rune) bool { return unicode.IsLetter(r) || r == '`' }

func isDecoration(r rune) bool {
	return unicode.Is(unicode.So, r) || unicode.IsSpace(r) || r == '\ufe0f' || r == '\u200d' || r == '\u20e3'
}

// undecorated takes the emphasis out of a line, and the time and emoji off its front. It returns the emoji too.
func undecorated(line string) (text, emoji string) {
	text = lesson.WithoutEmphasis(line)
	if strings.Contains(text, "](") {
		text = pattern().link.ReplaceAllString(text, "$1")
	}
	for {
		bare := strings.TrimLeftFunc(text, isDecoration)
		emoji += text[:len(text)-len(bare)]
		if bare = bare[len(pattern().stamp.FindString(bare)):]; bare == text {
			return strings.TrimRightFunc(text, isDecoration), emoji
		}
		text = bare
	}
}

// cutLabel splits "Lesson: drain the queue first" at its colon or dash.
func cutLabel(sentence string) (label, rest string) {
	const longest = 5
	at := -1
	width := 0
	for _, mark := range []string{": ", "：", " — ", " – ", " - ", "] ", "】"} {
		if found := strings.Index(sentence, mark); found > 0 && (at < 0 || found < at) {
			at = found
			width = len(mark)
		}
	}
	if at < 0 || strings.Contains(sentence[:at], "`") || lesson.Read(sentence[:at]).Length() > longest {
		return "", sentence
	}
	return sentence[:at], strings.TrimSpace(sentence[at+width:])
}

// wordAfter returns the word that follows the first of some English cues to occur.
func wordAfter(p lesson.Prose, cues string) string {
	for cue := range strings.SplitSeq(cues, "|") {
		if _, rest, found := strings.Cut(p.Spaced(), " "+strings.TrimSpace(cue)+" "); found {
			word, _, _ := strings.Cut(rest, " ")
			return word
		}
	}
	return ""
}

// among reports whether a word is one of the cues in a list.
func among(word, list string) bool {
	for rest := list; word != ""; {
		before, after, found := strings.Cut(rest, word)
		if !found {
			break
		}
		starts := (len(before) == 0 && len(rest) == len(list)) || strings.HasSuffix(before, "|") || strings.HasSuffix(before, "\t")
		if starts && (after == "" || after[0] == '|') {
			return true
		}
		rest = after
	}
	return false
}

func isPast(word string) bool { return lesson.IsPastVerb(word) || among(word, irregularPast) }
