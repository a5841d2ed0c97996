package textfile

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/width"
)

const (
	weekdayPattern = `(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|(?:星期|周)[一二三四五六日天])`
	monthPattern   = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
)

type patterns struct {
	yearFirst, compact, yearLast, dayMonth, monthDay, clock, zone *regexp.Regexp
}

var timePatterns = sync.OnceValue(func() (p patterns) {
	p.yearFirst = regexp.MustCompile(`^(\d{4})(?:[-/]|[.年년] ?| 年 ?)(\d\d?)(?:[-/]|[.月월] ?| 月 ?)(\d\d?)(?: ?[日号일])?`)
	p.compact = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:[t _-]?(\d\d)(\d\d)(\d\d)?)?`)
	p.yearLast = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4})`)
	p.dayMonth = regexp.MustCompile(`^(?:` + weekdayPattern + `,? )?(\d\d?)(?:st|nd|rd|th|\.)?[ -]` + monthPattern +
		`,?[ -](\d{4})`)
	p.monthDay = regexp.MustCompile(`^(?:` + weekdayPattern + `,? )?` + monthPattern + ` (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`)
	p.clock = regexp.MustCompile(`^(?: ?\(?` + weekdayPattern +
		`\)?)?(?:(?:t|_|,? (?:at )?|)(\d\d?)[:时時](\d\d)(?:分|:(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\b\.?)?)?`)
	p.zone = regexp.MustCompile(`^(?:utc|gmt)? ?([-+])(\d\d??):?(\d\d)?(?: \(?[a-z/_]+\)?)?$`)
	return p
})

// ParseTime reads a date, with or without a time of day, in the shapes that
// people write. A time with no zone is UTC, and a given offset is kept. A date
// that could be either day first or month first is refused, as is a zone name
// with several meanings.
func ParseTime(s string) (time.Time, bool) {
	const longest = 100
	if len(s) > longest {
		return time.Time{}, false
	}
	// The usual shape needs no patterns, but the time package parses offsets that it cannot write.
	if t, err := time.ParseInLocation(time.RFC3339, s, time.UTC); err == nil {
		if _, err := t.MarshalText(); err == nil {
			return t, true
		}
	}
	day, rest, ok := cutDate(strings.ToLower(strings.Join(strings.Fields(width.Fold.String(s)), " ")))
	if !ok {
		return time.Time{}, false
	}
	clock := timePatterns().clock.FindStringSubmatch(rest)
	hour := number(clock[1])
	minute := number(clock[2])
	second := number(clock[3])
	if half := clock[5]; half != "" {
		if hour < 1 || hour > 12 {
			return time.Time{}, false
		}
		hour %= 12
		if half == "p" {
			hour += 12
		}
	}
	rest = strings.TrimSpace(rest[len(clock[0]):])
	if clock[1] == "" && strings.HasPrefix(rest, "-") {
		return time.Time{}, false // a serial number or a range, not an offset
	}
	zone, ok := parseZone(rest)
	if !ok || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}, false
	}
	t := time.Date(day.year, time.Month(day.month), day.day, hour, minute, second, number((clock[4] + "000000000")[:9]), zone)
	if t.Day() != day.day || int(t.Month()) != day.month {
		return time.Time{}, false
	}
	return t, true
}

type date struct{ year, month, day int }

func cutDate(s string) (d date, rest string, ok bool) {
	p := timePatterns()
	if m := p.yearFirst.FindStringSubmatch(s); m != nil {
		return date{number(m[1]), number(m[2]), number(m[3])}, s[len(m[0]):], true
	}
	if m := p.compact.FindStringSubmatch(s); m != nil {
		rest = s[len(m[0]):]
		if m[4] != "" {
			rest = " " + strings.TrimSuffix(strings.Join(m[4:], ":"), ":") + rest
		}
		return date{number(m[1]), number(m[2]), number(m[3])}, rest, true
	}
	if m := p.yearLast.FindStringSubmatch(s); m != nil {
		day := number(m[1])
		month := number(m[3])
		// Dots are only ever written day first.
		dayFirst := m[2] == "." || day > 12 || day == month
		if !dayFirst {
			day, month = month, day
		}
		return date{number(m[4]), month, day}, s[len(m[0]):], dayFirst || day > 12
	}
	if m := p.dayMonth.FindStringSubmatch(s); m != nil {
		return date{number(m[3]), monthNumber(m[2]), number(m[1])}, s[len(m[0]):], true
	}
	if m := p.monthDay.FindStringSubmatch(s); m != nil {
		return date{number(m[3]), monthNumber(m[1]), number(m[2])}, s[len(m[0]):], true
	}
	return date{}, "", false
}

func parseZone(s string) (*time.Location, bool) {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "(") {
		s = strings.Trim(s, "()")
	}
	offset := 0
	switch s {
	case "", "z", "utc", "gmt":
	case "pst":
		offset = -8 * 60
	case "pdt", "mst":
		offset = -7 * 60
	case "mdt":
		offset = -6 * 60
	case "est", "cdt":
		offset = -5 * 60
	case "edt":
		offset = -4 * 60
	case "cet":
		offset = 60
	case "cest", "eet":
		offset = 2 * 60
	case "eest", "msk":
		offset = 3 * 60
	case "hkt", "sgt", "北京时间", "asia/shanghai":
		offset = 8 * 60
	case "jst", "kst":
		offset = 9 * 60
	default:
		m := timePatterns().zone.FindStringSubmatch(s)
		if m == nil || number(m[2]) > 14 || number(m[3]) > 59 {
			return nil, false
		}
		offset = number(m[2])*60 + number(m[3])
		if m[1] == "-" {
			offset = -offset
		}
	}
	if offset == 0 {
		return time.UTC, true
	}
	return time.FixedZone("", offset*60), true
}

func monthNumber(abbreviation string) int {
	return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", abbreviation)/4 + 1
}

// number reads digits that a pattern has matched. An absent group is 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
