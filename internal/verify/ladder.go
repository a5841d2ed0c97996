package verify

import (
	"fmt"

	"hone/internal/change"
	"hone/internal/event"
	"hone/internal/history"
	"hone/internal/review"
)

// The steps of the no-evidence ladder, a week of use apart.
const (
	stepRemind = iota + 1
	stepAsk
	stepRevert
	daysPerStep = 7
)

// rung is the step that a change with no evidence has reached.
func (v *Verifier) rung(s history.Standing) int {
	daysOverdue := int(timeInUse(v.moments, s.Applied.Committed, v.d.W.Now)/day) - v.d.W.Config.VerifyAfterDays
	return min(max(daysOverdue, 0)/daysPerStep, stepRevert)
}

func taken(s history.Standing) (step int) {
	for _, reminder := range s.Reminders {
		step = max(step, reminder.Step)
	}
	return step
}

// climb takes the steps before the last, each once.
func (v *Verifier) climb(s history.Standing) ([]Action, error) {
	step := min(v.rung(s), stepAsk)
	if step <= taken(s) || v.d.Protected(s) != "" {
		return nil, nil
	}
	judge := fmt.Sprintf("hone verify %s --outcome O --evidence T", s.ID)
	actions := []Action{{Change: s.ID, What: Reminded, Detail: "its check is a week overdue, with no evidence either way; to judge it: " + judge}}
	if step == stepAsk {
		reason := "Nothing has shown whether this helps. Give evidence (" + judge + "), or reject this to keep it."
		if v.revertsUnproven(s) {
			reason += " Otherwise it applies after another week of use."
		}
		var err error
		if actions, err = v.proposeRevert(s, review.Undo{Trigger: change.NoEvidence, Reason: reason}); err != nil {
			return nil, err
		}
	}
	return actions, v.d.Record("Remind of "+s.ID, review.Observation(event.ChangeOverdue, s.ID, change.Reminder{Step: step}))
}

func (v *Verifier) revertsUnproven(s history.Standing) bool {
	return !s.Applied.Personal() || v.d.W.Config.RevertUnproven
}

// ladderApplies reports whether the last step is due. It never comes on the day that the revert was proposed.
func (v *Verifier) ladderApplies(s history.Standing, revert *change.Record) bool {
	if revert.Trigger != change.NoEvidence || !v.revertsUnproven(s) || v.d.Protected(s) != "" || v.rung(s) < stepRevert {
		return false
	}
	r, err := v.Report(s)
	return err == nil && r.silent && timeInUse(v.moments, revert.Opened.At, v.d.W.Now) >= day
}
