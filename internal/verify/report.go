package verify

import (
	"fmt"
	"slices"
	"time"

	"hone/internal/change"
	"hone/internal/history"
	"hone/internal/review"
	"hone/internal/session"
	"hone/internal/verdict"
)

const (
	day         = 24 * time.Hour
	recheckDays = 30
	// A recheck on fewer opportunities than this confirms nothing.
	leastToConfirm = 5
)

// Caveat goes with every measured verdict.
const Caveat = "These comparisons are observational: whatever else changed around a commit gets the credit or the blame too."

// Report is the evidence on one change, and what it amounts to.
type Report struct {
	review.ChangeView
	Before     verdict.Window `json:"before"`
	After      verdict.Window `json:"after"`
	Confidence float64        `json:"confidence"`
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

	standing history.Standing
	// isNews means that the ledger does not have this verdict yet.
	isNews bool
	// silent means that nothing at all has been seen since the commit.
	silent bool
}

// Verifier judges the changes on a desk.
type Verifier struct {
	d       *review.Desk
	moments []session.Moment
}

// New reads the activity that verdicts rest on.
func New(d *review.Desk) (v *Verifier, err error) {
	v = &Verifier{d: d}
	if len(d.Changes) > 0 {
		v.moments, err = d.W.Index.Moments()
	}
	return v, err
}

// Reports judges every change, whether or not it is still in force.
func (v *Verifier) Reports() ([]Report, error) {
	reports := []Report{}
	for _, s := range v.d.Changes {
		report, err := v.Report(s)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// Report judges one change on the evidence so far.
func (v *Verifier) Report(s history.Standing) (Report, error) {
	last := s.Finding()
	r := Report{ChangeView: review.ViewChange(s), Before: last.Before, After: last.After, Confidence: last.Confidence, Observational: true, standing: s}
	if s.Status != history.Active {
		r.Explanation = fmt.Sprintf("It is %s, so it is no longer measured.", s.Status)
		return r, nil
	}
	p, err := v.d.W.PatternOf(s.Evidence)
	if err != nil {
		return r, err
	}
	now, committed := v.d.W.Now, s.Applied.Committed
	subject := subjectOf(p, s.Text, s.Project)
	var visits []*visit
	if len(p.Entries) > 0 {
		visits, r.Opportunity = subject.visits(v.moments, now), subject.describe()
	}
	before, after := count(visits, baselineStart(visits, committed, v.d.W.Config.WindowDays), committed), count(visits, committed, now)
	r.Before, r.After = before.watched, after.watched
	r.Regression = verdict.Regressed(before.others, after.others)
	r.silent = after.watched.Opportunities == 0 && after.unwatched.Failures == 0 && last.Evidence == "" && !decided(last.Verdict)
	firstCheck := committed.AddDate(0, 0, v.d.W.Config.VerifyAfterDays)

	switch confirmed := lastEffective(s.Findings); {
	case last.Verdict == verdict.Effective && now.Before(last.At.AddDate(0, 0, recheckDays)), last.Evidence != "" && failed(last.Verdict):
		r.stand(last)
	case !confirmed.IsZero():
		r.recheck(last, before, count(visits, confirmed, now), now)
	case now.Before(firstCheck):
		r.NextCheck, r.Explanation = firstCheck, "The first verdict is due on "+firstCheck.Format(time.DateOnly)+"."
	case len(p.Entries) == 0:
		r.Explanation = fmt.Sprintf("It is tied to no pattern, so only a judgement can decide it: hone verify %s --outcome O --evidence T", s.ID)
	case r.silent:
		r.Needed, r.Explanation = verdict.Judge(r.Before, r.After).Needed, "There has been no opportunity since the commit, and silence is not success."
	default:
		r.judge(before, after)
		r.isNews = r.Verdict != last.Verdict
	}
	if r.isNews && r.Verdict == verdict.Effective {
		r.NextCheck = now.AddDate(0, 0, recheckDays)
	}
	return r, nil
}

func failed(v verdict.Verdict) bool  { return v == verdict.Ineffective || v == verdict.Worse }
func decided(v verdict.Verdict) bool { return v == verdict.Effective || failed(v) }

func lastEffective(findings []change.Finding) time.Time {
	for _, finding := range slices.Backward(findings) {
		if finding.Verdict == verdict.Effective {
			return finding.At
		}
	}
	return time.Time{}
}

func (s subject) describe() string {
	switch {
	case !s.aboutRuns:
		return "a session with the user in it"
	case len(s.failing) == 0:
		return "a session in which the agent ran anything"
	}
	return fmt.Sprintf("a session that used one of %q", compact(slices.Concat(s.failing, s.advised)))
}

// stand keeps the verdict that the ledger has.
func (r *Report) stand(last change.Finding) {
	if last.Verdict == verdict.Effective {
		r.NextCheck = last.At.AddDate(0, 0, recheckDays)
	}
	if r.Explanation = "Verified on " + last.At.Format(time.DateOnly) + ", and rechecked monthly."; last.Evidence != "" {
		r.JudgedBy, r.Explanation = last.By, fmt.Sprintf("Judged %s by %s: %s", last.Verdict, last.By, last.Evidence)
	}
}

// recheck looks only at what came after the last confirmation, so that a good past cannot hide a relapse.
func (r *Report) recheck(last change.Finding, before, since tally, now time.Time) {
	judgement := verdict.Recheck(before.watched, since.watched)
	if judgement.Verdict == verdict.Effective && since.watched.Opportunities < leastToConfirm {
		r.stand(last)
		r.NextCheck = now
		return
	}
	r.After = since.watched
	r.adopt(judgement)
	r.Explanation = "Rechecked since its last confirmation. " + r.Explanation
	r.isNews = r.Verdict != last.Verdict || r.Verdict == verdict.Effective
}

// judge compares like with like: sessions that capture watched, or else only sessions that it did not.
func (r *Report) judge(before, after tally) {
	switch watchedBefore, watchedAfter := before.watched.Opportunities > 0, after.watched.Opportunities > 0; {
	case !watchedBefore && !watchedAfter:
		r.Before, r.After, r.Opportunity = before.unwatched, after.unwatched, "a session in which anything was logged, since capture was off"
		// Logging by hand can show that a failure goes on, but not that it stopped or grew.
		if judgement := verdict.Judge(r.Before, r.After); failed(judgement.Verdict) {
			judgement.Verdict = verdict.Ineffective
			r.adopt(judgement)
			return
		}
		r.undecided("Capture was off, so the times that it went well were not recorded.")
	case before.watched.Failures == 0 && before.unwatched.Failures > 0, !watchedBefore:
		r.undecided("Capture was off before the commit and on after it, so the two periods cannot be compared.")
	case !watchedAfter:
		r.undecided("Capture was on before the commit and off after it, so the two periods cannot be compared.")
	default:
		r.adopt(verdict.Judge(r.Before, r.After))
		unseen := after.unwatched.Failures
		all := verdict.Window{Opportunities: r.After.Opportunities + unseen, Failures: r.After.Failures + unseen}
		if r.Verdict == verdict.Effective && verdict.Judge(r.Before, all).Verdict != verdict.Effective {
			r.undecided("The failure was also logged in " + review.Plural(unseen, "session") + " that capture did not see.")
		}
	}
}

func (r *Report) undecided(why string) {
	r.Verdict, r.Confidence, r.Needed, r.Explanation = verdict.Inconclusive, 0, 0, why
}

func (r *Report) adopt(j verdict.Judgement) {
	r.Verdict, r.Confidence, r.Needed = j.Verdict, j.Confidence, j.Needed
	finding := "the rate fell"
	switch j.Verdict {
	case verdict.Ineffective:
		finding = "the rule did not even halve the rate"
	case verdict.Worse:
		finding = "the rate rose"
	}
	r.Explanation = fmt.Sprintf("It failed in %d of %d opportunities before the commit and %d of %d after; %.0f%% sure that %s.",
		r.Before.Failures, r.Before.Opportunities, r.After.Failures, r.After.Opportunities, min(j.Confidence*100, 99), finding)
	if j.Verdict == verdict.Inconclusive && j.Needed > 0 {
		r.Explanation += fmt.Sprintf(" About %d more would decide it.", j.Needed)
	}
}
