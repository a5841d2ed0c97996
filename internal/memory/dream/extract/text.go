package extract

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"hone/internal/model/lesson"
)

type patterns struct{ stamp, date, link, score, struck, verdict, placeholder, request, specific *regexp.Regexp }

var pattern = sync.OnceValue(func() patterns {
	const clock = `\d{1,2}:\d\d(?::\d\d)?(?:\s?[AaPp][Mm]\b)?(?:\s?(?:UTC|GMT|[A-Z][SD]T|CES?T)\b)?`
	const scoreName = `(?:scores?|recalls|confidence|importance|salience|avg|sources?|src)`
	return patterns{
		stamp: regexp.MustCompile(`^[\[(（]?(?:\d{4}-\d\d-\d\d[ T]?)?(?:(?:凌晨|早上|上午|中午|下午|晚上)\s?)?~?` + clock +
			`(?:\s?[-–~]\s?` + clock + `)?[\])）]?\s*[-–—:：|]?\s*`),
		date: regexp.MustCompile(`[(（][^)）]*[)）]|\d{4}-\d\d-\d\d|\d+月\d+日|` + clock + `|^\d+[.、]`),
		link: regexp.MustCompile(`\[([^\]]+)\]\([^)]+\)`),
		score: regexp.MustCompile(`(?i)\s*\[` + scoreName + `\s?[=:][^\]]*\]|\s*\(` + scoreName + `\s?[=:][^)]*\)|` +
			`(?:[\s|,;—-]+` + scoreName + `=\S+){2,}$|[\s|,;—-]+sources?\s?[=:]\s?memory/\S+$|\s*<!--.*?-->`),
		struck:      regexp.MustCompile(`~~|</?(?:del|s|strike)>`),
		verdict:     regexp.MustCompile(`(?i)[\[(（【—]\s*(?:wrong|incorrect|outdated|obsolete|reverted|rejected|错误|过时)\s*(?:[\])）】:,!]|\.?$)`),
		placeholder: regexp.MustCompile(`\{\{|^[\[<{(（].*[\]>})）]$|[\[<{]\pL+(?: \pL+)+[\]>}]|YYYY|XXX|___|(?:\.\.\.|…)$`),
		request: regexp.MustCompile(`(?i)(?:^(?:please )?remember ?:|(?:^|[.!?,] )(?:please |also |and )*remember this ?:|` +
			`(?:^|[。！，])请?记住(?:这个|这点)?[:：，])\s*(.*[^?？])$`),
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

// outsideCode edits the parts of a line that lie outside its code spans.
func outsideCode(line string, edit func(string) string) string {
	parts := strings.Split(line, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = edit(parts[i])
	}
	return strings.Join(parts, "`")
}

// withoutCode returns the parts of a line that lie outside its code spans, with a letter in the place of each span.
func withoutCode(line string) string {
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "x"
	}
	return strings.Join(parts, "")
}

// WithoutScores drops the scores and source markers that other memory tools append to a line.
func WithoutScores(line string) string {
	return outsideCode(line, func(prose string) string { return pattern().score.ReplaceAllString(prose, "") })
}

// undecorated takes the emphasis and scores out of a line, and the time and emoji off its front. It returns the emoji too.
func undecorated(line string) (text, emoji string) {
	text = WithoutScores(lesson.WithoutEmphasis(line))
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
