package review

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// Foreign is a rule that is in force in someone else's workspace.
type Foreign struct {
	Text, Target, Project string
	Package               string
	Evidence              []string
	// Source names that workspace.
	Source string
}

// Adopt proposes someone else's rule. It opens nothing, and says why, if the rule
// is here already or was decided on. It never offers to replace a rule.
func (tx *Tx) Adopt(rule Foreign) (record *change.Record, known string, err error) {
	if err := tx.W.Clean(&rule); err != nil {
		return nil, "", err
	}
	p := &change.Proposal{
		Kind: change.Promotion, Trigger: change.Import, Origin: entry.FromImport, Text: ruleText(rule.Text), Project: rule.Project,
		Package: rule.Package,
		Target:  rule.Target, Impact: change.Medium, Evidence: rule.Evidence, Warnings: sanitize.Flags(rule.Text),
		Motivation: "In force in " + rule.Source + ".", Hypothesis: "This lesson has to be learned again less often.",
	}
	if p.Text == "" {
		return nil, "", problem.Refused("it has no text").Next("nothing was proposed")
	}
	p.Text = p.Lesson()
	to := destination{topic: cmp.Or(topicsByFile()[p.Target], lesson.TopicOf(p.Text, nil)), keepPackage: true}
	// Their host may load other files than this one does.
	if slices.Contains(change.GuidanceFiles, p.Target) && tx.W.Editor.Has(p.Target) && !tx.hasNarrowerFile(p) {
		to.target = p.Target
	}
	for _, earlier := range tx.Records {
		isSame := earlier.Scope() == p.Scope() && strings.EqualFold(earlier.Lesson(), p.Text)
		if earlier.IsRule() && earlier.Withdrawn == nil && isSame {
			return nil, "it was proposed already, as " + tx.Name(earlier), nil
		}
	}
	if old, found := tx.rivalOf(p.Text, p.Scope()); found && old.relation == repeats {
		return nil, "rule " + old.ID + " says it already", nil
	}
	evidence, err := tx.W.PatternOf(p.Evidence)
	if err != nil {
		return nil, "", err
	}
	if err := tx.place(p, to, RuleRequest{Pattern: evidence, KeepBoth: true}); err != nil {
		return nil, "", err
	}
	record, err = tx.Submit(p)
	return record, "", err
}

func topicsByFile() map[string]lesson.Topic {
	return map[string]lesson.Topic{
		change.Soul: lesson.Behaviour, change.Tools: lesson.ToolGotcha, change.User: lesson.Preference, change.Memory: lesson.Principle,
		change.Agents: lesson.Workflow, change.Claude: lesson.Workflow,
	}
}
