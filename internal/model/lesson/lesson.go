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
	Basis   Basis
	// Terms are the commands and flags that a lesson from failures is about. Guidance that gives an order on all of them says it already.
	Terms []string
}

// Basis is what a wording rests on, which decides when hone may propose it unasked. The surest comes last.
type Basis int

// The bases.
const (
	// Doubtful wordings wait for a person or a model: a fix that few occasions share, or a turn that may be about its moment.
	Doubtful Basis = iota
	// TypedOrder is a short order in a user's turn. It has to recur.
	TypedOrder
	// AgreedFix is what worked after most occasions of a failure.
	AgreedFix
	// MachineFact is something that the machine lacks or refuses, met in two conversations.
	MachineFact
	// Stated is what a person or an agent logged as a fix or a lesson. It has to recur.
	Stated
	// Standing is an instruction that the user plainly gave for the future.
	Standing
)

// repeatGain is the share of the gap to full quality that each further entry with the same wording closes.
const repeatGain = 0.35

// Candidates returns the distinct usable wordings for the entries of one pattern, best first,
// whatever order the entries are in. Good wordings go by their basis, and then by how many
// entries state them. None means that the pattern needs a lesson.
func Candidates(entries []*entry.Entry) []Lesson {
	byWording := map[string][]Lesson{}
	for _, e := range entries {
		seen := map[string]bool{}
		for _, d := range drafts(e) {
			if key := wordingKey(d.text); !seen[key] {
				seen[key] = true
				byWording[key] = append(byWording[key], d.lesson(e))
			}
		}
	}
	var lessons []Lesson
	if observed, found := fromFailures(entries); found {
		if _, stated := byWording[wordingKey(observed.Text)]; stated {
			byWording[wordingKey(observed.Text)] = append(byWording[wordingKey(observed.Text)], observed)
		} else {
			lessons = append(lessons, observed)
		}
	}
	votes := map[string]int{}
	for _, same := range byWording {
		merged := merge(same)
		lessons = append(lessons, merged)
		if same[0].Quality >= leastGeneral {
			votes[merged.Text] = len(same)
		}
	}
	rank := func(l Lesson) Basis {
		if l.Basis == Stated && votes[l.Text] == 0 {
			return Doubtful
		}
		return l.Basis
	}
	slices.SortFunc(lessons, func(a, b Lesson) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(votes[b.Text], votes[a.Text]), bestFirst(a, b))
	})
	return lessons
}

// Certain returns the candidates that hone may propose by itself.
func Certain(entries []*entry.Entry) []Lesson {
	return slices.DeleteFunc(Candidates(entries), func(l Lesson) bool { return l.Basis == Doubtful })
}

// wordingKey is equal for wordings that differ only in case and punctuation. Flags keep their case, since -d is not -D.
func wordingKey(text string) string {
	flags := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(text, "`", " ")), func(word string) bool { return !isFlag(word) })
	return plain(text) + unterminated(strings.Join(flags, " "))
}

func (d draft) lesson(e *entry.Entry) Lesson {
	quality := d.quality + priorityBonus*float64(e.Priority.Rank())
	return Lesson{
		Text:    d.text,
		Topic:   TopicOf(d.text, []*entry.Entry{e}),
		Origin:  originOf(e, d),
		Entry:   e.ID,
		Quality: min(max(quality, lowestQuality), highestQuality),
		Basis:   d.basis,
	}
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
	for _, l := range same {
		best.Basis = max(best.Basis, l.Basis)
		if l.Terms != nil {
			best.Terms = l.Terms
		}
	}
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
