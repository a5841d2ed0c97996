// Package extract reads daily logs. It cuts them into sections for a model, and finds the few lines that need no model:
// those marked as a decision, lesson, preference or thing to remember, in English or Chinese, that make sense alone.
package extract

import (
	"strings"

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
	Status    Reason = "status or progress"
	Plan      Reason = "a plan, a guess or a question"
	Code      Reason = "a command, code or output"
	Table     Reason = "a table"
	Chat      Reason = "a chat dump"
	Generated Reason = "written by hone or by the host's dreaming"
	Withdrawn Reason = "struck out, marked as wrong, or an example"
	Fragment  Reason = "it makes no sense alone"
	TooLong   Reason = "too long for one line of memory"
	Unmarked  Reason = "not marked as a decision, lesson, preference or thing to remember"
)

// MaxLength bounds a kept note, in characters.
const MaxLength = 320

// What a note is worth, by what marks it.
const (
	worthNoted   = 50
	worthHeading = 55
	worthWording = 60
	worthLabel   = 70
	// WorthRequested is for what the user asked to have remembered.
	WorthRequested = 90
)

// Note is what was made of one passage of a log.
type Note struct {
	// First and Last are its lines, from 1.
	First, Last int
	// Text is the part worth keeping, as whole sentences; or else the passage.
	Text string
	// Section is the headings over it.
	Section string
	// Category is "" for a passage that nothing marks.
	Category Category
	// Worth runs from 0 to 100.
	Worth int
	// Reason is "" for a note that is kept.
	Reason Reason
	// Deliberate means that it was written with `hone note`.
	Deliberate bool

	isHeading bool
}

// Read judges every passage of a log, in order. isNoted, which may be nil, tells the lines that were written with `hone note`.
func Read(log string, isNoted func(line string) bool) (notes []Note) {
	for _, note := range read(log, isNoted) {
		// A heading is rarely meant as a statement, and is no loss if it is not one.
		if !note.isHeading || note.Reason == "" {
			notes = append(notes, note)
		}
	}
	return notes
}

// ReadAll is Read with the headings too, so that every line with anything on it lies in a note.
func ReadAll(log string) []Note { return read(log, nil) }

func read(log string, isNoted func(line string) bool) (notes []Note) {
	lines := strings.Split(log, "\n")
	passages := outline(log)
	for i, p := range passages {
		note := Note{Reason: p.form}
		if p.form == "" {
			retracted := i+1 < len(passages) && passages[i+1].retracts(p)
			note = p.judge(retracted, isNoted != nil && isNoted(lines[p.first-1]))
		}
		note.First = p.first
		note.Last = p.last
		note.isHeading = p.isHeading
		notes = append(notes, note)
	}
	return notes
}

func (p passage) judge(retracted, deliberate bool) Note {
	const longestRead = 8000
	raw := strutil.ClipBytes(p.text, longestRead)
	text, _ := undecorated(outsideCode(raw, func(prose string) string { return pattern().struck.ReplaceAllString(prose, "") }))
	in := contextOf(p.over)
	note := markedIn(text, in.category)
	if p.isHeading {
		note = note.underTitle()
	}
	note.Section = in.path
	note.Deliberate = deliberate
	switch {
	case retracted, in.against == Withdrawn, isWithdrawn(raw):
		note.Reason = Withdrawn
	case deliberate:
		note = note.asDeliberate()
	case note.Reason == "":
		note.Reason = in.against
	}
	return note
}

// asDeliberate keeps a note whether or not anything marks it, unless it is plainly routine or cannot be a line of memory.
func (n Note) asDeliberate() Note {
	const bonus = 5
	if n.Category == "" {
		n.Category = Fact
		n.Worth = worthNoted - bonus
		n.Text = lesson.Tidy(n.Text)
		if isRoutine(n.Text) {
			n.Reason = Status
			return n
		}
	}
	n.Worth += bonus
	n.Reason = whyUnusable(n.Text)
	return n
}

// ReadStatement judges a text that was logged as something of a category.
func ReadStatement(text string, category Category) Note {
	text, _ = undecorated(strings.Join(strings.Fields(text), " "))
	if note := markedIn(text, ""); note.Category != "" {
		return note
	}
	return marked(lesson.Sentences(text), category, worthWording)
}

// ReadRequest returns what a user asked to have remembered, as in "Remember this: I am vegetarian".
func ReadRequest(said string) (note Note, isRequest bool) {
	found := pattern().request.FindStringSubmatch(strings.Join(strings.Fields(said), " "))
	if found == nil {
		return Note{}, false
	}
	note = marked(lesson.Sentences(found[1]), Fact, WorthRequested)
	note.Deliberate = true
	// In the agent's own files, "I" would be the agent.
	if lesson.Read(note.Text).Has("i|im|ive|my|me|我") {
		speaker := "The user said: "
		if strings.ContainsFunc(note.Text, isWide) {
			speaker = "用户说："
		}
		note.Text = speaker + note.Text
	}
	note.Reason = whyUnusable(note.Text)
	return note, true
}
