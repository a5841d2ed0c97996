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
func (v *View) request(p *change.Proposal) (guidance.Request, error) {
	writer, err := v.writer()
	if err != nil {
		return guidance.Request{}, err
	}
	request := guidance.Request{Edits: p.Edits, Prune: v.spentItems(p), Writer: writer}
	if reader := v.historyOf(p); reader != nil && p.Kind != change.Preference {
		if request.Edits, err = reader.WithCopies(p.Edits); err != nil {
			return request, err
		}
	}
	for _, s := range v.Changes {
		// A pair that a change in force emptied must stay, or git could not revert that change.
		if later, _ := v.ChangeState(s.SupersededBy); s.Status == history.Reverted || later.Status == history.Superseded {
			request.Prune = append(request.Prune, s.ID)
		}
	}
	return request, v.outdated(p)
}

// writer is this clone, with the slots that it has added.
func (v *View) writer() (slot.Writer, error) {
	local, err := v.W.Local()
	writer := slot.Writer{Clone: local.Clone}
	for _, among := range [][]history.ChangeState{v.Changes, v.Items} {
		for _, s := range among {
			if s.Applied != nil && s.Applied.Clone == local.Clone {
				writer.Slots = append(writer.Slots, s.ID)
			}
		}
	}
	return writer, err
}

// outdated refuses a proposal to take out a rule that is no longer there, or no longer reads as it was shown.
func (v *View) outdated(p *change.Proposal) error {
	id := cmp.Or(p.Reverts, p.Replaces)
	if id == "" {
		return nil
	}
	s, _ := v.ChangeState(id)
	if s.Status != history.Active {
		return stale(fmt.Sprintf("the rule %s is %s here", id, cmp.Or(s.Status, history.Absent)))
	}
	for _, edit := range p.Edits {
		if slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.ID == id && !slot.SameRule(rule.From, s.Body) }) {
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
func (v *View) plan(record *change.Record) (*guidance.Plan, error) {
	request, err := v.request(&record.Proposal)
	if err != nil {
		return nil, err
	}
	plan, err := v.planFor(&record.Proposal, request)
	if err != nil {
		return nil, err
	}
	return plan, fresh(&record.Proposal, plan)
}

// planFor works a request out in the repository that a proposal is for.
func (v *View) planFor(p *change.Proposal, request guidance.Request) (*guidance.Plan, error) {
	home, err := v.homeOf(p)
	if err != nil {
		return nil, err
	}
	plan, err := home.Editor.Plan(request)
	if err == nil && p.Shared {
		plan.Notes = append(plan.Notes, whereShared(home))
		err = home.Editor.Settled()
	}
	return plan, err
}

func (v *View) message(record *change.Record, approver string) string {
	original, _ := v.ChangeState(record.Reverts)
	described := record.Proposal
	described.Evidence = v.evidenceOf(record)
	return change.Message(&described, approver, string(original.Commit))
}

func (v *View) mustBeOpen(record *change.Record) error {
	switch {
	case record.Applied != nil:
		how := "approved"
		if record.Applied.Via == change.ByPolicy {
			how = "applied automatically"
		}
		return problem.Refused("%s was %s already, as commit %s", v.Name(record), how, gitrepo.Hash(record.Applied.Commit).Short()).Next("see `hone changes`")
	case record.Rejected != nil:
		return problem.Refused("%s was rejected", v.Name(record)).Next("to bring it back: `hone reopen %s`", record.ID)
	case record.Withdrawn != nil:
		return problem.Refused("%s was withdrawn: %s", v.Name(record), record.Withdrawn.Reason).Next("see `hone proposals`")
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

// Approve commits a proposal.
func (tx *Tx) Approve(id string, via change.Via) (outcome Outcome, err error) {
	record, err := tx.Find(id)
	if err != nil {
		return outcome, err
	}
	if err := cmp.Or(tx.mustBeOpen(record), tx.mustHaveItsRule(record), tx.MayApprove(via), tx.W.Editor.Settled()); err != nil {
		return outcome, err
	}
	request, err := tx.request(&record.Proposal)
	if err != nil {
		return outcome, err
	}
	marked, err := tx.markEvidence(&record.Proposal, record.Kind != change.Revert)
	if err != nil {
		return outcome, err
	}
	offBranch, err := tx.keepForPullRequest(record.ID)
	if err != nil {
		return outcome, err
	}
	warnings, notes := tx.obstacles(&record.Proposal)
	warnings = append(warnings, offBranch, tx.lateRival(record))
	plan, err := tx.commit(record, request, via, append(marked, tx.onGuardApproved(record)...))
	if errors.Is(err, guidance.ErrNoChange) {
		err = stale("HEAD already is as it would leave it")
	}
	if err != nil {
		return outcome, err
	}
	for _, warning := range warnings {
		if warning != "" {
			tx.W.Warn(warning)
		}
	}
	plan.Notes = append(plan.Notes, notes...)
	return tx.outcome(record, plan), nil
}

func (v *View) outcome(record *change.Record, plan *guidance.Plan) Outcome {
	s, committed := v.ChangeState(cmp.Or(record.Reverts, record.ID))
	if !committed {
		s = history.ChangeState{Record: record, Status: history.Absent}
	}
	return Outcome{ViewChange(s), record.ID, plan.Diff, append([]string{}, plan.Notes...), v.W.IsDryRun()}
}

// automatically marks, in its message, a commit that no person approved.
const automatically = "(applied automatically)"

// commit makes a proposal's commit and records it, together with any further events, as one operation.
func (tx *Tx) commit(record *change.Record, request guidance.Request, via change.Via, further []event.Event) (*guidance.Plan, error) {
	check := func(plan *guidance.Plan) error {
		return cmp.Or(tx.refuseSecrets(record, plan), fresh(&record.Proposal, plan))
	}
	home, err := tx.homeOf(&record.Proposal)
	if err != nil {
		return nil, err
	}
	if tx.W.IsDryRun() {
		plan, err := tx.planFor(&record.Proposal, request)
		if err == nil {
			err = check(plan)
		}
		if err != nil {
			return nil, err
		}
		return plan, home.Editor.Pretend(plan, record.Reverts)
	}
	author := home.Author()
	approver := tx.W.Person()
	switch via {
	case change.ByPolicy:
		author = gitrepo.Hone
		approver = "nobody " + automatically
	case change.ByAgent:
		approver = "nobody (recorded after the edit)"
	}
	events := func(commit gitrepo.Hash) []event.Event {
		approval := change.Approval{Commit: string(commit), Via: via, Committed: tx.W.Now, Clone: request.Writer.Clone}
		applied := tx.Decision(event.ProposalApplied, record.ID, approval)
		applied.By = approver
		return append(further, applied)
	}
	commitment := guidance.Commitment{
		Request:    request,
		Authorship: guidance.Authorship{Author: author, When: tx.W.Now, Message: tx.message(record, approver)},
		Check:      check,
	}
	var plan *guidance.Plan
	if record.Shared {
		plan, err = tx.commitShared(home, commitment, events)
	} else {
		commitment.Record = func(commit gitrepo.Hash) (guidance.LedgerBatch, error) {
			return tx.W.NewBatch("Apply "+record.ID, events(commit)...)
		}
		plan, _, err = tx.W.Editor.Apply(commitment)
	}
	if err != nil {
		return nil, err
	}
	return plan, tx.load()
}

// Reject closes proposals, all or none. Their lessons are not proposed again on the same evidence.
func (tx *Tx) Reject(ids []string, reason string) (rejected change.Records, err error) {
	if err := tx.W.Clean(&reason); err != nil {
		return nil, err
	}
	var events []event.Event
	for _, id := range ids {
		record, err := tx.Find(id)
		if err != nil {
			return nil, err
		}
		if err := tx.mustBeOpen(record); err != nil {
			return nil, err
		}
		if rejected.Find(record.ID) == nil {
			rejected = append(rejected, record)
			events = append(events, tx.Decision(event.ProposalRejected, record.ID, change.Closing{Reason: reason}))
		}
	}
	return rejected, tx.Record("Reject "+rejected[0].ID, events...)
}

// Pin exempts a change from every automatic revert, or ends that.
func (tx *Tx) Pin(id string, pinned bool) (ChangeView, error) {
	s, err := tx.FindChange(id)
	if err != nil || s.Pinned == pinned {
		return ViewChange(s), err
	}
	events := []event.Event{tx.Decision(event.ChangeUnpinned, s.ID, nil)}
	if pinned {
		events[0].Type = event.ChangePinned
		for _, revert := range tx.Records.RevertsOf(s.ID).Where((*change.Record).Open) {
			events = append(events, Withdrawal(revert.ID, "the rule was pinned"))
		}
	}
	err = tx.Record("Pin "+s.ID, events...)
	s, _ = tx.ChangeState(s.ID)
	return ViewChange(s), err
}

// HeldForReview says why a proposal may not apply by itself under `apply: auto`, or "".
func (v *View) HeldForReview(record *change.Record) (string, error) {
	if reason := cmp.Or(record.NeedsReview(), v.lateRival(record)); reason != "" {
		return reason, nil
	}
	if warnings, _ := v.obstacles(&record.Proposal); len(warnings) > 0 {
		return warnings[0], nil
	}
	if worded, _ := v.W.Entry(record.WordedBy); worded != nil && worded.From != "" {
		return "its wording came from someone else's workspace", nil
	}
	edited, err := v.W.Editor.EditedSince(record.Edits[0].Path, v.W.Now.Add(-24*time.Hour))
	if edited {
		return "someone else edited " + record.Target + " in the last 24 hours", err
	}
	return "", err
}
