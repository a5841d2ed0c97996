package search

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"hone/internal/text/strutil"
)

// chineseQuestionWords also takes the particles around one. Chinese is matched by pairs of characters, so a word cannot be
// left out after the text is cut.
var chineseQuestionWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[是在有了的]?(?:[为為]?(?:什么|什麼|甚麼|啥)(?:时候|時候)?|怎[么麼][样樣]?|怎[样樣]|如何|` +
		`哪[里裡儿兒个個些种種]?|多少|[谁誰]|是否|是不是|有[没沒]有|[请請][问問]|[吗嗎呢])[的了]?`)
})

// withoutQuestionWords leaves a query as it is if it has nothing else.
func withoutQuestionWords(query string) string {
	rest := chineseQuestionWords().ReplaceAllString(query, " ")
	if strings.Trim(rest, " ?？") == "" {
		return query
	}
	return rest
}

// relativeDate is a way to name a period by how long ago it was.
type relativeDate struct {
	// words may capture a count, which then takes the place of ago.
	words *regexp.Regexp
	unit  unit
	ago   int
	// untilNow makes the period run on to the present.
	untilNow bool
}

type unit int

const (
	days unit = iota
	weeks
	months
)

var relativeDates = sync.OnceValue(func() []relativeDate {
	words := func(spaced, chinese string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:` + spaced + `)\b(?:['’]s)?|(?:` + chinese + `)的?`)
	}
	const count = `(\d{1,3}|an?|one|two|three|four|five|six|seven)`
	const chineseCount = `(\d{1,3}|[一两二三四五六七]) ?`
	return []relativeDate{
		{words(`(?:last|past) `+count+` days`, `(?:最近|过去|近) ?`+chineseCount+`天`), days, 0, true},
		{words(`(?:last|past) `+count+` weeks`, `(?:最近|过去|近) ?`+chineseCount+`周`), weeks, 0, true},
		{words(count+` days? ago`, chineseCount+`天前`), days, 0, false},
		{words(count+` weeks? ago`, chineseCount+`周前`), weeks, 0, false},
		{words(count+` months? ago`, chineseCount+`个月前`), months, 0, false},
		{words(`day before yesterday|avant-hier`, `前天`), days, 2, false},
		{words(`yesterday|last night`, `昨[天日晚]`), days, 1, false},
		{words(`today|this morning|tonight|aujourd['’]hui`, `今[天日早晚]`), days, 0, false},
		{words(`past week|last few days|recently|lately`, `最近|这几天|前几天`), days, 7, true},
		{words(`last week|semaine dernière`, `上个?(?:[周週]|星期|礼拜)`), weeks, 1, false},
		{words(`this week|cette semaine`, `(?:本|这个?)(?:[周週]|星期|礼拜)`), weeks, 0, false},
		{words(`last month|mois dernier`, `上个?月`), months, 1, false},
		{words(`this month|ce mois`, `(?:本|这个)月`), months, 0, false},
	}
})

// relativePeriodIn finds words such as "last week" in a query, and returns the query without them. A week starts on Monday.
func relativePeriodIn(query string, now time.Time) (p period, rest string, found bool) {
	// A log's date has no zone, and is indexed as UTC.
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	for _, form := range relativeDates() {
		match := form.words.FindStringSubmatch(query)
		if match == nil {
			continue
		}
		ago := form.ago
		if len(match) > 1 {
			ago = countOf(cmp.Or(match[1:]...))
		}
		switch form.unit {
		case days:
			p.start = today.AddDate(0, 0, -ago)
			p.end = p.start.AddDate(0, 0, 1)
		case weeks:
			p.start = today.AddDate(0, 0, -7*ago-(int(today.Weekday())+6)%7)
			p.end = p.start.AddDate(0, 0, 7)
		case months:
			p.start = today.AddDate(0, 0, 1-today.Day()).AddDate(0, -ago, 0)
			p.end = p.start.AddDate(0, 1, 0)
		}
		if form.untilNow {
			p.end = today.AddDate(0, 0, 1)
		}
		p.isDay = form.unit == days && !form.untilNow
		p.isRelative = true
		return p, strings.Replace(query, match[0], " ", 1), true
	}
	return period{}, query, false
}

func countOf(written string) int {
	spelled := []string{"a an one 一", "two 两 二", "three 三", "four 四", "five 五", "six 六", "seven 七"}
	for i, words := range spelled {
		if strutil.HasWord(words, strings.ToLower(written)) {
			return i + 1
		}
	}
	count, _ := strconv.Atoi(written) // The forms admit nothing else.
	return count
}
