package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
)

// request is what applying a proposal asks of the editor. Previews and approvals both start here.
func (d *Desk) request(p *change.Proposal) (guidance.Request, error) {
	request := guidance.Request{Edits: p.Edits, Prune: d.spentItems(p)}
	for _, s := range d.Changes {
		// A pair that a change in force emptied must stay, or git could not revert that change.
		if later, _ := d.ChangeState(s.SupersededBy); s.Status == history.Reverted || later.Status == history.Superseded {
			request.Prune = append(request.Prune, s.ID)
		}
	}
	return request, d.outdated(p)
}

// outdated refuses a proposal to take out a rule that is no longer there, or no longer reads as it was shown.
func (d *Desk) outdated(p *change.Proposal) error {
	id := cmp.Or(p.Reverts, p.Replaces)
	if id == "" {
		return nil
	}
	s, _ := d.ChangeState(id)
	if s.Status != history.Active {
		return stale(fmt.Sprintf("the rule %s is %s here", id, cmp.Or(s.Status, history.Absent)))
	}
	for _, edit := range p.Edits {
		if slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.ID == id && rule.From != s.Body }) {
			return stale("the rule " + id + " has been edited since")
		}
	}
	return nil
}

func stale(why string) error {
	return problem.Refused("the proposal is stale: %s", why).Next("nothing was changed; run `hone promote` or `hone revert` again to see what it would do now, or reject it")
}

func fresh(p *change.Proposal, plan *guidance.Plan) error {
	if plan.Digest != p.Digest {
		return stale("the lines that it adds or removes would now differ from those shown")
	}
	return nil
}

// plan works out what approving a proposal would do now.
func (d *Desk) plan(record *change.Record) (*guidance.Plan, error) {
	request, err := d.request(&record.Proposal)
	if err != nil {
		return nil, err
	}
	plan, err := d.W.Editor.Plan(request)
	if err != nil {
		return nil, err
	}
	return plan, fresh(&record.Proposal, plan)
}

func (d *Desk) message(record *change.Record, approver string) string {
	original, _ := d.ChangeState(record.Reverts)
	return change.Message(&record.Proposal, approver, string(original.Commit))
}

func (d *Desk) mustBeOpen(record *change.Record) error {
	switch {
	case record.Applied != nil:
		return problem.Refused("%s was approved already, as commit %s", d.Name(record), gitrepo.Hash(record.Applied.Commit).Short()).Next("see `hone changes`")
	case record.Rejected != nil:
		return problem.Refused("%s was rejected", d.Name(record)).Next("to bring it back, propose it again with `hone promote` or `hone revert`")
	case record.Withdrawn != nil:
		return problem.Refused("%s was withdrawn: %s", d.Name(record), record.Withdrawn.Reason).Next("see `hone proposals`")
	}
	return nil
}

// Outcome is a change just after a proposal made or reverted it.
type Outcome struct {
	ChangeView
	Proposal string   `json:"proposal"`
	Diff     string   `json:"diff"`
	Notes    []string `json:"notes"`
	DryRun   bool     `json:"dry_run,omitempty"`
}

// Approve commits a proposal. Call it inside Work.
func (d *Desk) Approve(id string, via change.Via) (outcome Outcome, err error) {
	record, err := d.Find(id)
	if err != nil {
		return outcome, err
	}
	if err := cmp.Or(d.mustBeOpen(record), d.MayApprove(via), d.W.Editor.Settled()); err != nil {
		return outcome, err
	}
	request, err := d.request(&record.Proposal)
	if err != nil {
		return outcome, err
	}
	marked, err := d.markEvidence(&record.Proposal, record.Kind != change.Revert)
	if err != nil {
		return outcome, err
	}
	offBranch, err := d.keepForPullRequest(record.ID)
	if err != nil {
		return outcome, err
	}
	warnings := []string{offBranch, d.lateRival(record)}
	plan, err := d.commit(record, request, via, marked)
	if errors.Is(err, guidance.ErrNoChange) {
		err = stale("HEAD already is as it would leave it")
	}
	if err != nil {
		return outcome, err
	}
	for _, warning := range warnings {
		if warning != "" {
			d.W.Warn(warning)
		}
	}
	return d.outcome(record, plan), nil
}

func (d *Desk) outcome(record *change.Record, plan *guidance.Plan) Outcome {
	s, committed := d.ChangeState(cmp.Or(record.Reverts, record.ID))
	if !committed {
		s = history.ChangeState{Record: record, Status: history.Absent}
	}
	return Outcome{ViewChange(s), record.ID, plan.Diff, append([]string{}, plan.Notes...), d.W.IsDryRun()}
}

// automatically marks, in its message, a commit that no person approved.
const automatically = "(applied automatically)"

// commit makes a proposal's commit and records it, together with any further events, as one operation.
func (d *Desk) commit(record *change.Record, request guidance.Request, via change.Via, further []event.Event) (*guidance.Plan, error) {
	check := func(plan *guidance.Plan) error { return fresh(&record.Proposal, plan) }
	if d.W.IsDryRun() {
		plan, err := d.W.Editor.Plan(request)
		if err != nil {
			return nil, err
		}
		return plan, check(plan)
	}
	author, approver := d.W.Author(), d.W.Person()
	switch via {
	case change.ByPolicy:
		author, approver = gitrepo.Hone, "nobody "+automatically
	case change.ByAgent:
		approver = "nobody (recorded after the edit)"
	}
	plan, _, err := d.W.Editor.Apply(guidance.Commitment{
		Request:    request,
		Authorship: guidance.Authorship{Author: author, When: d.W.Now, Message: d.message(record, approver)},
		Check:      check,
		Record: func(commit gitrepo.Hash) (guidance.LedgerBatch, error) {
			applied := d.Decision(event.ProposalApplied, record.ID, change.Approval{Commit: string(commit), Via: via, Committed: d.W.Now})
			applied.By = approver
			return d.W.NewBatch("Apply "+record.ID, append(further, applied)...)
		},
	})
	if err != nil {
		return nil, err
	}
	return plan, d.load()
}

// Reject closes proposals, all or none. Their lessons are not proposed again on the same evidence.
func (d *Desk) Reject(ids []string, reason string) (rejected change.Records, err error) {
	if err := d.W.Clean(&reason); err != nil {
		return nil, err
	}
	var events []event.Event
	for _, id := range ids {
		record, err := d.Find(id)
		if err != nil {
			return nil, err
		}
		if err := d.mustBeOpen(record); err != nil {
			return nil, err
		}
		if rejected.Find(record.ID) == nil {
			rejected = append(rejected, record)
			events = append(events, d.Decision(event.ProposalRejected, record.ID, change.Closing{Reason: reason}))
		}
	}
	return rejected, d.Record("Reject "+rejected[0].ID, events...)
}

// Pin exempts a change from every automatic revert, or ends that.
func (d *Desk) Pin(id string, pinned bool) (ChangeView, error) {
	s, err := d.FindChange(id)
	if err != nil || s.Pinned == pinned {
		return ViewChange(s), err
	}
	events := []event.Event{d.Decision(event.ChangeUnpinned, s.ID, nil)}
	if pinned {
		events[0].Type = event.ChangePinned
		for _, revert := range d.Records.RevertsOf(s.ID).Where((*change.Record).Open) {
			events = append(events, Withdrawal(revert.ID, "the rule was pinned"))
		}
	}
	err = d.Record("Pin "+s.ID, events...)
	s, _ = d.ChangeState(s.ID)
	return ViewChange(s), err
}

// HeldForReview says why a proposal may not apply by itself under `apply: auto`, or "".
func (d *Desk) HeldForReview(record *change.Record) (string, error) {
	if reason := cmp.Or(record.NeedsReview(), d.lateRival(record)); reason != "" {
		return reason, nil
	}
	if worded, _ := d.W.Entry(record.WordedBy); worded != nil && worded.From != "" {
		return "its wording came from someone else's workspace", nil
	}
	edited, err := d.W.Editor.EditedSince(record.Edits[0].Path, d.W.Now.Add(-24*time.Hour))
	if edited {
		return "someone else edited " + record.Target + " in the last 24 hours", err
	}
	return "", err
}
