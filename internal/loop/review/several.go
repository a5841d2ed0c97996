package review

import (
	"errors"
	"slices"

	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/guidance"
)

// Choice is the answer to one of several proposals that were shown together.
type Choice struct {
	ID, Revision string
	// Approve is false to reject it.
	Approve bool
}

// Decided is what came of a choice.
type Decided struct {
	Choice
	// Record is nil if there is no such proposal.
	Record *change.Record
	// Outcome is set for an approval.
	Outcome Outcome
	// Refusal says why the choice was not carried out.
	Refusal error
}

// DecideSeveral carries out choices in order, guards last since they need their rules. Each approval is a commit
// of its own, and a choice that is refused costs no other. Two rules that contradict each other both stay open.
func (tx *Tx) DecideSeveral(choices []Choice, via change.Via) []Decided {
	var guards, others []Decided
	for _, choice := range choices {
		decided := Decided{Choice: choice, Record: tx.Records.Find(choice.ID)}
		if _, decided.Refusal = tx.Viewed(choice.ID, choice.Revision); decided.Refusal == nil && choice.Approve {
			decided.Refusal = tx.mustAgreeWithOthers(decided.Record, choices)
		}
		if decided.Record != nil && decided.Record.Kind == change.Guard && choice.Approve {
			guards = append(guards, decided)
		} else {
			others = append(others, decided)
		}
	}
	all := slices.Concat(others, guards)
	for i := range all {
		switch decided := &all[i]; {
		case decided.Refusal != nil:
		case decided.Approve:
			decided.Outcome, decided.Refusal = tx.Approve(decided.ID, via)
			if errors.Is(decided.Refusal, guidance.ErrOverBudget) {
				decided.Refusal = problem.Refused("the budget of %s is full", decided.Record.Target)
			}
		default:
			_, decided.Refusal = tx.Reject([]string{decided.ID}, "")
		}
	}
	return all
}

func (v *View) mustAgreeWithOthers(record *change.Record, choices []Choice) error {
	for _, choice := range choices {
		other := v.Records.Find(choice.ID)
		if choice.Approve && other != nil && v.relateProposals(record, other) == contradicts {
			return problem.Refused("it contradicts %s, which was chosen too", v.Name(other)).Next("approve only one of them")
		}
	}
	return nil
}
