package guards

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/guard"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
	"hone/internal/text/textdiff"
)

// Request asks for a guard.
type Request struct {
	Rule  Instruction
	Check guard.Check
	// Trigger is change.Requested when a person asks. With any other, a rule that has or had a guard gets no second one.
	Trigger change.Trigger
	// Reason is a sentence on why it is proposed. The replay follows it.
	Reason   string
	Evidence []string
	// KeepBoth leaves the rule's other guards in place. Otherwise the new one replaces the first.
	KeepBoth bool
	// revises is the waiting guard whose place it takes.
	revises string
}

// Propose opens a proposal for a guard, with its replay. It returns the open proposal if that is the same.
// An error of class problem.Refusal means that there is to be no guard, and says why.
func Propose(tx *review.Tx, request Request) (*change.Record, error) {
	g := Guard{Rule: request.Rule.Rule, Check: request.Check.Within(request.Rule.Folder)}
	g.Check.Instead = sanitize.Line(g.Check.Instead)
	if err := g.Check.Validate(); err != nil {
		return nil, problem.Usage("%w", err).Next("see `hone guard --help`")
	}
	content, err := g.encode()
	if err != nil {
		return nil, err
	}
	if len(content) > maxFileBytes {
		return nil, problem.Refused("the guard and its rule take over %d KB", maxFileBytes>>10).Next("shorten them")
	}
	if len(tx.W.Secrets.Find(string(content))) > 0 {
		return nil, problem.Refused("the guard or its rule holds what looks like a secret").Next("take it out, or add it to secrets.exceptions")
	}
	var waiting change.Records
	for _, record := range tx.Records {
		earlier, isGuard := Proposed(record)
		switch {
		case !isGuard || !earlier.Rule.sameAs(g.Rule):
		case record.Open() && earlier.equals(g):
			return record, nil
		case request.Trigger != change.Requested && (record.Withdrawn == nil || record.Applied != nil):
			return nil, problem.Refused("the guard %s was proposed for that rule already", tx.Name(record)).Next("`hone guard` proposes another")
		case record.Open() && !request.KeepBoth:
			waiting = append(waiting, record)
		}
	}
	p, err := draft(tx.View, request, g, content)
	if err != nil {
		return nil, err
	}
	if err := replaceEarlier(tx.View, p, request, g); err != nil {
		return nil, err
	}
	var events []event.Event
	for _, record := range waiting {
		events = append(events, review.Withdrawal(record.ID, "proposal "+p.ID+" takes its place"))
	}
	return tx.Submit(p, events...)
}

func (g Guard) equals(other Guard) bool {
	mine, _ := json.Marshal(g.Check) // As JSON, an empty list equals none.
	theirs, _ := json.Marshal(other.Check)
	return g.Rule.sameAs(other.Rule) && sameWords(g.Rule.Text, other.Rule.Text) && bytes.Equal(mine, theirs)
}

func draft(view *review.View, request Request, g Guard, content []byte) (*change.Proposal, error) {
	replayed, err := replay(view.W, g)
	if err != nil {
		return nil, err
	}
	p := &change.Proposal{
		Kind: change.Guard, Trigger: request.Trigger, Origin: entry.FromAgent, Impact: change.Medium,
		Text: sanitize.Line("Guard: " + g.Check.String()), Guards: g.Rule.ID, Replay: &replayed,
		Project: g.Rule.Project, Evidence: request.Evidence, Revises: request.revises,
		Motivation: cmp.Or(request.Reason, "Asked for.") + " " + describeReplay(replayed),
		Hypothesis: fmt.Sprintf("The agent no longer breaks the rule %s by mistake.", request.Rule.Name()),
		Warnings:   slices.Concat(replayWarnings(replayed), sanitize.Flags(g.Check.Instead), g.Rule.warnings(view.W)),
	}
	if rule := view.Records.Find(g.Rule.ID); rule != nil && rule.Open() {
		p.Impact = rule.Impact // It must not come before its rule in the inbox.
	}
	// The file is named after the id, so the id comes from the content.
	p.ID = view.Records.UnusedID(view.W.Config.Ledger, change.Proposal{Kind: p.Kind, Text: string(content)})
	p.Target = change.GuardFile(p.ID)
	p.Edits = []change.Edit{{Path: p.Target, Creates: true, Hunks: textdiff.Hunks(nil, content)}}
	return p, nil
}

// replaceEarlier has a proposal delete the guard that its rule has now.
func replaceEarlier(view *review.View, p *change.Proposal, request Request, g Guard) error {
	for _, earlier := range Load(view.W).Guards {
		now := earlier.Rule
		now.Text = cmp.Or(earlier.Rule.Standing(view.W).Text, now.Text)
		switch {
		case !now.sameAs(g.Rule):
			continue
		case earlier.equals(g) || request.Trigger != change.Requested:
			return problem.Refused("that rule has the guard %s already", earlier.ID).Next("see `hone guard --list`")
		}
		if s, _ := view.ChangeState(earlier.ID); request.KeepBoth || p.Replaces != "" || s.Status != history.Active {
			continue
		}
		file := change.GuardFile(earlier.ID)
		committed, err := view.W.Editor.Base(file)
		if err != nil {
			return err
		}
		p.Replaces = earlier.ID
		p.Edits = append(p.Edits, change.Edit{Path: file, Deletes: true, Hunks: textdiff.Hunks(committed, nil)})
		p.Motivation += " It replaces the guard " + earlier.ID + "."
	}
	return nil
}

// InForce returns the newest guard that one of hone's rules has on this branch.
func InForce(view *review.View, ruleID string) (history.ChangeState, bool) {
	for _, s := range slices.Backward(view.Changes) {
		if s.Kind == change.Guard && s.Guards == ruleID && s.Status == history.Active {
			return s, true
		}
	}
	return history.ChangeState{}, false
}

// FollowEdits proposes each guard again whose rule was edited while both were waiting, and returns the new proposals.
func FollowEdits(tx *review.Tx) (opened change.Records, err error) {
	isUndecided := func(r *change.Record) bool { return r.Guards != "" && r.Applied == nil && r.Rejected == nil }
	for _, record := range tx.Records.Where(isUndecided) {
		earlier, readable := Proposed(record)
		rule := tx.Records.Find(record.Guards)
		if !readable || rule == nil {
			continue
		}
		edited := tx.Successor(rule)
		if edited == nil || len(tx.Records.GuardsOf(edited.ID)) > 0 {
			continue
		}
		request := Request{Check: earlier.Check, Trigger: record.Trigger, Evidence: record.Evidence, Reason: "Its rule was edited.", revises: record.ID}
		if request.Rule, err = RuleOf(tx.View, edited.ID); err == nil {
			record, err = Propose(tx, request)
		}
		if err == nil {
			opened = append(opened, record)
		} else if problem.ClassOf(err) == problem.Failure {
			return opened, err
		}
	}
	return opened, nil
}

// Revise edits a proposal as review.Tx.Revise does, and lets a waiting guard follow its rule at once.
func Revise(tx *review.Tx, id string, amendment review.Amendment) (*change.Record, error) {
	record, err := tx.Revise(id, amendment)
	if err == nil && record.IsRule() {
		_, err = FollowEdits(tx)
	}
	return record, err
}

// ProposedFor returns the latest guard that waits or was rejected for the rule at FILE:LINE, or nil.
func ProposedFor(view *review.View, place string) *change.Record {
	rule, err := FindRule(view, place)
	if err != nil {
		return nil
	}
	for _, record := range slices.Backward(view.Records) {
		if g, isGuard := Proposed(record); isGuard && g.Rule.sameAs(rule.Rule) && (record.Open() || record.Rejected != nil) {
			return record
		}
	}
	return nil
}
