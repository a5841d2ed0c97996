package review

import (
	"cmp"
	"errors"
	"fmt"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
)

// Undo asks for a change to be reverted.
type Undo struct {
	Trigger change.Trigger
	Reason  string
	// GraceDays lets the cycle apply the revert; nil waits for a person.
	GraceDays *int
	// Force removes a rule even though it was edited by hand.
	Force bool
}

// Revert opens a proposal to revert a change, or any commit that touched only guidance files.
func (tx *Tx) Revert(id string, undo Undo) (*change.Record, error) {
	if err := cmp.Or(tx.W.Editor.Settled(), tx.W.Clean(&undo.Reason)); err != nil {
		return nil, err
	}
	s, err := tx.FindChange(id)
	if errors.Is(err, ErrUnknown) {
		if commit := tx.W.Repo.Resolve(id); commit != "" {
			return tx.revertCommit(commit, undo)
		}
	}
	if err != nil {
		return nil, err
	}
	return tx.ProposeRevert(s, undo)
}

func (v *View) draftRevert(s history.ChangeState, undo Undo) (*change.Proposal, error) {
	if err := revertible(s); err != nil {
		return nil, err
	}
	p := v.revertOf(s, undo)
	if path, _, isRule := s.Rule(); isRule && s.Edited {
		if !undo.Force {
			return nil, v.editedByHand(s, path)
		}
		takeOutAsEdited(p, s)
	}
	if len(s.Items) > 0 {
		var err error
		if p.Edits, err = v.undoItems(s, undo.Force); err != nil {
			return nil, err
		}
	}
	err := v.complete(p)
	if s.HasItems() && errors.Is(err, guidance.ErrOverBudget) {
		withoutRestoring(p)
		err = v.complete(p)
	}
	return p, err
}

// PreviewRevert shows what reverting a change would do, and opens nothing.
func (v *View) PreviewRevert(s history.ChangeState, undo Undo) (ProposalView, error) {
	p, err := v.draftRevert(s, undo)
	if err != nil {
		return ProposalView{}, err
	}
	return v.ViewProposal(&change.Record{Proposal: *p}), nil
}

// RevertAsPreviewed reverts a change, provided that its preview is still at a revision.
func (tx *Tx) RevertAsPreviewed(s history.ChangeState, undo Undo, revision string, via change.Via) (Outcome, error) {
	preview, err := tx.PreviewRevert(s, undo)
	if err := cmp.Or(err, tx.MayApprove(via)); err != nil {
		return Outcome{}, err
	}
	if preview.Revision != revision {
		return Outcome{}, problem.Refused("the revert of %s has changed since it was shown", s.ID).Next("nothing was changed; look at it again")
	}
	return tx.RevertNow(s.ID, undo, via)
}

// RevertNow proposes a revert and approves it. If it may not be approved, nothing is proposed.
func (tx *Tx) RevertNow(id string, undo Undo, via change.Via) (Outcome, error) {
	if err := tx.MayApprove(via); err != nil {
		return Outcome{}, err
	}
	record, err := tx.Revert(id, undo)
	if err != nil {
		return Outcome{}, err
	}
	return tx.Approve(record.ID, via)
}

// ProposeRevert opens a proposal to revert a change, or returns the one that is open.
func (tx *Tx) ProposeRevert(s history.ChangeState, undo Undo) (*change.Record, error) {
	p, err := tx.draftRevert(s, undo)
	if err != nil {
		return nil, err
	}
	var events []event.Event
	for _, earlier := range tx.Records.RevertsOf(s.ID).Where((*change.Record).Open) {
		if hastens := p.GraceDays != nil && (earlier.GraceDays == nil || *p.GraceDays < *earlier.GraceDays); earlier.Digest == p.Digest && !hastens {
			return earlier, nil
		}
		events = append(events, Withdrawal(earlier.ID, "proposal "+p.ID+" takes its place"))
	}
	return tx.open(p, events...)
}

func revertible(s history.ChangeState) error {
	switch {
	case s.Status == history.Reverted:
		return problem.Refused("%s was reverted already, by commit %s", s.ID, s.Removal.Short()).Next("see `hone changes`")
	case s.Status == history.Superseded:
		return problem.Refused("%s was replaced by %s", s.ID, s.SupersededBy).Next("revert that one to bring it back")
	case s.Status == history.Absent && s.Applied.Via == change.ByImport:
		return problem.Refused("%s was imported, and no commit here has its text", s.ID).Next("if it is in %s, commit that file first", s.Target)
	case s.Status == history.Absent && s.Shared:
		return problem.Refused("%s was shared in %s, which is not here or is on a branch without it", s.ID, s.Target).
			Next("in that repository, switch to a branch that has commit %s", s.Commit.Short())
	case s.Status == history.Absent:
		return problem.Refused("this branch never had %s", s.ID).Next("switch to a branch that has commit %s", s.Commit.Short())
	case s.Uncommitted:
		return problem.Refused("rule %s is on disk but has dropped out of HEAD", s.ID).Next("commit %s first, or delete the rule by hand", s.Target)
	}
	return nil
}

func (v *View) revertOf(s history.ChangeState, undo Undo) *change.Proposal {
	p := &change.Proposal{
		Kind: change.Revert, Trigger: undo.Trigger, Reverts: s.ID, Target: s.Target, Text: s.Text, Project: s.Project,
		Package: s.Package, Shared: s.Shared,
		Edits: s.Inverse(string(s.Commit)), Evidence: s.Evidence, Origin: entry.FromAgent, Impact: change.Medium,
		Motivation: cmp.Or(undo.Reason, "Reverted on request."), GraceDays: undo.GraceDays,
	}
	if undo.Trigger == change.Verification {
		p.Impact = change.High
	}
	p.ID = v.Records.UnusedID(v.W.Config.Ledger, *p)
	return p
}

func (v *View) editedByHand(s history.ChangeState, path string) error {
	place := path
	var content []byte
	if home, err := v.homeOf(&s.Proposal); err == nil {
		content, _ = home.Editor.OnDisk(path)
	}
	if file, err := slot.Parse(content); err == nil {
		if found, ok := file.Find(s.ID); ok {
			place = fmt.Sprintf("%s, line %d", path, found.Open+1)
			if found.Close > found.Open+2 {
				place = fmt.Sprintf("%s, lines %d-%d", path, found.Open+1, found.Close-1)
			}
		}
	}
	return problem.Refused("conflict in %s: rule %s was edited by hand after its commit", place, s.ID).
		Next("nothing was changed; to remove it as it now reads, run `hone revert %s --force`", s.ID)
}

func takeOutAsEdited(p *change.Proposal, s history.ChangeState) {
	for _, edit := range p.Edits {
		for i := range edit.Slots {
			if edit.Slots[i].ID == s.ID {
				edit.Slots[i].From = s.Body
			}
		}
	}
	p.Warnings = append(p.Warnings, "the rule was edited by hand, and that wording goes too")
}
