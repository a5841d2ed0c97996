package extract

import (
	"slices"
	"strings"

	"hone/internal/model/lesson"
	"hone/internal/text/strutil"
)

// categoryOf returns what a heading or label announces, or "". "Key decisions" and "Lessons from the outage" announce
// something, and "Rule engine" does not.
func categoryOf(title string) Category {
	const longest = 5 // A longer line is a sentence, which may hold any of these words by chance.
	words := lesson.Read(pattern().date.ReplaceAllString(title, " ")).Spaced()
	if lesson.Read(words).Length() > longest || lesson.Read(words).Has(undecidedTitles) {
		return ""
	}
	heads := []string{words}
	for _, joint := range []string{" and ", " from ", " for ", " made ", " today ", " 与 ", " 和 ", " 总 结 ", " 记 录 "} {
		if head, _, found := strings.Cut(words, joint); found {
			heads = append(heads, head)
		}
	}
	for _, head := range heads {
		switch p := lesson.Read(head); {
		case p.Ends(preferenceTitles):
			return Preference
		case p.Ends(decisionTitles):
			return Decision
		case p.Ends(lessonTitles), p.Spaced() == " learning ", p.Spaced() == " key learning ":
			return Lesson
		case p.Ends(factTitles):
			return Fact
		}
	}
	return ""
}

// context is what the headings, labels and parent items over a passage say of it.
type context struct {
	// category is what the nearest of them announces.
	category Category
	// against rules out everything under them.
	against Reason
	path    string
}

func contextOf(over []string) (c context) {
	const longestRead = 400
	const longestTitle = 8
	titles := make([]string, len(over))
	for i, line := range over {
		line = strutil.ClipBytes(line, longestRead)
		titles[i], _ = undecorated(line)
		words := lesson.Read(titles[i])
		switch {
		case isWithdrawn(line):
			c.against = Withdrawn
		case words.Length() > longestTitle:
		case words.Has(withdrawnTitles) && !words.Has(plainTitles), slices.Contains([]string{" dont ", " do not ", " avoid "}, words.Spaced()):
			c.against = Withdrawn
		case words.Has(borrowedTitles) && c.against == "":
			c.against = Plan
		}
	}
	if len(titles) > 0 {
		c.category = categoryOf(titles[len(titles)-1])
	}
	c.path = strings.Join(titles, " > ")
	return c
}

// isWithdrawn reports whether a line is struck out, or marked as wrong.
func isWithdrawn(line string) bool {
	text, emoji := undecorated(line)
	prose := withoutCode(text)
	label, _ := cutLabel(text)
	labelWords := lesson.Read(label)
	return pattern().struck.MatchString(prose) || pattern().verdict.MatchString(prose) || strings.ContainsAny(emoji, "❌✗✘") ||
		(labelWords.Has(withdrawnTitles) && !labelWords.Has(plainTitles)) || lesson.Read(text).Has(retractionWords)
}

// retracts reports whether a passage takes back the one before it, as "Scratch that" does.
func (p passage) retracts(before passage) bool {
	const longestAside = 6
	words := lesson.Read(p.text)
	isChild := len(p.over) > len(before.over)
	return !p.isHeading && words.Has(retractionWords) && (isChild || words.Length() <= longestAside || words.Starts(retractionWords))
}
