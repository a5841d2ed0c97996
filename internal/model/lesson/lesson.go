// Package lesson turns entries into wordings fit to be a rule.
//
// It selects and trims what a person or an agent wrote, and adds at most the
// context that the words need to stand alone. It would rather offer nothing
// than junk.
package lesson

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/entry"
)

// Lesson is one way to word a rule.
type Lesson struct {
	// Text is one line of whole sentences, with no leading bullet. Markup in it is not escaped.
	Text   string
	Topic  Topic
	Origin entry.Origin
	// Entry is the id of the entry that the wording came from.
	Entry string
	// Quality runs from 0 to 1. Below 0.5 the wording reads as a one-off task or a story.
	Quality float64
}

// repeatGain is the share of the gap to full quality that each further entry with the same wording closes.
const repeatGain = 0.35

// Candidates returns the distinct usable wordings for the entries of one
// pattern, best first, whatever order the entries are in. A wording that more
// entries state comes first, unless it is poor. None means that the pattern
// needs a lesson.
func Candidates(entries []*entry.Entry) []Lesson {
	stated := map[string][]Lesson{}
	for _, e := range generalised(entries) {
		seen := map[string]bool{}
		for _, d := range drafts(e) {
			key := plain(d.text)
			if !seen[key] {
				seen[key] = true
				stated[key] = append(stated[key], Lesson{
					Text:    d.text,
					Topic:   TopicOf(d.text, []*entry.Entry{e}),
					Origin:  originOf(e, d),
					Entry:   e.ID,
					Quality: min(max(d.quality+priorityBonus*float64(e.Priority.Rank()), lowestQuality), highestQuality),
				})
			}
		}
	}
	var lessons []Lesson
	for _, same := range stated {
		lessons = append(lessons, merge(same))
	}
	votes := func(l Lesson) int {
		if same := stated[plain(l.Text)]; same[0].Quality >= leastGeneral {
			return len(same)
		}
		return 0
	}
	slices.SortFunc(lessons, func(a, b Lesson) int { return cmp.Or(cmp.Compare(votes(b), votes(a)), bestFirst(a, b)) })
	return lessons
}

// merge makes one lesson of a wording that several entries state.
func merge(same []Lesson) Lesson {
	slices.SortFunc(same, bestFirst)
	best := same[0]
	// Words that a tool supplied stay suspect however often the agent repeats them, unless the user said them.
	for _, origin := range []entry.Origin{entry.FromUser, entry.FromTool} {
		if i := slices.IndexFunc(same, func(l Lesson) bool { return l.Origin == origin }); i >= 0 {
			best = same[i]
			break
		}
	}
	best.Quality = same[0].Quality
	for range same[1:] {
		best.Quality += (1 - best.Quality) * repeatGain * same[0].Quality
	}
	return best
}

func bestFirst(a, b Lesson) int {
	return cmp.Or(cmp.Compare(b.Quality, a.Quality), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Entry, b.Entry))
}

func isImported(e *entry.Entry) bool {
	return e.Imported != nil || e.Origin == entry.FromImport
}

func originOf(e *entry.Entry, d draft) entry.Origin {
	switch {
	case e.Origin == entry.FromTool || slices.ContainsFunc(d.quoted, func(s string) bool { return copiedFrom(e.Output, s) }):
		return entry.FromTool
	case isImported(e):
		return entry.FromImport
	case e.Origin == "":
		return entry.FromAgent
	default:
		return e.Origin
	}
}

// copiedRun is how many words in a row cannot be shared by chance.
const copiedRun = 7

// copiedFrom reports whether text, or a long stretch of it, is in output.
func copiedFrom(output, text string) bool {
	if output == "" {
		return false
	}
	haystack := plain(output)
	words := strings.Fields(plain(text))
	run := min(len(words), copiedRun)
	for i := 0; run > 0 && i+run <= len(words); i++ {
		if strings.Contains(haystack, " "+strings.Join(words[i:i+run], " ")+" ") {
			return true
		}
	}
	return false
}
