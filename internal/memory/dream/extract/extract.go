// Package extract finds the few lines of a daily log that are worth remembering: decisions, lessons, preferences and
// lasting facts that make sense alone. It reads English and Chinese by their wording and their place in the log, and
// would rather miss a good line than offer junk.
package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/model/lesson"
	"hone/internal/text/strutil"
)

// Category is the sort of thing that is worth keeping.
type Category string

// The categories.
const (
	Decision   Category = "decision"
	Lesson     Category = "lesson"
	Preference Category = "preference"
	Fact       Category = "fact"
)

// Categories lists them all.
var Categories = []Category{Decision, Lesson, Preference, Fact}

// Reason is why a passage is not kept.
type Reason string

// The reasons.
const (
	Status       Reason = "status or progress"
	Plan         Reason = "a plan, a guess or a question"
	Code         Reason = "a command, code or output"
	Table        Reason = "a table"
	Chat         Reason = "a chat dump"
	Generated    Reason = "written by hone or by the host's dreaming"
	Reading      Reason = "notes on reading or news"
	Fragment     Reason = "it makes no sense alone"
	TooLong      Reason = "too long for one line of memory"
	Unremarkable Reason = "no decision, lesson, preference or lasting fact"
)

const (
	// Threshold is the least Worth at which a note is kept.
	Threshold = 50
	// MaxLength bounds a kept note, in characters.
	MaxLength = 320
	// usualLength is the length up to which neighbouring sentences are added to a kept note.
	usualLength = 220
)

// Note is what was made of one passage of a log.
type Note struct {
	// First and Last are its lines, from 1.
	First, Last int
	// Text is the part worth keeping, as whole sentences; or else the passage.
	Text string
	// Topic, if set, is the heading without which Text would not say what it is about.
	Topic string
	// Section is the headings over it.
	Section  string
	Category Category
	// Worth runs from 0 to 100.
	Worth int
	// Reason is "" for a note that is kept.
	Reason Reason
}

// Read judges every passage of a log, in order. A paragraph may yield several kept notes.
func Read(log string) []Note { return read(log, false) }

// ReadAll is Read with the headings too, so that every line with anything on it lies in a note.
func ReadAll(log string) []Note { return read(log, true) }

func read(log string, headings bool) (notes []Note) {
	known := sections{}
	for _, p := range outline(log) {
		if p.form != "" {
			notes = append(notes, Note{First: p.first, Last: p.last, Reason: p.form})
			continue
		}
		for _, note := range p.notes(known.of(p.over)) {
			// A heading is rarely meant as a statement, and is no loss if it is not one.
			note.First = p.first
			note.Last = p.last
			if headings || !p.isHeading || note.Reason == "" {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// ReadStatement judges a text that someone logged on purpose, as something of a category.
func ReadStatement(text string, category Category) Note {
	p := passage{text: strings.Join(strings.Fields(text), " ")}
	return p.notes(section{title: title{category: category, weight: announced}})[0]
}

// notes returns the notes to keep from a passage, or else one note that says why there is none.
func (p passage) notes(in section) (notes []Note) {
	const longestRead = 8000
	text, emoji := undecorated(strutil.ClipBytes(p.text, longestRead))
	marked := titleOfEmoji(emoji)
	var sentences []sentence
	for _, one := range lesson.Sentences(text) {
		s := sentenceOf(one, marked)
		s.judge(in)
		if p.isHeading && s.label.category == "" && s.Length() < 7 {
			s.worth = 0
		}
		sentences = append(sentences, s)
	}
	passed := Note{Text: text, Section: in.path, Reason: Fragment}
	for at := 0; at < len(sentences); at++ {
		s := sentences[at]
		if s.worth >= Threshold {
			kept, last := around(sentences, at)
			subjectInHeading := in.topic != "" || lesson.Read(in.path).Has(people)
			if kept != nil && (!kept[0].lacksSubject() || subjectInHeading) {
				notes = append(notes, keep(kept, in))
				at = last
				continue
			}
			s.worth = Threshold - 1
			s.against = Fragment
		}
		if at == 0 || s.worth > passed.Worth {
			passed.Category = s.category
			passed.Worth = s.worth
			passed.Reason = s.against
		}
	}
	if len(notes) == 0 {
		return []Note{passed}
	}
	return notes
}

// around returns a sentence with the earlier one that it needs and the later ones that explain it. It returns nil if
// the sentence makes no sense without more.
func around(sentences []sentence, at int) (kept []sentence, last int) {
	const leastLeadIn = 26   // the least worth of a sentence that may go before it
	const leastFollowUp = 20 // and of one that may go after it
	first := at
	last = at
	length := func(from, to int) int { return utf8.RuneCountInString(wordsOf(sentences[from : to+1])) }
	isLeadIn := func(s sentence) bool { return leastLeadIn <= s.worth && s.worth < Threshold && !s.needsContext() }
	isPlainOrder := sentences[at].label.category == "" && sentences[at].isOrder()
	if sentences[at].needsContext() || (sentences[at].Length() < 4 && at > 0) {
		first--
		if first < 0 || sentences[first].needsContext() || length(first, at) > MaxLength {
			return nil, at
		}
	} else if at > 0 && isPlainOrder && isLeadIn(sentences[at-1]) && length(at-1, at) <= usualLength {
		first-- // A fact, and then what to do about it.
	}
	for last+1 < len(sentences) && length(first, last+1) <= usualLength {
		next := sentences[last+1]
		if next.label.category != "" || next.worth < leastFollowUp || (next.worth < Threshold && next.against != Unremarkable) {
			break
		}
		last++
	}
	return sentences[first : last+1], last
}

func wordsOf(sentences []sentence) string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.text
	}
	return lesson.Tidy(texts...)
}

func keep(sentences []sentence, in section) Note {
	best := slices.MaxFunc(sentences, func(a, b sentence) int { return a.worth - b.worth })
	note := Note{Text: wordsOf(sentences), Section: in.path, Category: best.category, Worth: best.worth}
	// "Use JSON files, not SQLite" holds for one project, and only its heading says which.
	local := sentences[0].lacksSubject() || (best.category == Decision && (in.category == Decision || best.Length() < 9))
	if local && !strings.Contains(strings.ToLower(note.Text), strings.ToLower(in.topic)) {
		note.Topic = in.topic
	}
	return note
}
