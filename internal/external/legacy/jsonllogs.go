package legacy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"hone/internal/model/entry"
)

// logs reads one of the JSONL logs of Self-Improving Agent v2. A row with no known type takes that of its file.
func (r Reader) logs(name, text string, c *Contents) {
	// One edition adds a row for each repeat, with a count that sticks at 2. Another keeps one row and a true count.
	type repeats struct{ rows, highestCount, lastEntry int }
	groups := map[string]*repeats{}
	for _, row := range r.rows(scanRows(text, c), c) {
		e, subject, known := logEntry(KindOf(row.text("type"), strings.TrimSuffix(name, "s.jsonl")), row)
		if !known {
			c.fail(row.line, "a row of the unknown type %.40q", row.text("type"))
			continue
		}
		first := row.text("first_seen")
		last := row.text("timestamp")
		e.At = row.parseTime(cmp.Or(first, last))
		if first != "" {
			e.FirstSeen = e.At
			e.LastSeen = row.parseTime(last)
		}
		count := row.count("count")
		before := len(c.Entries)
		row.ignore("usage_count")
		row.add(e, "log", subject, cmp.Or(first, last))
		if len(c.Entries) > before {
			group := cmp.Or(groups[subject], &repeats{})
			groups[subject] = &repeats{group.rows + 1, max(group.highestCount, count), before}
		}
	}
	for _, group := range groups {
		if group.highestCount > group.rows {
			c.Entries[group.lastEntry].Recurrence = group.highestCount - group.rows + 1
		}
	}
}

func logEntry(kind entry.Kind, r *row) (e entry.Entry, subject string, known bool) {
	var parts []string
	switch kind {
	case entry.Error:
		e = Failure(r.text("command"), r.text("error"), r.text("fix"))
		parts = []string{r.text("command"), r.text("error")}
	case entry.Correction:
		e = Correction(kind, r.text("topic"), r.text("wrong"), r.text("correct"))
		parts = []string{r.text("topic"), r.text("wrong")}
	case entry.KnowledgeGap:
		e = Correction(kind, r.text("topic"), r.text("outdated"), r.text("current"))
		parts = []string{r.text("topic"), r.text("outdated")}
	case entry.BestPractice:
		e = Practice(r.text("category"), r.text("practice"), r.text("reason"))
		parts = []string{r.text("practice")}
	default:
		return e, "", false
	}
	e.Context = r.text("context")
	return e, compact(append(parts, string(kind))), true
}

// Failure is the entry for a command that failed.
func Failure(command, message, fix string) entry.Entry {
	e := entry.Entry{Kind: entry.Error, Text: firstLine(message), Command: command, Output: message, Fix: fix, Source: "error"}
	if e.Text == "" && command != "" {
		e.Text = firstLine(command) + " failed"
	}
	return e
}

// Practice is the entry for a better way to do something.
func Practice(category, practice, reason string) entry.Entry {
	return entry.Entry{Kind: entry.BestPractice, Text: practice, Area: category, Cause: reason, Source: "self_discovery"}
}

// Correction is the entry for something wrong or outdated and what is right instead, put as one sentence.
func Correction(kind entry.Kind, topic, wrong, right string) entry.Entry {
	e := entry.Entry{Kind: kind, Title: topic, Source: "user_feedback"}
	chinese := strings.ContainsFunc(topic+right, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	colon := ": "
	use := "use "
	not := ", not "
	avoid := "avoid "
	if chinese {
		colon = "："
		use = "使用"
		not = "，不要用"
		avoid = "不要用"
	}
	right = strings.TrimRight(right, ".。")
	wrong = strings.TrimRight(wrong, ".。")
	switch {
	case right == "" && wrong == "":
		e.Text = topic
		return e
	case right == "":
		e.Text = avoid + wrong
	case !isTerm(right):
		e.Text = right
		e.Fix = right
		if wrong != "" {
			e.Details = "Instead of: " + wrong
		}
	case wrong == "":
		e.Text = use + right
	case !isTerm(wrong):
		e.Text = use + right
		e.Details = "Instead of: " + wrong
	default:
		e.Text = use + right + not + wrong
	}
	if topic != "" {
		e.Text = topic + colon + e.Text
	}
	return e
}

// isTerm tells the name of a thing, which "use" can go before, from a sentence.
func isTerm(text string) bool {
	const mostWords = 4
	const mostHan = 6
	words := strings.Fields(strings.ToLower(text))
	verbs := []string{
		"use", "used", "using", "always", "never", "do", "don't", "prefer", "avoid", "run", "ran", "keep", "ask", "be", "write",
		"reply", "answer", "check",
	}
	if len(words) == 0 || len(words) > mostWords || slices.Contains(verbs, words[0]) || strings.ContainsAny(text, "\n，。；") {
		return false
	}
	han := 0
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			han++
		}
	}
	return han <= mostHan && !strings.ContainsAny(text, "用要先应")
}
