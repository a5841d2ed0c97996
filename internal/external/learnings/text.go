package learnings

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"hone/internal/text/textfile"
)

// separators stand between the parts of a heading or of a value.
const separators = " \t\u3000-–—―:：|｜·•,，;；"

// pattern compiles on first use, since most runs of the program read no log.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// normalise keeps only letters and digits, in lower case, so that spellings of one label compare equal.
func normalise(s string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// trimEmoji drops leading emoji and spaces.
func trimEmoji(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || (r > unicode.MaxLatin1 && unicode.In(r, unicode.So, unicode.Sk, unicode.Mn, unicode.Cf))
	})
}

// trimSeparators drops separators from both ends but keeps the dashes of a leading flag.
func trimSeparators(s string) string {
	words := strings.TrimLeft(s, separators)
	lead := s[:len(s)-len(words)]
	if strings.HasSuffix(lead, " --") || lead == "--" {
		words = "--" + words
	}
	return strings.TrimRight(words, separators)
}

func firstLine(s string) string {
	first, _, _ := strings.Cut(s, "\n")
	return strings.TrimSpace(first)
}

// plain drops the emphasis and code marks around a short value.
func plain(s string) string {
	return strings.Trim(s, "*` \t")
}

// cutKeyword finds the longest of the words that s opens with, however it is
// spaced or capitalised, and returns its meaning and what follows it.
func cutKeyword[T any](s string, words map[string]T) (meaning T, rest string, ok bool) {
	const longest = 48
	s = strings.TrimLeftFunc(s, func(r rune) bool { return !isWordRune(r) })
	for end, r := range s[:min(len(s), longest)] + " " {
		// Chinese has no spaces, so a word may end at any character.
		if end == 0 || (isWordRune(r) && !unicode.Is(unicode.Han, r)) {
			continue
		}
		if found, known := words[normalise(s[:end])]; known && (!ok || isWordRune(lastRune(s[:end]))) {
			meaning = found
			rest = s[end:]
			ok = true
		}
	}
	return meaning, rest, ok
}

func lastRune(s string) rune {
	runes := []rune(s)
	return runes[len(runes)-1]
}

// vocabulary turns lists of words, each parted by commas, into a table for look-ups by squashed word.
func vocabulary[T comparable](lists map[T]string) map[string]T {
	table := map[string]T{}
	for meaning, list := range lists {
		for word := range strings.SplitSeq(list, ",") {
			table[normalise(word)] = meaning
		}
	}
	return table
}

// isBlankValue recognises the ways of writing that a field has nothing to say.
func isBlankValue(s string) bool {
	switch normalise(s) {
	case "", "na", "none", "noneyet", "null", "tbd", "todo", "unknown", "无", "暂无", "未知", "待定", "待补充":
		return true
	}
	return false
}

func unlessBlank(s string) string {
	if isBlankValue(s) {
		return ""
	}
	return s
}

// splitList parts a value at commas, semicolons and line ends that are outside brackets.
func splitList(s string) []string {
	depth := 0
	items := strings.FieldsFunc(s, func(r rune) bool {
		switch r {
		case '(', '（', '{':
			depth++
		case ')', '）', '}':
			depth = max(depth-1, 0)
		case '\n':
			depth = 0
		}
		return depth == 0 && strings.ContainsRune(",，、;；\n", r)
	})
	for i, item := range items {
		item, _ = cutBullet(strings.TrimSpace(item))
		items[i] = strings.TrimSpace(strings.ReplaceAll(item, "`", ""))
	}
	return slices.DeleteFunc(items, isBlankValue)
}

var datePattern = pattern(`(?i)(?:\b(?:19|20)\d\d(?:[-/]\d\d?[-/]\d\d?|\.\d\d\.\d\d| ?年 ?\d\d? ?月 ?\d\d? ?日?|[01]\d[0-3]\d)` +
	`|\b(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?: \d\d?(?:st|nd|rd|th)?)?,? 20\d\d|` +
	`\b\d\d?[-/.]\d\d?[-/.]20\d\d)` +
	`((?:T|,? )?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b)?)?` +
	`(Z\b| ?(?:UTC|GMT) ?[-+]\d\d?(?::?\d\d)?| ?[-+]\d\d:?\d\d\b| (?-i:UTC|GMT|[A-Z]{1,2}[SD]T|[CE]ET|HKT|SGT)\b)?`)

// findDate returns the first date in s with its time of day, and where it stands.
func findDate(s string) (at time.Time, start, end int) {
	m := datePattern().FindStringSubmatchIndex(s)
	if m == nil {
		return time.Time{}, 0, 0
	}
	clock := m[2]
	zone := m[4]
	if clock < 0 && zone >= 0 {
		m[1] = zone
	}
	// A zone or a time that cannot be read still leaves the day.
	for _, cut := range []int{m[1], zone, clock} {
		if cut < 0 {
			continue
		}
		if at, ok := textfile.ParseTime(s[m[0]:cut]); ok {
			return at, m[0], m[1]
		}
	}
	return time.Time{}, 0, 0
}

// dateIn reads a value that is a date or mentions one. It is zero otherwise.
func dateIn(s string) time.Time {
	if at, ok := textfile.ParseTime(plain(s)); ok {
		return at
	}
	at, _, _ := findDate(s)
	return at
}
