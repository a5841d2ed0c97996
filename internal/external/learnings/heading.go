package learnings

import (
	"strings"
	"time"

	"hone/internal/text/textfile"
)

// heading is a heading line, or whatever else opens an entry, taken apart.
type heading struct {
	level       int
	text        string // as written, without the # marks
	id          string
	datedID     bool // id has the form ERR-20260203-001
	placeholder bool // a template's stand-in for an id or a date
	at          time.Time
	dateLeads   bool
	title       string // what is left without id and date
}

// marked reports whether the heading announces an entry by an id or a date.
func (h heading) marked() bool {
	return h.id != "" || h.placeholder || !h.at.IsZero()
}

const datedIDExpression = `[A-Z]{1,12}[-_](\d{8}|\d{4}-\d\d-\d\d)(?:[-_][A-Za-z0-9]+(?:-\d+\b)*)`

var (
	leadingDatedID = pattern(`^(?:[\[【(]\s*(` + datedIDExpression + `?(?:[-_.]\w+)*)\s*[\]】)]|(` + datedIDExpression + `))`)
	anyID          = pattern(`\b(?:` + datedIDExpression + `|(?:LRN|ERR|FEAT)-\d+)`)
	// A bare short id needs a separator after it, or "S3 upload" and "TS2345 again" would be ids.
	leadingShortID = pattern(`^(?:[\[【]([A-Z]{1,8}[-_]?\d{1,6})[\]】]|((?:LRN|LEARN|ERR|FEAT|BUG|FR)-?\d{1,6})\b|` +
		`([A-Z]{1,3}-?\d{2,3})(?:$|\s*[:：—–|]|\s+-\s))`)
	placeholderID = pattern(`(?i)^[\[【<{(]*(?:(?:[a-z]+[-_])?(?:YYYY|XXXX)|[a-z]+-(?:XXX|NNN)\b|` +
		`(?:[a-z]+-)?[<{]?(?:date|id|timestamp|日期|时间)[\]】>}])`)
)

func parseHeading(text string) (heading, bool) {
	const deepest = 6
	const codeIndent = 4
	marks := strings.TrimLeft(text, " ")
	rest := strings.TrimLeft(marks, "#")
	level := len(marks) - len(rest)
	if level == 0 || level > deepest || len(text)-len(marks) >= codeIndent {
		return heading{}, false
	}
	title := strings.TrimSpace(rest)
	// "#42" and "#tag" are text, but "##[ERR-…]" only lacks its space.
	if title == "" || (title == rest && level == 1) {
		return heading{}, false
	}
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
		title = strings.TrimSpace(open)
	}
	h := parseTitle(title)
	h.level = level
	return h, h.text != rest || h.marked()
}

func parseTitle(text string) heading {
	h := heading{text: text}
	rest := trimEmoji(strings.NewReplacer("**", "", `\[`, "[", `\]`, "]").Replace(text))
	if m := leadingDatedID().FindStringSubmatch(rest); m != nil {
		h.id = m[1] + m[3]
		h.datedID = true
		h.at, _ = textfile.ParseTime(m[2] + m[4])
		rest = rest[len(m[0]):]
	} else if placeholderID().MatchString(rest) {
		h.placeholder = true
		return h
	} else if m := leadingShortID().FindStringSubmatch(rest); m != nil {
		h.id = m[1] + m[2] + m[3]
		rest = rest[len(m[0]):]
	}
	h.title = trimSeparators(rest)
	h.cutDate()
	return h
}

// cutDate moves a date out of the title, if it leads, trails or is bracketed.
// One inside a phrase or a name, like api-2024-06-01, is part of the title.
func (h *heading) cutDate() {
	at, start, end := findDate(h.title)
	if at.IsZero() {
		return
	}
	before := h.title[:start]
	after := h.title[end:]
	inName := strings.TrimRight(before, "-/=@`") != before && !strings.HasSuffix(before, " -")
	if inName || strings.HasPrefix(after, ".md") {
		return
	}
	open := strings.TrimRight(before, "[(（【")
	closed := strings.TrimLeft(after, "])）】")
	bracketed := open != before && closed != after
	if bracketed {
		before = open
		after = closed
	}
	leads := normalise(before) == ""
	setApart := strings.TrimRight(before, separators) != strings.TrimSpace(before) || open != h.title[:start]
	if !leads && !setApart && normalise(after) != "" {
		return
	}
	// A date at the end of a title may be what the entry is about, so the date in the id is kept.
	if h.datedID && !leads {
		return
	}
	h.at = at
	h.dateLeads = leads
	if leads || bracketed || (normalise(after) == "" && open == before) {
		h.title = trimEmoji(trimSeparators(trimSeparators(before) + " " + trimSeparators(after)))
	}
}
