package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/store/history"
)

// Action is something that verification did, or held back, about one change.
type Action struct {
	Change string `json:"change"`
	// What is one of the constants below.
	What   string `json:"action"`
	Detail string `json:"detail"`
	// Verdict is the one that was recorded, for Judged.
	Verdict verdict.Verdict `json:"verdict,omitempty"`
	// Diff is that of a revert that was applied.
	Diff string `json:"diff,omitempty"`
}

// What an action did.
const (
	Judged        = "judged"
	Regression    = "possible_regression"
	Reminded      = "reminder"
	Proposed      = "revert_proposed"
	GuardProposed = "guard_proposed"
	Withdrawn     = "revert_withdrawn"
	Reverted      = "reverted"
	Held          = "held"
)

// RegressionWarning explains a possible regression.
const RegressionWarning = "The same command has failed in other ways more often since the commit."

// Outcomes lists the verdicts that someone may record.
var Outcomes = []verdict.Verdict{verdict.Effective, verdict.Ineffective, verdict.Worse, verdict.Inconclusive}

// Recorder is a Verifier that also records verdicts, and opens and applies reverts.
type Recorder struct {
	*Verifier
	tx *review.Tx
}

// NewRecorder starts on the activity as it is now.
func NewRecorder(tx *review.Tx) (*Recorder, error) {
	verifier, err := New(tx.View)
	return &Recorder{verifier, tx}, err
}

// Judge records a person's or an agent's verdict, and does what follows from it.
func (v *Recorder) Judge(id string, outcome verdict.Verdict, evidence string) (report Report, actions []Action, err error) {
	if outcome == "" || strings.TrimSpace(evidence) == "" {
		return report, nil, problem.Usage("a judgement needs both --outcome and --evidence").Next("say what you saw, and when")
	}
	s, err := v.view.FindChange(id)
	if err != nil {
		return report, nil, err
	}
	if s.Status != history.Active {
		return report, nil, problem.Refused("%s is %s, so there is nothing to judge", s.ID, s.Status).Next("see `hone changes`")
	}
	if err := v.view.W.Clean(&evidence); err != nil {
		return report, nil, err
	}
	finding := change.Finding{Verdict: outcome, Commit: string(s.Commit), Evidence: evidence}
	if err := v.tx.Record("Judge "+s.ID, v.view.Decision(event.ChangeJudged, s.ID, finding)); err != nil {
		return report, nil, err
	}
	s, _ = v.view.ChangeState(s.ID)
	if report, err = v.Report(s); err != nil || v.view.W.Editor.Settled() != nil {
		return report, nil, err
	}
	if actions, err = v.actOn(report); err != nil {
		return report, nil, err
	}
	v.setNextStep(&report)
	return report, actions, nil
}

// IsWatched reports whether the cycle measures a change. It leaves out an ordinary commit that someone asked to
// revert, and an imported change, which has no baseline.
func IsWatched(s history.ChangeState) bool {
	return s.Measured() && s.Applied.Via != change.ByGit && s.Applied.Via != change.ByImport
}

// Run records the verdicts that are new, and opens the reverts that follow from them.
// Trouble with one change does not hold up the others.
func (v *Recorder) Run() (actions []Action, err error) {
	var reports []Report
	var findings []event.Event
	for _, s := range v.view.Active() {
		if !IsWatched(s) {
			continue
		}
		r, err := v.Report(s)
		if err != nil {
			return nil, err
		}
		reports = append(reports, r)
		if r.isNewVerdict {
			finding := change.Finding{
				Verdict:    r.Verdict,
				Commit:     string(r.Commit),
				Before:     r.Before,
				After:      r.After,
				Confidence: r.Confidence,
			}
			findings = append(findings, review.Observation(event.ChangeJudged, r.ID, finding))
		}
	}
	if err := v.tx.Record("Record verdicts", findings...); err != nil {
		return nil, err
	}
	for _, r := range reports {
		if r.isNewVerdict {
			actions = append(actions, Action{Change: r.ID, What: Judged, Verdict: r.Verdict, Detail: r.Explanation})
		}
		if r.regressing {
			actions = append(actions, Action{Change: r.ID, What: Regression, Detail: RegressionWarning})
		}
		taken, failure := v.actOn(r)
		actions = append(actions, taken...)
		err = cmp.Or(err, failure)
	}
	return actions, err
}

// keptBecause says why a change stays whatever its verdict, or "".
func (v *Verifier) keptBecause(r Report) string {
	switch {
	case r.Pinned:
		return "It stays, since it is pinned."
	case slices.ContainsFunc(v.rejectedReverts(r.state), func(revert *change.Record) bool { return rejectedKnowingly(revert, r) }):
		return "It stays, since its revert was rejected."
	}
	return ""
}

func (v *Verifier) rejectedReverts(s history.ChangeState) change.Records {
	return v.view.Records.RevertsOf(s.ID).Where(func(revert *change.Record) bool { return revert.Rejected != nil })
}

// rejectedKnowingly reports whether a revert was rejected after the verdict against the change was recorded.
func rejectedKnowingly(rejected *change.Record, r Report) bool {
	if last := r.state.Finding(); last.Evidence != "" && !r.isNewVerdict {
		return rejected.Rejected.Counter > last.Counter
	}
	return slices.ContainsFunc(r.state.Findings, func(f change.Finding) bool {
		return failed(f.Verdict) && f.Counter < rejected.Rejected.Counter
	})
}

// actOn does what a report calls for: it proposes a revert or a guard, escalates a lack of evidence, or withdraws a revert that
// is no longer needed.
func (v *Recorder) actOn(r Report) ([]Action, error) {
	switch {
	case failed(r.Verdict):
		actions, err := v.actOnFailure(r)
		if err != nil {
			return actions, err
		}
		guarded, err := v.proposeGuard(r)
		return append(actions, guarded...), err
	case !r.noEvidence:
		return v.withdrawRevert(r.state)
	case len(v.rejectedReverts(r.state)) == 0:
		return v.escalate(r)
	}
	return nil, nil
}

func (v *Recorder) actOnFailure(r Report) ([]Action, error) {
	if kept := v.keptBecause(r); kept != "" {
		if !r.isNewVerdict {
			return nil, nil
		}
		return []Action{{Change: r.ID, What: Held, Detail: kept}}, nil
	}
	grace := v.graceDays(r)
	reason := r.Explanation
	if r.isNewVerdict {
		reason = fmt.Sprintf("Found %s on %s. %s", r.Verdict, r.Until.Format(time.DateOnly), reason)
	}
	return v.proposeRevert(r, review.Undo{Trigger: change.Verification, Reason: reason, GraceDays: &grace}, "")
}

// isWithdrawable reports whether verification opened a revert. One that someone asked for is left alone.
func isWithdrawable(revert *change.Record) bool {
	return revert.Trigger == change.NoEvidence || revert.Trigger == change.Verification
}

func (v *Recorder) withdrawRevert(s history.ChangeState) ([]Action, error) {
	revert := v.openRevert(s)
	if revert == nil || !isWithdrawable(revert) {
		return nil, nil
	}
	withdrawn := Action{Change: s.ID, What: Withdrawn, Detail: "New evidence came in, so " + v.view.Name(revert) + " is withdrawn."}
	events := []event.Event{review.Withdrawal(revert.ID, "new evidence came in")}
	if guard := v.openGuard(s); guard != nil && guard.Trigger == change.Verification {
		events = append(events, review.Withdrawal(guard.ID, "new evidence came in"))
	}
	return []Action{withdrawn}, v.tx.Record("Withdraw "+revert.ID, events...)
}
