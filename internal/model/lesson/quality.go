package lesson

import (
	"strings"
	"unicode/utf8"
)

const (
	// One entry never makes a wording worthless or certain.
	lowestQuality, highestQuality = 0.05, 0.98
	// priorityBonus is added for each level of priority; it only breaks near ties.
	priorityBonus = 0.015
	// leastGeneral is the quality below which a wording reads as a one-off task or a story.
	leastGeneral = 0.5
	// leastImported is the quality below which an imported wording is not offered.
	// Nobody chose those words to be a rule, as they do when they log a lesson.
	leastImported = 0.35
)

// quality scores how well a statement would serve as a standing rule.
func quality(s statement) float64 {
	text := s.text()
	p := Read(text)
	score := [...]float64{narration: 0.2, fact: 0.5, instruction: 0.62}[s.mood]
	spans := strings.Count(text, "`") / 2
	for _, signal := range []struct {
		present bool
		worth   float64
	}{
		{s.mood == instruction && p.Starts(generalStarts), 0.12},
		{s.mood == instruction && p.Has(preventives), 0.1},
		{spans == 1 || spans == 2, 0.02},
		{spans > 3, -0.08},
		{isTask(p), -0.2},
		{endsInTask(text), -0.15},
		{p.Has(occasions), -0.2},
		{p.Has(thisOccasion), -0.4},
		{quotesPatch(text), -0.3},
		{namesOnePlace(text), -0.1},
		{dangles(s.sentences[0]), -0.2},
		// "The wrapper", "the fixture": a run of these leans on the incident for its meaning.
		{strings.Count(p.spaced, " the ") > 2, -0.06},
	} {
		if signal.present {
			score += signal.worth
		}
	}
	// A rule is read on every turn, so of two that are otherwise equal the shorter is better.
	const comfortable = 120
	return score - 0.0005*float64(max(utf8.RuneCountInString(text)-comfortable, 0))
}

// isTask reports whether an instruction asks for one edit and not for a habit.
func isTask(p Prose) bool {
	return p.Starts(taskStarts) && !p.Has("always|never|every|each|whenever|before|每次")
}

// endsInTask reports whether advice goes on to order an edit: "..., and add a test for it".
func endsInTask(text string) bool {
	_, last, found := strings.Cut(withoutCode(text, " codespan "), ", and ")
	p := Read(last)
	return found && p.Starts(editStarts) && isTask(p) && !Read(text).Starts(conditions)
}

// quotesPatch reports whether text holds a scrap of code that trails off, which only the incident's own file explains.
func quotesPatch(text string) bool {
	return strings.Contains(text, "->...`") || strings.Contains(text, "::...`") || strings.Contains(text, "....`")
}

// namesOnePlace reports whether text holds a home folder or a function, which few other tasks will meet.
func namesOnePlace(text string) bool {
	return strings.Contains(text, "/home/") || strings.Contains(text, "/Users/") || strings.Contains(text, "()`")
}
