package verify

import (
	"fmt"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

const (
	day         = 24 * time.Hour
	week        = 7 * day
	recheckDays = 30
)

// Caveat goes with every measured verdict.
const Caveat = "These comparisons are observational: whatever else changed around a commit gets the credit or the blame too."

// Report is the evidence on one change, and what it amounts to.
type Report struct {
	review.ChangeView
	Before verdict.Window `json:"before"`
	After  verdict.Window `json:"after"`
	// LogOnly means that capture saw no opportunity, so the windows count the sessions in which anything was logged.
	LogOnly bool `json:"log_only"`
	// UncapturedBefore and UncapturedAfter count further sessions in which the failure was logged while capture was off.
	UncapturedBefore int     `json:"uncaptured_before"`
	UncapturedAfter  int     `json:"uncaptured_after"`
	Confidence       float64 `json:"confidence"`
	// Needed is about how many more opportunities would decide an inconclusive verdict; 0 if that cannot be said.
	Needed int `json:"needed"`
	// Opportunity says what was counted, and Explanation what follows from it.
	Opportunity string `json:"opportunity"`
	Explanation string `json:"explanation"`
	// Regression means that the same command has begun to fail in other ways.
	Regression    bool      `json:"possible_regression"`
	Observational bool      `json:"observational"`
	JudgedBy      string    `json:"judged_by,omitempty"`
	NextCheck     time.Time `json:"next_check,omitzero"`
	// RevertProposal is the open proposal to revert the change, and Next what will come of it.
	RevertProposal string `json:"revert_proposal,omitempty"`
	Next           string `json:"next,omitempty"`

	state history.ChangeState
	// isNewVerdict means that the ledger does not have this verdict yet.
	isNewVerdict bool
	// noEvidence means that nothing at all has been seen since the commit.
	noEvidence bool
	// regressing means that a regression showed within the last week.
	regressing bool
}

// Verifier judges the changes in a view.
type Verifier struct {
	view           *review.View
	lastCapture    time.Time
	cachedTimeline *timeline
	activePeriods  []activePeriod
}

// New starts on the activity as it is now.
func New(view *review.View) (v *Verifier, err error) {
	v = &Verifier{view: view}
	v.lastCapture, err = view.W.Index.LastCapture()
	return v, err
}

// Reports judges every change, whether or not it is still in force.
func (v *Verifier) Reports() ([]Report, error) {
	reports := []Report{}
	for _, s := range v.view.Changes {
		report, err := v.Report(s)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// Report judges one change on the evidence so far.
func (v *Verifier) Report(s history.ChangeState) (Report, error) {
	last := s.Finding()
	r := Report{
		ChangeView:    review.ViewChange(s),
		Before:        last.Before,
		After:         last.After,
		Confidence:    last.Confidence,
		Observational: true,
		state:         s,
	}
	if !s.Measured() {
		r.Explanation = "Preferences, dreams and skills stay until someone changes them."
		return r, nil
	}
	if s.Status != history.Active {
		r.Explanation = fmt.Sprintf("It is %s, so it is no longer measured.", s.Status)
		if last.Verdict != verdict.Pending {
			r.Explanation = describeFinding(last) + " " + r.Explanation
		}
		return r, nil
	}
	seen, err := v.sessionsOf(s)
	if err != nil {
		return r, err
	}
	committed := s.Applied.Committed
	e := evidence{samples: seen.samples(), hasPattern: seen.AnySession, now: v.view.W.Now, days: v.view.W.Config.WindowDays}
	r.Opportunity = seen.Opportunity
	e.before = count(e.samples, baselineStart(e.samples, committed, e.days), committed)
	r.Regression = verdict.Regressed(e.before.others, e.since(committed).others)
	r.regressing = r.Regression && e.since(e.now.Add(-week)).others.Failures > 0
	r.decide(e, v.view.W.Config.VerifyAfterDays)
	v.setNextStep(&r)
	return r, nil
}

// setNextStep says what hone will do about the change.
func (v *Verifier) setNextStep(r *Report) {
	switch revert := v.openRevert(r.state); {
	case revert != nil:
		r.RevertProposal = revert.ID
		r.Next = "Revert " + v.view.Name(revert) + " " + whenApplied(revert) + "."
		if revert.Trigger == change.NoEvidence {
			r.Next = "Revert " + v.view.Name(revert) + " is open for want of evidence."
		}
	case failed(r.Verdict) && v.keptBecause(*r) != "":
		r.Next = v.keptBecause(*r)
	case failed(r.Verdict) && r.isNewVerdict:
		r.Next = "The next cycle proposes to revert it."
	case failed(r.Verdict):
		r.Next = "No revert is open. `hone revert " + r.ID + "` proposes one, or says what is in the way."
	case r.NextCheck.After(v.view.W.Now):
		r.Next = "It is checked on " + r.NextCheck.Format(time.DateOnly) + "."
	}
}

func (v *Verifier) openRevert(s history.ChangeState) *change.Record {
	if open := v.view.Records.RevertsOf(s.ID).Where((*change.Record).Open); len(open) > 0 {
		return open[len(open)-1]
	}
	return nil
}

func whenApplied(revert *change.Record) string {
	switch due := revert.Due(); {
	case !due.IsZero():
		return "is applied by the cycle from " + due.Format(time.DateOnly) + ", unless you reject it"
	case revert.GraceDays != nil:
		return "applies " + strutil.Plural(*revert.GraceDays, "day") + " after `hone proposals` first shows it"
	}
	return "waits for a person"
}

func howToJudge(s history.ChangeState) string {
	return "hone verify " + s.ID + " --outcome O --evidence T"
}
