package step

import (
	"slices"
	"strings"
)

// Answers is the result of AskUserQuestion, the tool by which Claude Code offers the user choices.
type Answers struct {
	Questions []struct {
		Question string
		Options  []struct{ Label string }
	}
	// Answers and Annotations are by question.
	Answers     map[string]string
	Annotations map[string]struct{ Notes string }
}

// Typed returns what the user wrote in place of a choice or beside it, and the question that they last wrote to.
func (a Answers) Typed() (words, question string) {
	var typed []string
	for _, asked := range a.Questions {
		answer := a.Answers[asked.Question]
		// Several choices are joined with commas.
		rest := ", " + answer + ", "
		for _, option := range asked.Options {
			rest = strings.Replace(rest, ", "+option.Label+", ", ", ", 1)
		}
		for _, text := range []string{strings.Trim(rest, ", "), strings.Trim(a.Annotations[asked.Question].Notes, ", ")} {
			if text != "" && !slices.Contains(typed, text) {
				typed = append(typed, text)
				question = asked.Question
			}
		}
	}
	return strings.Join(typed, "\n"), question
}
