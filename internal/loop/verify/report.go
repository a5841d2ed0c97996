package verify

import (
	"fmt"
	"strings"
	"time"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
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
	// After counts the sessions that began between Since and Until. Window says that in words.
	Since  time.Time `json:"since,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	Window string    `json:"window,omitempty"`
	// Unread counts further sessions, which no model has read to see whether the user had to repeat the rule.
	Unread int `json:"unread"`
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
	// Cause says why a rule failed, where that can be told.
	Cause Cause `json:"cause,omitempty"`
	// Stopped counts the calls that the rule's guard stopped in the later window. None is a failure.
	Stopped int `json:"stopped"`
	// FailingAgain means that the failure is back, and the recheck of an effective verdict is not due yet.
	FailingAgain bool `json:"failing_again,omitempty"`
	// Regression means that the same command has begun to fail in other ways.
	Regression    bool      `json:"possible_regression"`
	Observational bool      `json:"observational"`
	JudgedBy      string    `json:"judged_by,omitempty"`
	NextCheck     time.Time `json:"next_check,omitzero"`
	// RevertProposal is the open proposal to revert the change, and Next what will come of it.
	RevertProposal string `json:"revert_proposal,omitempty"`
	Next           string `json:"next,omitempty"`
	// GuardProposal is the open proposal to enforce a failed rule instead.
	GuardProposal string `json:"guard_proposal,omitempty"`

	state history.ChangeState
	// before and after are the sessions that Before and After count.
	before, after verdict.Sessions
	// remedy means that the rule only says what to do once a run has failed.
	remedy bool
	// askedAgain means that the rule failed because the user had to repeat it.
	askedAgain bool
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
	read           map[string]bool // the keys of the sessions that a model has read
	attempts       []change.Attempt
	cachedTimeline *timeline
	activePeriods  []activePeriod
}

// New starts on the activity as it is now.
func New(view *review.View) (v *Verifier, err error) {
	v = &Verifier{view: view}
	if v.read, err = review.ReadSessions(view.W); err != nil {
		return nil, err
	}
	if v.attempts, err = guards.Attempts(view.W, time.Time{}); err != nil {
		return nil, err
	}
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
		Window:        afterTheCommit,
		Confidence:    last.Confidence,
		Observational: true,
		state:         s,
	}
	if !s.Measured() {
		r.Window = ""
		r.Explanation = "Preferences, dreams, skills and guards stay until someone changes them."
		return r, nil
	}
	seen, err := v.sessionsOf(s)
	if err != nil {
		return r, err
	}
	r.Opportunity = seen.Opportunity
	r.remedy = seen.AboutRuns && isRemedy(wordingOf(s))
	e := newEvidence(seen.samples(), s.Applied.Committed, v.inForceUntil(s), v.view.W.Config.WindowDays)
	e.hasPattern = seen.AnySession
	e.aboutBehaviour = !seen.AboutRuns
	e.remedy = r.remedy
	if s.Status != history.Active {
		r.describePast(e)
		return r, nil
	}
	r.Regression = verdict.Regressed(e.before.others, e.since(s.Applied.Committed).others)
	r.regressing = r.Regression && e.since(e.until.Add(-week)).others.Window().Failures > 0
	r.decide(e, v.view.W.Config.VerifyAfterDays)
	if err := v.explainFailure(&r, e); err != nil {
		return r, err
	}
	v.noteAttempts(&r)
	v.setNextStep(&r)
	return r, nil
}

// describePast reports on a change that is no longer in force, over the time in which it was.
func (r *Report) describePast(e evidence) {
	s := r.state
	var sentences []string
	if s.Status != history.Absent && e.hasPattern {
		r.setWindows(e, standingWindow(s))
		r.Window += fmt.Sprintf(", until it was %s on %s", s.Status, e.until.Format(time.DateOnly))
		if r.After.Opportunities > 0 {
			sentences = append(sentences, r.counted()+".")
		}
	} else {
		r.Opportunity = ""
	}
	if last := s.Finding(); last.Verdict != verdict.Pending {
		sentences = append(sentences, describeFinding(last))
	}
	sentences = append(sentences, fmt.Sprintf("It is %s, so it is no longer measured.", s.Status))
	r.Explanation = strings.Join(sentences, " ")
}

// IsFailing reports whether the verdict is against the change, or the failure is back.
func (r Report) IsFailing() bool { return failed(r.Verdict) || r.FailingAgain }

func howToJudge(s history.ChangeState) string {
	return "hone verify " + s.ID + " --outcome O --evidence T"
}
