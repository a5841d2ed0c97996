package verify

import (
	"fmt"
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

func failed(v verdict.Verdict) bool { return v == verdict.Ineffective || v == verdict.Worse }

// decide sets the report's verdict: the recorded one while it is still valid, or else a newly measured one.
func (r *Report) decide(e evidence, firstCheckDays int) {
	last := r.state.Finding()
	committed := r.state.Applied.Committed
	judgedByHand := last.Evidence != ""
	confirmed := lastConfirmed(r.state.Findings)
	after := e.since(committed)
	unseen := after.captured.Opportunities == 0 && after.failures() == 0
	r.setWindows(e, committed)

	r.NextCheck = NextCheck(r.state, firstCheckDays)
	early := e.now.Before(r.NextCheck)
	r.noEvidence = unseen && !judgedByHand && confirmed.IsZero()

	switch {
	case early && last.Verdict == verdict.Pending:
		r.Explanation = "It is too early for a verdict."
	case early, judgedByHand && (failed(last.Verdict) || unseen):
		r.keepVerdict(last)
	case !confirmed.IsZero():
		r.recheck(e, last, confirmed)
	case !e.hasPattern:
		r.Explanation = "It is tied to no pattern, so only a judgement can decide it: " + howToJudge(r.state)
	case unseen && r.LogOnly:
		r.Explanation = "It has not been logged since the commit, but capture has seen no opportunity, and silence is not success."
	case unseen:
		r.Needed = verdict.Judge(r.Before, r.After).Needed
		r.Explanation = "There has been no opportunity since the commit, and silence is not success." + r.forecast()
	default:
		r.judge(e, committed)
		r.keepUnlessCleared(last, after)
	}
	if r.isNewVerdict && r.Verdict == verdict.Effective {
		r.NextCheck = e.now.AddDate(0, 0, recheckDays)
	}
}

// NextCheck is when a change's verdict is next due, going by the ledger. It is zero if that is any time.
func NextCheck(s history.ChangeState, firstCheckDays int) time.Time {
	switch last := s.Finding(); {
	case last.Verdict == verdict.Effective:
		return last.At.AddDate(0, 0, recheckDays)
	case last.Verdict == verdict.Pending:
		return s.Applied.Committed.AddDate(0, 0, firstCheckDays)
	case last.Evidence != "" && last.Verdict == verdict.Inconclusive:
		return last.At.AddDate(0, 0, firstCheckDays)
	}
	return time.Time{}
}

// lastConfirmed is when the change was last found effective, unless someone has since judged otherwise.
func lastConfirmed(findings []change.Finding) time.Time {
	for _, finding := range slices.Backward(findings) {
		if finding.Verdict == verdict.Effective {
			return finding.At
		}
		if finding.Evidence != "" {
			break
		}
	}
	return time.Time{}
}

// setWindows picks the sessions to compare: those that capture saw or, if it saw none, those with only logged entries.
// The two kinds are never mixed.
func (r *Report) setWindows(e evidence, since time.Time) {
	after := e.since(since)
	r.LogOnly = e.hasPattern && e.before.captured.Opportunities+after.captured.Opportunities == 0
	if r.LogOnly {
		r.Before = e.before.uncaptured
		r.After = e.logged(since)
		r.UncapturedBefore = 0
		r.UncapturedAfter = 0
		return
	}
	r.Before = e.before.captured
	r.After = after.captured
	r.UncapturedBefore = e.before.uncaptured.Failures
	r.UncapturedAfter = after.uncaptured.Failures
}

// judge measures the change on the sessions since a moment.
func (r *Report) judge(e evidence, since time.Time) {
	r.setWindows(e, since)
	switch {
	case r.LogOnly:
		// Logging by hand can show that a failure goes on, but not that it stopped or grew.
		if judgement := verdict.Judge(r.Before, r.After); failed(judgement.Verdict) {
			judgement.Verdict = verdict.Ineffective
			r.setJudgement(judgement)
			return
		}
		r.setInconclusive("Capture has seen no opportunity, so the times that it went well were not recorded.")
	case r.Before.Opportunities == 0, r.Before.Failures == 0 && r.UncapturedBefore > 0:
		r.setInconclusive("Capture was off before the commit and on after it, so the two periods cannot be compared.")
	case r.After.Opportunities == 0:
		r.setInconclusive("Capture was on before the commit and off after it, so the two periods cannot be compared.")
	default:
		r.setJudgement(verdict.Judge(r.Before, r.After))
		if r.Verdict == verdict.Effective && verdict.Judge(r.Before, r.withUncaptured()).Verdict != verdict.Effective {
			r.setInconclusive("The failure was also logged in " + strutil.Plural(r.UncapturedAfter, "session") +
				" that capture did not see.")
		}
	}
}

// withUncaptured adds the failures logged while capture was off to the later window. That can withhold an effective
// verdict, but never causes a bad one.
func (r *Report) withUncaptured() verdict.Window {
	return verdict.Window{Opportunities: r.After.Opportunities + r.UncapturedAfter, Failures: r.After.Failures + r.UncapturedAfter}
}

// keepUnlessCleared keeps an ineffective or worse verdict until the change proves effective or failures are forgotten.
// Otherwise one lucky session would withdraw the revert, and the next would reopen it.
func (r *Report) keepUnlessCleared(last change.Finding, after counts) {
	if failed(last.Verdict) && r.Verdict == verdict.Inconclusive && after.failures() >= last.After.Failures {
		r.keepVerdict(last)
	}
	r.isNewVerdict = r.Verdict != last.Verdict
}

// recheck looks only at what came after the last confirmation, so that a good past cannot hide a relapse.
func (r *Report) recheck(e evidence, last change.Finding, confirmed time.Time) {
	r.judge(e, confirmed)
	if failed(last.Verdict) {
		r.keepUnlessCleared(last, e.since(confirmed))
		return
	}
	judgement := verdict.Recheck(r.Before, r.After)
	stillEffective := judgement.Verdict == verdict.Effective && e.before.captured.Failures > 0 &&
		verdict.Recheck(r.Before, r.withUncaptured()).Verdict == verdict.Effective
	switch {
	case failed(judgement.Verdict) && failed(r.Verdict):
		r.Explanation = fmt.Sprintf("The failure is back since %s. %s", confirmed.Format(time.DateOnly), r.Explanation)
	case stillEffective:
		r.setJudgement(judgement)
		r.Explanation = fmt.Sprintf("Confirmed on the sessions since %s. %s", confirmed.Format(time.DateOnly), r.Explanation)
	default:
		r.keepVerdict(last)
		r.Explanation += " The sessions since then neither confirm nor overturn that."
		return
	}
	r.isNewVerdict = true
}

// keepVerdict keeps the verdict that the ledger has.
func (r *Report) keepVerdict(last change.Finding) {
	r.Verdict = last.Verdict
	r.Confidence = last.Confidence
	r.Needed = 0
	r.Explanation = describeFinding(last)
	if last.Evidence != "" {
		r.JudgedBy = last.By
	}
}

func describeFinding(f change.Finding) string {
	on := f.At.Format(time.DateOnly)
	switch {
	case f.Evidence != "":
		return fmt.Sprintf("Judged %s on %s by %s: %q.", f.Verdict, on, f.By, f.Evidence)
	case f.Confidence == 0:
		return fmt.Sprintf("Found %s on %s.", f.Verdict, on)
	}
	return fmt.Sprintf("Found %s on %s, %s.", f.Verdict, on, sureThat(f.Verdict, f.Confidence))
}

func (r *Report) setInconclusive(why string) {
	r.Verdict = verdict.Inconclusive
	r.Confidence = 0
	r.Needed = 0
	r.Explanation = why + " To judge it yourself: " + howToJudge(r.state)
}

func (r *Report) setJudgement(j verdict.Judgement) {
	r.Verdict = j.Verdict
	r.Confidence = j.Confidence
	r.Needed = j.Needed
	r.Explanation = fmt.Sprintf("It failed in %d of %s before the commit and in %d of %d after: %s.",
		r.Before.Failures, strutil.Plural(r.Before.Opportunities, "session"), r.After.Failures, r.After.Opportunities,
		sureThat(j.Verdict, j.Confidence))
	if j.Verdict == verdict.Inconclusive {
		r.Explanation += r.forecast()
	}
}

func (r *Report) forecast() string {
	switch {
	case r.Needed > 0:
		return " About " + strutil.Plural(r.Needed, "more opportunity") + " would decide it."
	case r.Before.Opportunities == 0:
		return " Capture saw none before the commit either, so it takes a judgement: " + howToJudge(r.state)
	}
	return " There were too few failures before the commit for more sessions to decide it: " + howToJudge(r.state)
}

func sureThat(v verdict.Verdict, confidence float64) string {
	finding := "the rate fell"
	switch v {
	case verdict.Ineffective:
		finding = "the rate was not even halved"
	case verdict.Worse:
		finding = "the rate rose"
	}
	const mostSure = 99 // Rounding must not claim certainty.
	return fmt.Sprintf("%.0f%% sure that %s", min(confidence*100, mostSure), finding)
}
