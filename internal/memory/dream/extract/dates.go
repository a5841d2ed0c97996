package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	daysInWeek   = 7
	weekdayNames = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
)

// englishDate also matches the word before a date and an "'s" after it, which change what it means.
var englishDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:(the|of|from|by|until|till|since|before|after|for|on|starting|than) )?` +
		`(today|tonight|tomorrow|yesterday|last night|this (?:morning|afternoon|evening)|` +
		`(?:this|next|last) (?:weekend|week|month|year|` + weekdayNames + `)|` +
		`(?:\d{1,3}|a|one|two|three) (?:day|week)s? ago|in (?:\d{1,3}|a|one|two|three) (?:day|week)s?)\b(['’]s)?`)
})

var chineseDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(今天|今日|今晚|明天|明日|昨天|昨日|昨晚|后天|[本这下上]周[一二三四五六日]?|[本这下上]个月|本月|今年|明年|去年)(的)?`)
})

// WithRealDates turns the relative dates of a text into real ones, counting from the day on which it was written.
// Where the words could mean two days, or any day, they stay and that day is added.
func WithRealDates(text string, day time.Time) string {
	unsure := false
	text = outsideCode(text, func(prose string) string {
		prose = englishDate().ReplaceAllStringFunc(prose, func(match string) string {
			parts := englishDate().FindStringSubmatch(match)
			before, phrase, possessive := parts[1], parts[2], parts[3]
			if strings.EqualFold(before, "the") {
				return match // "The next week" counts from something else.
			}
			preposition, date := englishDay(strings.ToLower(phrase), day)
			if date == "" || possessive != "" {
				unsure = true
				return match
			}
			if before == "" && phrase[0] < 'a' {
				preposition = strings.ToUpper(preposition[:1]) + preposition[1:]
			}
			return cmp.Or(before, preposition) + " " + date
		})
		// Chinese has no spaces to show where a word ends, so the words stay.
		return chineseDate().ReplaceAllStringFunc(prose, func(match string) string {
			phrase, attribute := strings.CutSuffix(match, "的")
			if attribute {
				unsure = true
				return match
			}
			return phrase + "（" + chineseDay(phrase, day) + "）"
		})
	})
	if !unsure {
		return text
	}
	if strings.ContainsFunc(text, isWide) {
		return strings.TrimRight(text, "。") + "（记于 " + day.Format(time.DateOnly) + "）。"
	}
	return strings.TrimRight(text, ".") + " (noted on " + day.Format("Monday "+time.DateOnly) + ")."
}

func daysFrom(day time.Time, days int) string { return day.AddDate(0, 0, days).Format(time.DateOnly) }

func monthsFrom(day time.Time, months int) time.Time {
	return time.Date(day.Year(), day.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC)
}

// sinceMonday counts the days since the week began.
func sinceMonday(day time.Time) int { return (int(day.Weekday()) + daysInWeek - 1) % daysInWeek }

// englishDay returns the date that a phrase means, or "" if that is not certain, and the preposition that it takes.
func englishDay(phrase string, day time.Time) (preposition, date string) {
	switch phrase {
	case "today", "tonight", "this morning", "this afternoon", "this evening":
		return "on", daysFrom(day, 0)
	case "tomorrow":
		return "on", daysFrom(day, 1)
	case "yesterday", "last night":
		return "on", daysFrom(day, -1)
	}
	words := strings.Fields(phrase)
	if words[0] == "in" {
		return "", "" // "Tokens expire in 30 days" is as often a length of time.
	}
	if strings.HasSuffix(phrase, " ago") {
		count, err := strconv.Atoi(words[0])
		if err != nil {
			count = max(slices.Index([]string{"a", "one", "two", "three"}, words[0]), 1)
		}
		if strings.HasPrefix(words[1], "week") {
			count *= daysInWeek
		}
		return "on", daysFrom(day, -count)
	}
	step := slices.Index([]string{"last", "this", "next"}, words[0]) - 1
	monday := step*daysInWeek - sinceMonday(day)
	switch words[1] {
	case "week":
		return "in", "the week of " + daysFrom(day, monday)
	case "weekend":
		return "", ""
	case "month":
		return "in", monthsFrom(day, step).Format("January 2006")
	case "year":
		return "in", strconv.Itoa(day.Year() + step)
	}
	weekday := slices.Index(strings.Split(weekdayNames, "|"), words[1])
	// On a Wednesday, people disagree about "next Friday", "last Monday" and "this Monday".
	ahead := weekday - sinceMonday(day)
	if ahead*step > 0 || (step == 0 && ahead < 0) {
		return "", ""
	}
	return "on", daysFrom(day, monday+weekday)
}

func chineseDay(phrase string, day time.Time) string {
	characters := []rune(phrase)
	step := map[rune]int{'明': 1, '下': 1, '后': 2, '昨': -1, '上': -1, '去': -1}[characters[0]]
	switch {
	case strings.HasSuffix(phrase, "年"):
		return strconv.Itoa(day.Year() + step)
	case strings.HasSuffix(phrase, "月"):
		return monthsFrom(day, step).Format("2006-01")
	case characters[1] != '周':
		return daysFrom(day, step)
	}
	monday := step*daysInWeek - sinceMonday(day)
	if weekday := slices.Index([]rune("一二三四五六日"), lastRune(phrase)); weekday >= 0 {
		return daysFrom(day, monday+weekday)
	}
	return daysFrom(day, monday) + " 起的一周"
}
