package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/lesson"
)

// The guidance files that hosts load.
const (
	Agents = "AGENTS.md"
	Soul   = "SOUL.md"
	Tools  = "TOOLS.md"
	Memory = "MEMORY.md"
	User   = "USER.md"
	Claude = "CLAUDE.md"
)

// GuidanceFiles lists them all.
var GuidanceFiles = []string{Agents, Soul, Tools, Memory, User, Claude}

// TargetFor is the file that a lesson belongs in, given which files the agent loads.
func TargetFor(topic lesson.Topic, loaded func(file string) bool) string {
	file := Agents
	switch topic {
	case lesson.Behaviour:
		file = Soul
	case lesson.ToolGotcha:
		file = Tools
	case lesson.Preference:
		file = User
	case lesson.Principle:
		file = Memory
	}
	if loaded(file) {
		return file
	}
	return Agents
}

// holdsNotes reports whether a file informs the agent, as opposed to steering it.
func holdsNotes(target string) bool {
	return slices.Contains([]string{Tools, Memory, User}, path.Clean(target))
}

// Grade sets the proposal's risk and effort from what it does.
func (p *Proposal) Grade() {
	p.Risk = p.risk()
	p.Effort = Low
	if !p.onlyAdds() || len(p.Text) > 240 {
		p.Effort = Medium
	}
	if len(p.Edits) > 1 || strings.Count(p.Patch, "\n") > 60 {
		p.Effort = High
	}
}

func (p *Proposal) onlyAdds() bool {
	for _, edit := range p.Edits {
		for _, rule := range edit.Slots {
			if rule.From != "" {
				return false
			}
		}
		if len(edit.Slots) == 0 {
			return false
		}
	}
	return true
}

// ImpactOf grades a lesson by the priority of its pattern.
func ImpactOf(priority entry.Priority) Level {
	switch priority {
	case entry.Critical, entry.High:
		return High
	case entry.Low:
		return Low
	}
	return Medium
}

// ByWorth orders proposals for review: most impact first, then least effort.
func ByWorth(a, b *Record) int {
	rank := func(level Level) int { return slices.Index([]Level{Low, Medium, High}, level) }
	return cmp.Or(rank(b.Impact)-rank(a.Impact), rank(a.Effort)-rank(b.Effort))
}

// Unasked reports whether hone came up with the proposal by itself.
func (p *Proposal) Unasked() bool { return slices.Contains(p.Kind.Traits().UnaskedTriggers, p.Trigger) }

// NeedsReview says why a proposal may not apply by itself under `apply: auto`,
// or "". Whether someone edited its file lately is for the caller to find out.
func (p *Proposal) NeedsReview() string {
	const maxLines = 10
	switch {
	case !p.Unasked():
		return "only the cycle's own promotions, dreams and preferences apply by themselves"
	case slices.ContainsFunc(p.Items, func(item Item) bool { return item.Worded }):
		return "a model worded it"
	case !holdsNotes(p.Target):
		return "a change to " + p.Target + " always waits for approval"
	case !p.onlyAdds():
		return "it removes text"
	case max(strings.Count(p.Text, "\n")+1, len(p.Items)) >= maxLines:
		return "it is ten lines or more"
	case p.Origin == entry.FromTool:
		return "its wording came from tool output"
	case len(p.Warnings) > 0:
		return "it carries a warning"
	case p.Impact == Low:
		return "its impact is low"
	case p.isUnconfirmed():
		return "only the agent claimed it, in one conversation"
	}
	return ""
}

// isUnconfirmed reports whether any of the proposal rests on the agent's word in one conversation.
func (p *Proposal) isUnconfirmed() bool {
	if p.HasItems() {
		return slices.ContainsFunc(p.Items, Item.IsUnconfirmed)
	}
	// Every other trigger fires on a single occasion.
	return p.Origin == entry.FromAgent && p.Trigger != Recurrence
}
