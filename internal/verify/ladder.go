package verify

import (
	"fmt"
	"time"

	"hone/internal/change"
	"hone/internal/event"
	"hone/internal/history"
	"hone/internal/review"
	"hone/internal/session"
)

// The steps of the no-evidence ladder, a week of use apart.
const (
	stepRemind = iota + 1
	stepAsk
	stepRevert
	daysPerStep = 7
)

// A silence longer than this is a holiday.
const holiday = 7*24*time.Hour + 12*time.Hour

// timeInUse is how long the agent has been in use since a moment. Holidays do not count.
func timeInUse(moments []session.Moment, since, now time.Time) (used time.Duration) {
	last := since
	for _, m := range moments {
		if m.Imported || !m.At.After(last) || m.At.After(now) {
			continue
		}
		if gap := m.At.Sub(last); gap <= holiday {
			used += gap
		}
		last = m.At
	}
	if last.After(since) {
		used += min(now.Sub(last), 24*time.Hour)
	}
	return used
}

// daysOverdue counts the days of use since a change's first verdict was due.
func (v *Verifier) daysOverdue(s history.Standing) int {
	return max(int(timeInUse(v.moments, s.Applied.Committed, v.d.W.Now)/day)-v.d.W.Config.VerifyAfterDays, 0)
}

func taken(s history.Standing) (step int) {
	for _, reminder := range s.Reminders {
		step = max(step, reminder.Step)
	}
	return step
}

// climb takes the steps before the last, each once.
func (v *Verifier) climb(s history.Standing) (actions []Action, err error) {
	overdue := v.daysOverdue(s)
	step := min(overdue/daysPerStep, stepAsk)
	switch {
	case step < stepRemind || v.d.Protected(s) != "":
		return nil, nil
	case step == stepAsk && v.openRevert(s) == nil: // That includes one that a pin, since removed, withdrew.
		reason := "Nothing has shown whether this helps. Give evidence (" + howToJudge(s) + "), or reject this to keep the rule."
		if v.revertsUnproven(s) && needsPerson(s) == "" {
			reason += " Otherwise it applies after " + review.Plural(max(stepRevert*daysPerStep-overdue, 1), "more day") + " of use."
		}
		actions, err = v.proposeRevert(s, review.Undo{Trigger: change.NoEvidence, Reason: reason}, reason)
	case step > taken(s):
		actions = []Action{{Change: s.ID, What: Reminded,
			Detail: fmt.Sprintf("Its verdict is %d days overdue, with no evidence either way. To judge it: %s", overdue, howToJudge(s))}}
	}
	if err != nil || step <= taken(s) {
		return actions, err
	}
	return actions, v.d.Record("Remind of "+s.ID, review.Observation(event.ChangeOverdue, s.ID, change.Reminder{Step: step}))
}

func (v *Verifier) revertsUnproven(s history.Standing) bool {
	return !s.Applied.Personal() || v.d.W.Config.RevertUnproven
}

// ladderApplies reports whether the last step is due. It never comes on the day that the revert was proposed.
func (v *Verifier) ladderApplies(s history.Standing, revert *change.Record) (bool, error) {
	if !v.revertsUnproven(s) || v.d.Protected(s) != "" || v.daysOverdue(s) < stepRevert*daysPerStep {
		return false, nil
	}
	r, err := v.Report(s)
	return err == nil && r.silent && timeInUse(v.moments, revert.Opened.At, v.d.W.Now) >= day, err
}
