package verify

import (
	"fmt"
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
	from := measuredFrom(r.state)
	judgedByHand := last.Evidence != ""
	confirmed, wasConfirmed := lastConfirmed(r.state.Findings)
	after := e.since(from.at)
	unseen := len(after.captured) == 0 && after.failures() == 0
	nothingRead := len(after.read) == 0 && after.failures() == 0
	r.setWindows(e, standingWindow(r.state))

	r.NextCheck = NextCheck(r.state, firstCheckDays)
	early := e.until.Before(r.NextCheck)
	r.noEvidence = unseen && !judgedByHand && !wasConfirmed

	switch {
	case early && last.Verdict == verdict.Pending:
		r.Explanation = "It is too early for a verdict."
	case early && wasConfirmed:
		r.keepVerdict(last)
		r.warnOfRelapse(e, confirmed)
	case early, judgedByHand && (failed(last.Verdict) || nothingRead):
		r.keepVerdict(last)
	case wasConfirmed:
		r.recheck(e, last, confirmed)
	case !e.hasPattern:
		r.Explanation = "It is tied to no pattern, so only a judgement can decide it: " + howToJudge(r.state)
	case unseen && r.LogOnly:
		r.Explanation = "It has not been logged " + from.since() + ", but capture has seen no opportunity, and silence is not success."
	case unseen:
		r.Needed = verdict.Judge(r.before, r.after).Needed
		r.Explanation = "There has been no opportunity " + from.since() + ", and silence is not success." + r.forecast()
	default:
		r.judge(e, from)
		r.keepUnlessCleared(last, after)
	}
	if r.isNewVerdict && r.Verdict == verdict.Effective {
		r.NextCheck = e.until.AddDate(0, 0, recheckDays)
	}
}

// NextCheck is when a change's verdict is next due, going by the ledger. It is zero if that is any time.
func NextCheck(s history.ChangeState, firstCheckDays int) time.Time {
	switch last := s.Finding(); {
	case last.Verdict == verdict.Effective:
		return last.At.AddDate(0, 0, recheckDays)
	case last.Verdict == verdict.Pending:
		return measuredFrom(s).at.AddDate(0, 0, firstCheckDays)
	case last.Evidence != "" && last.Verdict == verdict.Inconclusive:
		return last.At.AddDate(0, 0, firstCheckDays)
	}
	return time.Time{}
}

// judge measures the change on the sessions since a start.
func (r *Report) judge(e evidence, from start) {
	r.setWindows(e, from)
	judgement := verdict.Judge(r.before, r.after)
	// Logs kept by hand cannot show that a failure grew, and nor can a model that looks for repeats only once
	// there is a rule. A remedy comes too late to be the cause.
	if judgement.Verdict == verdict.Worse && (r.LogOnly || e.aboutBehaviour || e.remedy) {
		judgement.Verdict = verdict.Ineffective
	}
	switch {
	case r.LogOnly && failed(judgement.Verdict):
		r.setJudgement(judgement)
	case r.LogOnly:
		r.setInconclusive("Capture has seen no opportunity, so the times that it went well were not recorded.")
	case r.Before.Opportunities == 0, r.Before.Failures == 0 && r.UncapturedBefore > 0:
		r.setInconclusive("Capture was off before the commit and on after it, so the two periods cannot be compared.")
	case r.Unread > 0 && judgement.Verdict != verdict.Effective:
		r.setInconclusive("No model has read " + strutil.Plural(r.Unread, "session") + " to see whether the user had to " +
			"say it again, so silence there proves nothing until `hone reflect` has run.")
		if r.After.Opportunities > 0 {
			r.Explanation = r.counted() + ". " + r.Explanation
		}
	case r.After.Opportunities == 0:
		r.setInconclusive("Capture was on before the commit and off after it, so the two periods cannot be compared.")
	case judgement.Verdict == verdict.Effective && verdict.Judge(r.before, r.withUncaptured(e)).Verdict != verdict.Effective:
		r.setInconclusive("The failure was also logged in " + strutil.Plural(r.UncapturedAfter, "session") +
			" that capture did not see.")
	default:
		r.setJudgement(judgement)
	}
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
func (r *Report) recheck(e evidence, last change.Finding, confirmed start) {
	r.judge(e, confirmed)
	if failed(last.Verdict) {
		r.keepUnlessCleared(last, e.since(confirmed.at))
		return
	}
	judgement := verdict.Recheck(r.before, r.after)
	stillEffective := judgement.Verdict == verdict.Effective && e.before.captured.Window().Failures > 0 &&
		verdict.Recheck(r.before, r.withUncaptured(e)).Verdict == verdict.Effective
	switch {
	case failed(judgement.Verdict) && failed(r.Verdict):
		r.Explanation = "The failure is back. " + r.Explanation
	case stillEffective:
		r.setJudgement(judgement)
		r.Explanation = "Confirmed. " + r.Explanation
	default:
		r.keepVerdict(last)
		r.Explanation += " The sessions since then neither confirm nor overturn that."
		return
	}
	r.isNewVerdict = true
}

// warnOfRelapse says so if the monthly recheck would, as things stand, overturn an effective verdict.
func (r *Report) warnOfRelapse(e evidence, confirmed start) {
	if failed(verdict.Recheck(e.before.captured, e.since(confirmed.at).captured).Verdict) {
		r.FailingAgain = true
		r.Explanation += " The failure has come back since then."
	}
}

// keepVerdict keeps the verdict that the ledger has.
func (r *Report) keepVerdict(last change.Finding) {
	r.Verdict = last.Verdict
	r.Confidence = last.Confidence
	r.Needed = 0
	r.Explanation = describeFinding(last)
	if r.After.Opportunities > 0 {
		r.Explanation = r.counted() + ". " + r.Explanation
	}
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
	return fmt.Sprintf("Found %s on %s, and then %s.", f.Verdict, on, sureThat(f.Verdict, f.Confidence))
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
	r.Explanation = r.counted() + ": " + sureThat(j.Verdict, j.Confidence) + "."
	if j.Verdict == verdict.Inconclusive {
		r.Explanation += r.forecast()
	}
}

func (r *Report) forecast() string {
	switch {
	case r.Needed > 0:
		return " About " + strutil.Plural(r.Needed, "more opportunity") + " would decide it."
	case r.Before.Failures == 1:
		return " It came up only once before the commit, so its absence shows nothing. It stays unless it comes up again."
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
