package search

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// period is a stretch of days that a text names.
type period struct {
	start, end time.Time
	isDay      bool
	// isRelative means that it was named by how long ago it was.
	isRelative bool
}

var dateForms = sync.OnceValue(func() []*regexp.Regexp {
	const (
		year  = `(?P<y>(?:19|20)\d\d)`
		day   = `(?P<d>\d\d?)(?:st|nd|rd|th)?`
		month = `(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|` +
			`aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
		before = `(?:^|\D)`
		after  = `(?:\D|$)`
	)
	var forms []*regexp.Regexp
	for _, form := range []string{
		before + year + `[-/_年](?P<m>\d\d?)[-/_月](?P<d>\d\d?)` + after,
		before + year + `(?P<m>\d\d)(?P<d>\d\d)` + after,
		before + day + `[ -](?:of )?` + month + `[ ,-]+` + year + after,
		`\b` + month + `[ -]` + day + `[ ,-]+` + year + after,
		`\b` + month + `[ ,-]+(?:of )?` + year + after,
		before + year + `[-年](?P<m>\d\d?)` + after,
	} {
		forms = append(forms, regexp.MustCompile(form))
	}
	return forms
})

// periodIn finds a date anywhere in a text. It does not read 2026.4.10, which is more often a version.
func periodIn(text string) (period, bool) {
	if !strings.Contains(text, "19") && !strings.Contains(text, "20") {
		return period{}, false
	}
	text = strings.ToLower(text)
	for _, form := range dateForms() {
		match := form.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		year, _ := strconv.Atoi(match[form.SubexpIndex("y")])
		month := monthNumber(match[form.SubexpIndex("m")])
		day := 1
		isDay := form.SubexpIndex("d") > 0
		if isDay {
			day, _ = strconv.Atoi(match[form.SubexpIndex("d")])
		}
		start := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
		switch {
		case start.Month() != month:
			continue // There is no such date.
		case isDay:
			return period{start: start, end: start.AddDate(0, 0, 1), isDay: true}, true
		default:
			return period{start: start, end: start.AddDate(0, 1, 0)}, true
		}
	}
	return period{}, false
}

func monthNumber(written string) time.Month {
	if number, err := strconv.Atoi(written); err == nil {
		return time.Month(number)
	}
	named, _ := time.Parse("Jan", written[:3]) // The forms admit only real names.
	return named.Month()
}

// dateOf is the date in a file's name, or else in its first line or front matter. It is zero if there is none.
func dateOf(name string, lines []string) time.Time {
	const topLines, longestLine = 8, 200
	if p, found := periodIn(name); found {
		return p.start
	}
	for i, line := range lines[:min(len(lines), topLines)] {
		isDateField := strings.HasPrefix(strings.ToLower(strings.TrimLeft(line, "#*- ")), "date")
		if (i == 0 || isDateField) && len(line) <= longestLine {
			if p, found := periodIn(line); found {
				return p.start
			}
		}
	}
	return time.Time{}
}
