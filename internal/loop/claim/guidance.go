package claim

import (
	"slices"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/model/slot"
	"hone/internal/store/history"
)

func cites(p *change.Proposal, entryIDs []string) bool {
	return slices.ContainsFunc(p.Evidence, func(id string) bool { return slices.Contains(entryIDs, id) })
}

// linkedGuidance returns the active changes that cite the entries: single lines before other changes, and each group
// newest first. A dream is represented by its items that cite them.
func linkedGuidance(view *review.View, entryIDs []string) []history.ChangeState {
	var lines, others []history.ChangeState
	for _, s := range slices.Backward(slices.Concat(view.Items, view.Changes)) {
		if s.Status != history.Active || !s.Promotes() || !cites(&s.Proposal, entryIDs) {
			continue
		}
		if isLine(s) {
			lines = append(lines, s)
		} else if !s.HasItems() {
			others = append(others, s)
		}
	}
	return append(lines, others...)
}

func isLine(s history.ChangeState) bool {
	_, _, isRule := s.Rule()
	return isRule
}

// propose opens what a disposition calls for on the rule, or the waiting proposal, that came from the pattern.
func propose(tx *review.Tx, p pattern.Pattern, claim entry.Claim, updated *Updated) (err error) {
	if claim.Disposition == "" || claim.Disposition == entry.Retain {
		return nil
	}
	ids := p.IDs()
	linked := linkedGuidance(tx.View, ids)
	waiting := tx.Waiting().Where(func(r *change.Record) bool { return r.IsRule() && cites(&r.Proposal, ids) })
	reword := func(old *change.Proposal, replace string) (*change.Record, error) {
		return tx.Propose(review.RuleRequest{
			Pattern: p, Lesson: lesson.Lesson{Text: claim.Text, Origin: entry.FromAgent}, Trigger: change.ClaimReview,
			Target: old.Target, Global: old.Project == "", Replace: replace,
		})
	}
	var opened *change.Record
	switch {
	case len(linked) > 0 && claim.Disposition == entry.Retire:
		opened, err = tx.ProposeRevert(ownRuleOnly(linked[0]), review.Undo{
			Trigger: change.ClaimReview,
			Reason:  "Its claim was retired: " + claim.Reason,
			Force:   true,
		})
		linked = linked[1:]
	case len(linked) > 0 && isLine(linked[0]):
		opened, err = reword(&linked[0].Proposal, linked[0].ID)
		linked = linked[1:]
	case len(waiting) > 0 && rewords(claim.Disposition):
		opened, err = reword(&waiting[0].Proposal, waiting[0].Replaces)
	case len(linked) == 0:
		updated.note("no rule in force came from this entry, so there is no guidance to change")
	}
	for _, s := range linked {
		updated.note("%s in %s came from this entry, and stays: edit it, or run `hone revert %[1]s`", s.ID, s.Target)
	}
	if opened != nil && err == nil {
		updated.Proposal = new(tx.ViewProposal(opened))
	}
	return err
}

// ownRuleOnly keeps the revert of a revised rule from bringing back the wording that it replaced.
func ownRuleOnly(s history.ChangeState) history.ChangeState {
	if path, rule, isRule := s.Rule(); isRule {
		s.Record = new(*s.Record)
		s.Edits = []change.Edit{{Path: path, Slots: []slot.Edit{rule}}}
	}
	return s
}

// Revised returns the wording that a review of a claim put in place of a pattern's own.
func Revised(p pattern.Pattern) (lesson.Lesson, bool) {
	for _, record := range slices.Backward(p.Entries) {
		for _, claim := range record.Claims {
			if rewords(claim.Disposition) && claim.Text != "" {
				origin := entry.FromAgent
				if record.Imported != nil {
					origin = entry.FromImport
				}
				return lesson.Lesson{
					Text:   claim.Text,
					Topic:  lesson.TopicOf(claim.Text, p.Plain()),
					Origin: origin,
					Entry:  record.ID,
				}, true
			}
		}
	}
	return lesson.Lesson{}, false
}

// WithdrawDoubted closes the promotions and skills that hone proposed by itself on a claim that has since
// come into doubt. Once the claim is verified, the cycle proposes them again.
func WithdrawDoubted(tx *review.Tx) (change.Records, error) {
	var events []event.Event
	for _, record := range tx.Waiting() {
		asked := record.Trigger == change.Requested || record.Trigger == change.ClaimReview
		if asked || !record.Kind.Traits().WaitsOnClaims {
			continue
		}
		p, err := tx.W.PatternOf(record.Evidence)
		if err != nil {
			return nil, err
		}
		if reason := reasonToWithdraw(tx.View, record, p); reason != "" {
			events = append(events, review.Withdrawal(record.ID, reason))
		}
	}
	if err := tx.Record("Withdraw proposals whose claims are in doubt", events...); err != nil {
		return nil, err
	}
	withdrawn := make(change.Records, len(events))
	for i, e := range events {
		withdrawn[i] = tx.Records.Find(e.Subject)
	}
	return withdrawn, nil
}

// reasonToWithdraw says why the entries behind an open proposal now forbid it, or "".
func reasonToWithdraw(view *review.View, record *change.Record, p pattern.Pattern) string {
	if record.Kind == change.Skill {
		// A skill is worded from a best practice. Any other entry it only cites.
		for _, practice := range p.Entries {
			if doubt := practice.Doubt(); doubt != "" && practice.Kind == entry.BestPractice {
				return "it rests on " + practice.ID + ", and " + doubt
			}
		}
		return ""
	}
	if len(p.Entries) == 0 {
		return ""
	}
	// With its proposal open, a pattern is merely covered, unless its entries now forbid a rule.
	if _, held := view.Consider(p, true); held.Hold == review.Blocked || held.Hold == review.Declined {
		return held.Reason
	}
	return ""
}
