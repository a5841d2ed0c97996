package reflection

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/store/instructions"
	"hone/internal/store/turns"
	"hone/internal/text/sanitize"
)

// Ignored is a rule that is written already, and that the user had to ask for all the same.
type Ignored struct {
	// Rule is a rule's id or, for a hand-written one, FILE:LINE.
	Rule string `json:"rule"`
	Text string `json:"text"`
	// Sessions counts the conversations in which they asked: for hone's own rule, only those since its commit.
	Sessions int `json:"sessions"`
}

// standingRule is an instruction that is in force: one of hone's rules, or a line of a file.
type standingRule struct {
	known *review.KnownRule
	file  instructions.File
	line  int
}

func (r standingRule) name() string {
	if r.known != nil {
		return r.known.ID
	}
	return r.file.Name + ":" + strconv.Itoa(r.line)
}

func (r standingRule) text() string {
	if r.known != nil {
		return r.known.Text
	}
	line := strings.Split(r.file.Text, "\n")[r.line-1]
	return strings.TrimLeft(strings.ReplaceAll(line, "**", ""), "-*+ \t")
}

// activeRule finds one of hone's rules by its id.
func (g *guidance) activeRule(id string) (standingRule, bool) {
	for i, known := range g.rules {
		if known.ID == id && known.State == review.RuleActive {
			return standingRule{known: &g.rules[i]}, true
		}
	}
	return standingRule{}, false
}

// stating finds the line of an instruction file that gives a lesson already.
func (g *guidance) stating(c *candidate) (standingRule, bool) {
	for _, file := range g.filesFor(c.project()) {
		if line := g.view.StatedIn(file.Text, c.Text); line > 0 {
			return standingRule{file: file, line: line}, true
		}
	}
	return standingRule{}, false
}

// named finds the rule that a repeat names, by its id or by words from its line.
func (g *guidance) named(c *candidate) (standingRule, bool) {
	const shortestQuote = 8
	if rule, found := g.activeRule(strings.TrimSpace(c.Text)); found {
		return rule, true
	}
	quote := normalise(c.Text)
	if len(quote) < shortestQuote {
		return standingRule{}, false
	}
	for _, known := range g.rules {
		inScope := known.Project == "" || known.Project == g.scope(c)
		if known.State == review.RuleActive && inScope && strings.Contains(normalise(known.Text), quote) {
			return g.activeRule(known.ID)
		}
	}
	for _, file := range g.filesFor(c.project()) {
		for i, line := range strings.Split(file.Text, "\n") {
			if strings.Contains(normalise(line), quote) {
				return standingRule{file: file, line: i + 1}, true
			}
		}
	}
	return g.stating(c)
}

// takeRepeat checks an item of an answer's repeats. It returns the reason if it is refused.
func (p *proposer) takeRepeat(c *candidate) (refusal string, err error) {
	rule, found := p.guidance.named(c)
	switch {
	case !found:
		return "it names no active rule, and quotes no line of an instruction file", nil
	case c.sourceFlaw(p.tx.W.Secrets) != "":
		return c.sourceFlaw(p.tx.W.Secrets), nil
	}
	noted, err := p.noteIgnored(rule, c)
	if !noted {
		refusal = fmt.Sprintf("it cites nothing that the user typed while %s was in force", rule.name())
	} else if err == nil {
		err = p.guardWritten(rule, c, true)
	}
	return refusal, err
}

// noteIgnored reports a rule that the user had to repeat. For hone's own rule, the turns join its evidence.
func (p *proposer) noteIgnored(rule standingRule, c *candidate) (noted bool, err error) {
	var typed []turns.Turn
	var ids []string
	sessions := map[string]bool{}
	for _, g := range c.cited {
		otherProject := rule.known != nil && rule.known.Project != "" && g.project != "" && g.project != rule.known.Project
		if g.kind != Turn || otherProject {
			continue
		}
		for _, member := range g.members {
			// A conversation that began before the commit had not loaded the rule.
			if rule.known != nil && member.session.Start.Before(rule.known.Applied.Committed) {
				continue
			}
			sessions[member.session.Key] = true
			if member.turn != nil {
				typed = append(typed, *member.turn)
			} else {
				ids = append(ids, member.entry.ID)
			}
		}
	}
	if len(sessions) == 0 {
		return false, nil
	}
	if !slices.ContainsFunc(p.ignored, func(other Ignored) bool { return other.Rule == rule.name() }) {
		text := sanitize.Clip(p.tx.W.Secrets.Redact(rule.text()), maxRuleChars)
		p.ignored = append(p.ignored, Ignored{Rule: rule.name(), Text: text, Sessions: len(sessions)})
	}
	if rule.known == nil {
		return true, nil
	}
	entries, events, err := capture.EntriesOfTurns(p.tx.W, typed, "repeat."+rule.known.ID)
	if err != nil {
		return true, err
	}
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return true, p.tx.RecordRepeat(rule.known.Record, ids, events)
}
