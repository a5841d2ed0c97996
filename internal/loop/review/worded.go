package review

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
)

// A lesson from so many conversations goes to the top of the inbox.
const widespreadSessions = 4

// RuleState is where a rule that was once proposed stands.
type RuleState string

// The states.
const (
	RuleActive   RuleState = "active"
	RuleWaiting  RuleState = "waiting"
	RuleRejected RuleState = "rejected"
	RuleReverted RuleState = "reverted"
)

// KnownRule is a rule that is in force, waits, or was turned down.
type KnownRule struct {
	*change.Record
	State RuleState
	// Text is the wording now, and Reason what the user said when rejecting it.
	Text, Reason string
}

// KnownRules lists them, oldest first.
func (v *View) KnownRules() (rules []KnownRule) {
	for _, record := range v.Records.Where((*change.Record).IsRule) {
		rule := KnownRule{Record: record, Text: record.Text}
		switch s, _ := v.ChangeState(record.ID); {
		case record.Open():
			rule.State = RuleWaiting
		case s.Status == history.Active:
			rule.State = RuleActive
			if s.Body != "" {
				rule.Text = strings.TrimPrefix(s.Body, "- ")
			}
		case s.Status == history.Reverted:
			rule.State = RuleReverted
		case record.Rejected != nil:
			rule.State = RuleRejected
			rule.Reason = record.Rejected.Reason
		default:
			continue
		}
		rules = append(rules, rule)
	}
	return rules
}

// StatedIn returns the number of the line at which a file's hand-written text gives a lesson already, or 0.
func (v *View) StatedIn(content, text string) int {
	place := v.passages("", []byte(content)).states(text)
	line, _ := strconv.Atoi(strings.TrimPrefix(place, ":"))
	return line
}

// WordedRule is a rule that a model worded, with the evidence that it cited.
type WordedRule struct {
	Text    string
	Pattern pattern.Pattern
	// NewEntries add those of the pattern's entries that the ledger lacks. They are stored only with the proposal.
	NewEntries []event.Event
	Warnings   []string
}

// RepeatOf returns the known rule that a model's wording for a project repeats, if any, and says so.
func (v *View) RepeatOf(rule WordedRule, project string) (id string, reason SkipReason) {
	cited := cite(rule.Pattern, "")
	for _, known := range v.KnownRules() {
		sameWords := v.clash(ruleText(rule.Text), project, known.Text, known.Project) == repeats
		// A model can reword a lesson past any comparison of words, but it must cite the same evidence.
		sameEvidence := known.Trigger == change.Reflection && isSubset(cited, known.Evidence)
		switch {
		case sameWords && known.State == RuleActive:
			return known.ID, skipBecause(Covered, "rule %s in %s says it already", known.ID, known.Target)
		case sameWords && known.State == RuleWaiting:
			return known.ID, skipBecause(Covered, "proposal %s says the same, and is waiting for review", v.Name(known.Record))
		case known.State == RuleActive, known.State == RuleWaiting:
		case sameWords:
			return known.ID, skipBecause(Declined, "it repeats %s, which was %s", known.ID, known.State)
		case sameEvidence:
			return known.ID, skipBecause(Declined, "%s was %s, and this rests on the same evidence", known.ID, known.State)
		}
	}
	return "", SkipReason{}
}

func isSubset(ids, of []string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(of, id) })
}

// ProposeWorded opens a proposal for a model's rule, as a swap if the block is full. A refusal is returned as a SkipReason.
// One turn may hold several lessons, so other proposals on the same evidence stay open.
// Only hone's own wording for the same failure is withdrawn.
func (tx *Tx) ProposeWorded(rule WordedRule) (*change.Record, SkipReason, error) {
	topic := lesson.TopicOf(rule.Text, rule.Pattern.Plain())
	if topic == lesson.Principle {
		topic = lesson.Workflow // A model is asked for orders, however its sentence starts.
	}
	request := RuleRequest{
		Pattern: rule.Pattern, Trigger: change.Reflection, Warnings: rule.Warnings,
		Lesson: lesson.Lesson{Text: rule.Text, Topic: topic, Origin: entry.FromAgent},
	}
	proposal, err := tx.draft(request)
	if errors.Is(err, guidance.ErrOverBudget) {
		if swap, found := tx.swapFor(request, true); found {
			proposal, err = tx.draft(swap)
		}
	}
	if err != nil && problem.ClassOf(err) != problem.Failure {
		return nil, skipBecause(Blocked, "%s", problem.Explain(err)), nil
	} else if err != nil {
		return nil, SkipReason{}, err
	}
	if rule.Pattern.SessionCount() >= widespreadSessions {
		proposal.Impact = change.High
	}
	events := rule.NewEntries
	failures := rule.Pattern.Where(func(r *entry.Record) bool { return r.Kind == entry.Error })
	for _, earlier := range tx.about(failures).Where((*change.Record).Open) {
		if earlier.IsRule() && earlier.Unasked() {
			events = append(events, Withdrawal(earlier.ID, "proposal "+proposal.ID+" takes its place"))
		}
	}
	record, err := tx.open(proposal, events...)
	return record, SkipReason{}, err
}
