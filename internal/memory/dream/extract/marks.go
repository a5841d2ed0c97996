package extract

import (
	"strings"
	"unicode/utf8"

	"hone/internal/model/lesson"
)

// markedIn finds the first sentence of a passage that a label, its own wording or its heading marks.
func markedIn(text string, heading Category) Note {
	if rest, found := strings.CutPrefix(text, "TIL "); found {
		text = "TIL: " + strings.TrimPrefix(rest, "that ")
	}
	sentences := lesson.Sentences(text)
	for i, sentence := range sentences {
		label, rest := cutLabel(sentence)
		if category := categoryOf(label); category != "" {
			// A label that says whose preference it is stays.
			if category != Preference || lesson.Read(label).Length() == 1 {
				sentences[i], _ = undecorated(rest)
			}
			note := marked(sentences[i:], category, worthLabel)
			if lesson.Read(label).Ends(listTitles) {
				return note.underTitle()
			}
			return note
		}
		if category := categoryInWords(sentence); category != "" {
			return marked(sentences[i:i+1], category, worthWording)
		}
	}
	if heading == "" || len(sentences) == 0 {
		return Note{Text: text, Reason: Unmarked}
	}
	return marked(sentences, heading, worthHeading).underTitle()
}

// underTitle holds a note to the stricter test for those that have no label to themselves.
func (n Note) underTitle() Note {
	if n.Reason == "" && !fitsHeading(n.Text, n.Category) {
		n.Reason = Fragment
	}
	return n
}

// marked makes a note of a marked sentence, and of as many of those after it as explain it and fit.
func marked(sentences []string, category Category, worth int) Note {
	if len(sentences) == 0 {
		return Note{Category: category, Reason: Fragment}
	}
	note := Note{Text: lesson.Tidy(sentences[0]), Category: category, Worth: worth}
	for i, next := range sentences[1:] {
		longer := lesson.Tidy(sentences[:i+2]...)
		label, _ := cutLabel(next)
		if label != "" || isRoutine(next) || lesson.IsQuestion(next) || utf8.RuneCountInString(longer) > MaxLength {
			break
		}
		note.Text = longer
	}
	note.Reason = whyUnfit(note.Text)
	return note
}

// categoryInWords returns what a sentence says that it is, as "The user prefers tea" and "Decided to use Postgres" do.
func categoryInWords(sentence string) Category {
	words := lesson.Read(sentence)
	predicate := lesson.Read(WithoutSubject(sentence))
	isWish := predicate.Starts("wants|expects|要求|希望") && predicate.Has(generalWords)
	switch {
	case words.Starts(people) && (predicate.Starts(preferenceVerbs) || isWish):
		return Preference
	case words.Starts(standingStarts), words.Starts(decisionStarts) && words.Has(commitments) && pattern().specific.MatchString(sentence):
		return Decision
	}
	return ""
}

// fitsHeading reports whether a line is what its heading announces. Most lines under "Lessons" only praise the day's work.
func fitsHeading(text string, category Category) bool {
	words := lesson.Read(text)
	isSpecific := pattern().specific.MatchString(text)
	isRule := words.Has(standingWords) || (lesson.IsOrder(text) && (isSpecific || words.Has(conditionWords)))
	switch label, _ := cutLabel(text); {
	case category == Preference:
		return true
	case label != "", strings.ContainsAny(withoutCode(text), "=→"):
		return false
	case category == Decision:
		return isRule || words.Has(choiceWords)
	case category == Lesson:
		return isRule || (isSpecific && words.Has(conditionWords))
	}
	return true
}

// whyUnusable says why a text cannot be a line of memory, whoever asked for it, or "".
func whyUnusable(text string) Reason {
	const shortest = 2
	bare := strings.TrimRight(text, ".。")
	words := lesson.Read(text)
	switch {
	case utf8.RuneCountInString(text) > MaxLength:
		return TooLong
	case words.Length() < shortest, strings.ContainsRune(":：", lastRune(bare)):
		return Fragment
	case words.Starts(blanks) && !words.Has(standingWords+"|"+conditionWords):
		return Status
	}
	return ""
}

// whyUnfit says why a marked text makes no sense alone, or "".
func whyUnfit(text string) Reason {
	const shortest = 3
	const longestVague = 13
	if reason := whyUnusable(text); reason != "" {
		return reason
	}
	words := lesson.Read(text)
	prose := withoutCode(text)
	isVague := words.Has(vagueGoals) && words.Length() <= longestVague && !pattern().specific.MatchString(text)
	dangles := (words.Starts(danglingStarts) && !words.Starts(groundedStarts)) || words.Has(danglingWords)
	switch {
	case pattern().placeholder.MatchString(prose), pattern().placeholder.MatchString(strings.TrimRight(prose, ".。")):
		return Withdrawn
	case words.Length() < shortest, dangles, isVague:
		return Fragment
	case lesson.IsLogLine(text):
		return Code
	case strings.ContainsRune("?？", lastRune(text)), strings.Contains(prose, "? "), words.Has(hedges), words.Has(shortLived):
		return Plan
	case words.Has(routine) && !words.Has(standingWords+"|"+conditionWords):
		return Status
	}
	return ""
}

// isRoutine reports whether a sentence only says that all is well, or that some unnamed chore was done.
func isRoutine(sentence string) bool {
	const longestChore = 6
	words := lesson.Read(sentence)
	first, _, _ := strings.Cut(strings.TrimSpace(words.Spaced()), " ")
	isPast := lesson.IsPastVerb(first) || words.Starts("ran|sent|went|did|已")
	isChore := isPast && words.Length() <= longestChore && !pattern().specific.MatchString(sentence)
	return isChore || words.Starts(routine) || words.Ends(routine)
}
