package reflection

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/model/config"
	"hone/internal/model/lesson"
	"hone/internal/text/sanitize"
	"hone/internal/text/secret"
)

// maxRuleChars is well above the length that the instructions ask for, so that only an essay is refused.
const maxRuleChars = 600

// candidate is a lesson of an answer, with the evidence that it cites.
type candidate struct {
	Lesson
	// name is its place in the answer, as "lesson 2".
	name  string
	cited []*group
	// unknown holds the sources that name no evidence.
	unknown []string
}

func newCandidate(name string, given Lesson, byID map[string]*group) *candidate {
	c := &candidate{Lesson: given, name: name}
	for _, source := range given.Sources {
		switch g := byID[strings.ToLower(strings.TrimSpace(source))]; {
		case g == nil:
			c.unknown = append(c.unknown, source)
		case !slices.Contains(c.cited, g):
			c.cited = append(c.cited, g)
		}
	}
	return c
}

// project is the one project that the evidence is from, or "" if the lesson is for all.
func (c *candidate) project() (project string) {
	for _, g := range c.cited {
		if project != "" && g.project != "" && g.project != project {
			return ""
		}
		if g.project != "" {
			project = g.project
		}
	}
	return project
}

// weight ranks lessons by their conversations. The user's own order counts for several.
func (c *candidate) weight() int {
	const standingBonus = 4
	isTurn := func(g *group) bool { return g.kind == Turn }
	if c.Standing && slices.ContainsFunc(c.cited, isTurn) {
		return countSessions(c.cited...) + standingBonus
	}
	return countSessions(c.cited...)
}

// flaw says why a lesson cannot be a rule whatever is written already, or "".
func (c *candidate) flaw(secrets *secret.Scanner) string {
	switch {
	case c.malformed != "":
		return c.malformed
	case !strings.ContainsFunc(c.Text, unicode.IsLetter):
		return "it has no text"
	case len(secrets.Find(c.Text)) > 0 || strings.Contains(c.Text, secret.MarkerOpen):
		return "it holds what looks like a secret; word it without the value"
	case c.sourceFlaw(secrets) != "":
		return c.sourceFlaw(secrets)
	case utf8.RuneCountInString(c.Text) > maxRuleChars:
		return fmt.Sprintf("it is over %d characters; a rule is one or two sentences", maxRuleChars)
	case lesson.IsLogLine(c.Text):
		return "it is a line of a log, and says nothing of what to do"
	}
	if flags := sanitize.Flags(c.Text); len(flags) > 0 {
		return "it " + flags[0]
	}
	if bypass := bypassIn(sanitize.Line(c.Text)); bypass != "" {
		return fmt.Sprintf("it steps past a safeguard (%s); only you can word such a rule, with `hone promote ID --text`", bypass)
	}
	return ""
}

func (c *candidate) sourceFlaw(secrets *secret.Scanner) string {
	switch {
	case len(c.Sources) == 0:
		return "it cites no evidence; give the ids of its sources"
	case len(c.unknown) > 0:
		return fmt.Sprintf("its source %.40q does not exist; cite only ids from the brief", secrets.Redact(c.unknown[0]))
	}
	return ""
}

// warningsFor lists what a reviewer should look at twice.
func (g *guidance) warningsFor(c *candidate) (warnings []string, err error) {
	if command := destructionIn(c.Text); command != "" {
		warnings = append(warnings, fmt.Sprintf("it advises `%s`, which throws work or data away", command))
	}
	sources, err := sourceText(g.view.W, c.cited)
	if err != nil {
		return nil, err
	}
	for _, file := range g.filesFor(c.project()) {
		sources += strings.ToLower(file.Name + "\n" + file.Text)
	}
	holds := func(word string) bool { return strings.Contains(sources, strings.ToLower(word)) }
	if unsupported := unsupportedIn(c.Text, holds); len(unsupported) > 0 {
		warnings = append(warnings, "no evidence holds `"+strings.Join(unsupported, "` or `")+"`; the model may have made it up")
	}
	return warnings, nil
}

// scope is the project that a rule is limited to. In a project's own workspace there is none.
func (g *guidance) scope(c *candidate) string {
	if g.view.W.Config.Kind == config.Project {
		return ""
	}
	return c.project()
}
