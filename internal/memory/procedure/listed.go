package procedure

import (
	"regexp"
	"strings"
	"sync"

	"hone/internal/text/markdown"
)

// Listed is a section of a log that gives numbered steps.
type Listed struct {
	Heading string
	// Line is the number of the heading's line.
	Line int
	// Lines are those of the section that are not blank.
	Lines []string
}

var (
	numbered = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:#+ )?\**(?:(?:step|étape|步骤) ?\d+|\d{1,2}(?:[.)] |、))`)
	})
	namesSteps = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)steps|how to|proc[eé]dure|workflow|checklist|runbook|étapes|步骤|流程`)
	})
	namesPlans = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)next|to-?do|prochaines|下一步|后续|待办`) })
)

// ListedIn returns the sections of a Markdown text that have three numbered steps or more. Most numbered lists are plans
// or findings, so a section must also have commands, or a heading that calls it a procedure.
func ListedIn(text string) (found []Listed) {
	const leastSteps = 3
	const leastCommands = 2
	var fences markdown.Scanner
	section := Listed{Line: 1}
	steps := 0
	finish := func() {
		if steps < leastSteps || namesPlans().MatchString(section.Heading) {
			return
		}
		if namesSteps().MatchString(section.Heading) || len(CommandsIn(strings.Join(section.Lines, "\n"))) >= leastCommands {
			found = append(found, section)
		}
	}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		isProse := fences.Scan(line) == markdown.Prose
		switch {
		case isProse && numbered().MatchString(line):
			steps++
		case isProse && strings.HasPrefix(line, "#"):
			finish()
			section = Listed{Heading: strings.TrimLeft(line, "# "), Line: i + 1}
			steps = 0
			continue
		}
		if line != "" {
			section.Lines = append(section.Lines, line)
		}
	}
	finish()
	return found
}
