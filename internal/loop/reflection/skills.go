package reflection

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/model/brief"
	"hone/internal/text/sanitize"
	"hone/internal/text/secret"
	"hone/internal/text/shell"
)

const (
	// maxSkills is how many skills one answer can propose.
	maxSkills = 3
	// A skill is a short how-to.
	maxSkillChars = 8000
	leastSteps    = 2

	skillForm = `{"name": "...", "description": "...", "steps": ["..."], "sources": ["a procedure's id"]}`
)

// Skill is a skill as a model wrote it. Nothing in it is trusted.
type Skill struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Steps       []string      `json:"steps"`
	Pitfalls    []string      `json:"pitfalls"`
	Checks      []string      `json:"checks"`
	Sources     brief.Sources `json:"sources"`

	malformed bool
}

func parseSkills(items []json.RawMessage) (skills []Skill) {
	for _, item := range items {
		var skill Skill
		if json.Unmarshal(item, &skill) != nil {
			skill = Skill{malformed: true}
		}
		skills = append(skills, skill)
	}
	return skills
}

func (s Skill) text() string {
	return strings.Join(slices.Concat([]string{s.Name, s.Description}, s.Steps, s.Pitfalls, s.Checks), "\n")
}

// flaw says why a skill cannot be proposed whatever the evidence, or "".
func (s Skill) flaw(secrets *secret.Scanner) string {
	text := s.text()
	steps := slices.DeleteFunc(slices.Clone(s.Steps), func(step string) bool { return strings.TrimSpace(step) == "" })
	switch {
	case s.malformed:
		return "it is not of the form " + skillForm
	case len(secrets.Find(text)) > 0 || strings.Contains(text, secret.MarkerOpen):
		return "it holds what looks like a secret; word it without the value"
	case strings.TrimSpace(s.Description) == "":
		return "it has no description, so hosts would skip it"
	case len(steps) < leastSteps:
		return fmt.Sprintf("it has fewer than %d steps; give it as a lesson", leastSteps)
	case utf8.RuneCountInString(text) > maxSkillChars:
		return fmt.Sprintf("it is over %d characters", maxSkillChars)
	}
	if flags := sanitize.Flags(text); len(flags) > 0 {
		return "it " + flags[0]
	}
	return ""
}

// takeSkills checks an answer's skills, and proposes those that pass.
func (p *proposer) takeSkills(author Skills, written []Skill, byID map[string]*group) error {
	if author == nil || len(written) == 0 {
		return nil
	}
	procedures, _, err := author.Procedures(p.tx.View)
	if err != nil {
		return err
	}
	before := len(p.opened)
	for i, skill := range written {
		c := newCandidate(fmt.Sprint("skill ", i+1), Lesson{Text: skill.Name, Sources: skill.Sources}, byID)
		refusal := fmt.Sprintf("one answer proposes at most %d skills", maxSkills)
		if len(p.opened)-before < maxSkills {
			if refusal, err = p.takeSkill(author, skill, c, procedures); err != nil {
				return err
			}
		}
		if refusal != "" {
			p.skipped = append(p.skipped, Skip{Source: c.name, Reason: refusal, Text: sanitize.Clip(p.tx.W.Secrets.Redact(skill.Name), 80)})
		}
	}
	return nil
}

// takeSkill opens a proposal, or returns the reason for which there is none. c holds the turns and failures that it cites.
func (p *proposer) takeSkill(author Skills, skill Skill, c *candidate, procedures []Procedure) (refusal string, err error) {
	if flaw := skill.flaw(p.tx.W.Secrets); flaw != "" {
		return flaw, nil
	}
	var cited []Procedure
	for _, procedure := range procedures {
		names := func(source string) bool { return strings.EqualFold(strings.TrimSpace(source), procedure.ID) }
		if slices.ContainsFunc(c.unknown, names) {
			cited = append(cited, procedure)
			c.unknown = slices.DeleteFunc(c.unknown, names)
		}
	}
	if flaw := c.sourceFlaw(p.tx.W.Secrets); flaw != "" {
		return flaw, nil
	}
	if len(cited) == 0 {
		return "it cites no procedure; give the id of one from the brief", nil
	}
	unsupported, isMost, err := p.unsupportedInSkill(skill, c, cited)
	if err != nil {
		return "", err
	}
	var warnings []string
	if len(unsupported) > 0 {
		lacking := "no evidence holds `" + strings.Join(unsupported, "` or `") + "`"
		if isMost {
			return sanitize.Clip(sanitize.Line(lacking), maxRuleChars) + "; use only commands that its procedures show", nil
		}
		warnings = append(warnings, lacking+"; the model may have made it up")
	}
	id, refusal, err := author.Propose(p.tx, skill, cited, warnings)
	if id != "" {
		p.opened = append(p.opened, id)
	}
	return refusal, err
}

// unsupportedInSkill returns the commands and paths that the evidence lacks, and whether most of its commands are such.
func (p *proposer) unsupportedInSkill(skill Skill, c *candidate, cited []Procedure) (unsupported []string, isMost bool, err error) {
	sources, err := sourceText(p.tx.W, c.cited)
	for _, procedure := range cited {
		sources += strings.ToLower(procedure.Calls) + "\n"
		for _, file := range p.guidance.filesFor(procedure.Project) {
			sources += strings.ToLower(file.Name + "\n" + file.Text)
		}
	}
	holds := func(word string) bool { return strings.Contains(sources, strings.ToLower(word)) }
	named := 0
	madeUp := 0
	for _, step := range skill.Steps {
		if step = quoteCommand(step); codeSpan().MatchString(step) {
			named++
			madeUp += min(len(unsupportedIn(step, holds)), 1)
		}
	}
	for _, line := range slices.Concat(skill.Steps, skill.Pitfalls, skill.Checks) {
		unsupported = append(unsupported, unsupportedIn(quoteCommand(line), holds)...)
	}
	slices.Sort(unsupported)
	return slices.Compact(unsupported), 2*madeUp > named, err
}

// quoteCommand puts a step that is a bare command in backticks, and so does to the lines of a code block.
func quoteCommand(step string) string {
	if !strings.Contains(step, "`") && shell.LooksLikeCommand(step) {
		return "`" + step + "`"
	}
	return sanitize.Rule(step)
}
