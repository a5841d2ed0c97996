package verify

import (
	"cmp"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

// NextStep says what hone will do about a change, or "".
func NextStep(view *review.View, id string) (string, error) {
	v, err := New(view)
	if err != nil {
		return "", err
	}
	s, err := view.FindChange(id)
	if err != nil {
		return "", err
	}
	r, err := v.Report(s)
	return r.Next, err
}

// setNextStep says what hone will do about the change.
func (v *Verifier) setNextStep(r *Report) {
	switch revert := v.openRevert(r.state); {
	case revert != nil:
		r.RevertProposal = revert.ID
		r.Next = "Revert " + v.view.Name(revert) + " " + v.fateOf(revert, *r) + "."
	case failed(r.Verdict):
		r.Next = cmp.Or(v.keptBecause(*r), v.comingRevert(*r))
	case r.NextCheck.After(v.view.W.Now):
		r.Next = "It is checked on " + r.NextCheck.Format(time.DateOnly) + "."
	}
	v.offerGuard(r)
}

// fateOf says what will become of a change's open revert.
func (v *Verifier) fateOf(revert *change.Record, r Report) string {
	switch {
	case isWithdrawable(revert) && !failed(r.Verdict) && !r.noEvidence:
		return "is withdrawn by the next cycle, since new evidence came in"
	case v.revertsAtOnce(r):
		return "is applied by the next cycle, unless you reject it"
	case revert.Trigger == change.NoEvidence:
		return "is open for want of evidence"
	}
	return v.whenApplied(revert)
}

// comingRevert says what the cycle will do about a failed change that has no revert open.
func (v *Verifier) comingRevert(r Report) string {
	if !IsWatched(r.state) {
		return "No revert is open. `hone revert " + r.ID + "` proposes one."
	}
	if _, err := v.view.PreviewRevert(r.state, review.Undo{Force: true}); err != nil {
		return "It cannot be reverted as things stand: " + problem.Explain(err)
	}
	if why := v.waitsBecause(r); why != "" {
		return "The next cycle proposes to revert it. That will wait for a person: " + why + "."
	}
	if v.revertsAtOnce(r) {
		return "The next cycle reverts it, unless you pin it."
	}
	return "The next cycle proposes to revert it."
}

// revertsAtOnce reports whether the cycle reverts a change without waiting for anyone.
func (v *Verifier) revertsAtOnce(r Report) bool {
	return failed(r.Verdict) && v.graceDays(r) == 0 && v.keptBecause(r) == "" && v.waitsBecause(r) == ""
}

// graceDays is how long the revert of a failed change waits once it is shown.
func (v *Verifier) graceDays(r Report) int {
	if r.Verdict == verdict.Worse {
		return 0
	}
	return v.view.W.Config.GraceDays
}

// waitsBecause says why the revert of a change would wait for a person, or "".
func (v *Verifier) waitsBecause(r Report) string {
	switch why := review.NeedsPerson(r.state); {
	case why != "":
		return why
	case len(v.rejectedReverts(r.state)) > 0:
		return "an earlier revert of it was rejected"
	case r.remedy && r.JudgedBy == "" && failed(r.Verdict):
		return "the rule was never meant to prevent the failure"
	case r.askedAgain:
		return "the user still asks for what the rule says"
	}
	return ""
}

func (v *Verifier) openRevert(s history.ChangeState) *change.Record {
	if open := v.view.Records.RevertsOf(s.ID).Where((*change.Record).Open); len(open) > 0 {
		return open[len(open)-1]
	}
	return nil
}

func (v *Verifier) whenApplied(revert *change.Record) string {
	if revert.GraceDays == nil {
		return "waits for a person"
	}
	if why := v.view.RevertWaits(revert); why != "" {
		return "waits for a person: " + why
	}
	if due := revert.Due(); !due.IsZero() {
		return "is applied by the cycle from " + due.Format(time.DateOnly) + ", unless you reject it"
	}
	return "applies " + strutil.Plural(*revert.GraceDays, "day") + " after `hone proposals` first shows it"
}
