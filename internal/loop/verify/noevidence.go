package verify

import (
	"fmt"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/store/history"
	"hone/internal/store/index"
	"hone/internal/text/strutil"
)

// The steps that hone takes when a change has no evidence either way, a week of use apart.
const (
	stepRemind = iota + 1
	stepAsk
	stepRevert
	daysPerStep = 7
)

// A longer pause than this is a holiday, and does not count as time in use.
const longestPause = week + day/2

// activePeriod is a stretch of use with no holiday in it.
type activePeriod struct{ First, Last time.Time }

func extend(activePeriods []activePeriod, at time.Time) []activePeriod {
	if len(activePeriods) == 0 || at.Sub(activePeriods[len(activePeriods)-1].Last) > longestPause {
		return append(activePeriods, activePeriod{at, at})
	}
	activePeriods[len(activePeriods)-1].Last = at
	return activePeriods
}

// timeInUse is how long the agent has been in use since a moment. Holidays do not count.
func (v *Verifier) timeInUse(since time.Time) (used time.Duration, err error) {
	if v.activePeriods == nil {
		v.activePeriods, err = index.Cached(v.view.W.Index, index.NewKey("active periods", v.timelineInputs()),
			func() ([]activePeriod, error) {
				t, err := v.timeline()
				if err != nil {
					return nil, err
				}
				return t.activePeriods, nil
			})
	}
	last := since
	for _, s := range v.activePeriods {
		if !s.Last.After(last) {
			continue
		}
		if s.First.Sub(last) > longestPause {
			last = s.First
		}
		used += s.Last.Sub(last)
		last = s.Last
	}
	if last.After(since) {
		used += min(v.view.W.Now.Sub(last), day)
	}
	return used, err
}

// daysOverdue counts the days of use since a change's first verdict was due.
func (v *Verifier) daysOverdue(s history.ChangeState) (int, error) {
	used, err := v.timeInUse(measuredFrom(s).at)
	return max(int(used/day)-v.view.W.Config.VerifyAfterDays, 0), err
}

func stepTaken(s history.ChangeState) (step int) {
	for _, reminder := range s.Reminders {
		step = max(step, reminder.Step)
	}
	return step
}

// escalate reminds the user of a change with no evidence, and a week later proposes its revert. Each step is taken
// once.
func (v *Recorder) escalate(r Report) (actions []Action, err error) {
	s := r.state
	overdue, err := v.daysOverdue(s)
	step := min(overdue/daysPerStep, stepAsk)
	switch {
	case err != nil || step < stepRemind || v.view.Protected(s) != "":
		return nil, err
	case step == stepAsk && v.openRevert(s) == nil: // That includes one that a pin, since removed, withdrew.
		reason := "Nothing has shown whether this helps. Give evidence (" + howToJudge(s) + "), or reject this to keep the rule."
		if v.revertsUnproven(s) && review.NeedsPerson(s) == "" {
			reason += " Otherwise it applies after " + strutil.Plural(max(stepRevert*daysPerStep-overdue, 1),
				"more day") + " of use."
		}
		actions, err = v.proposeRevert(r, review.Undo{Trigger: change.NoEvidence, Reason: reason}, reason)
	case step > stepTaken(s):
		actions = []Action{{Change: s.ID, What: Reminded,
			Detail: fmt.Sprintf("Its verdict is %d days overdue, with no evidence either way. To judge it: %s",
				overdue, howToJudge(s))}}
	}
	if err != nil || step <= stepTaken(s) {
		return actions, err
	}
	return actions, v.tx.Record("Remind of "+s.ID, review.Observation(event.ChangeOverdue, s.ID, change.Reminder{Step: step}))
}

func (v *Verifier) revertsUnproven(s history.ChangeState) bool {
	return !s.Applied.Personal() || v.view.W.Config.RevertUnproven
}

// noEvidenceRevertDue reports whether a revert for lack of evidence may apply by itself. It never may on the day that
// it was proposed.
func (v *Verifier) noEvidenceRevertDue(s history.ChangeState, revert *change.Record) (bool, error) {
	if !v.revertsUnproven(s) || v.view.Protected(s) != "" {
		return false, nil
	}
	if overdue, err := v.daysOverdue(s); err != nil || overdue < stepRevert*daysPerStep {
		return false, err
	}
	if used, err := v.timeInUse(revert.Opened.At); err != nil || used < day {
		return false, err
	}
	r, err := v.Report(s)
	return err == nil && r.noEvidence, err
}
