// Package verdict decides whether a rule helped, from how often its failure
// occurred before and after the change. docs/verification.md gives the method.
package verdict

// Verdict is what the evidence says about a change.
type Verdict string

// The verdicts. Pending is that of a change not yet judged: no function here returns it.
const (
	Pending      Verdict = "pending"
	Effective    Verdict = "effective"
	Ineffective  Verdict = "ineffective"
	Worse        Verdict = "worse"
	Inconclusive Verdict = "inconclusive"
)

// Window counts the opportunities in a period, and those in which the failure occurred.
type Window struct {
	Opportunities int `json:"opportunities"`
	Failures      int `json:"failures"`
}

// Judgement is a verdict and how well the evidence supports it.
type Judgement struct {
	Verdict Verdict
	// Confidence is the posterior probability that the rate fell (Effective,
	// Inconclusive), was not halved (Ineffective) or rose (Worse). It is 0.5
	// when a window has no opportunities.
	Confidence float64
	// Needed is, for Inconclusive only, about how many more opportunities at the
	// present rate would decide it, or 0 if no practical number would. Before the
	// first opportunity it assumes that none will fail.
	Needed int
}

// Judge compares the failure rates before and after a change. before includes
// the failure that triggered the promotion, and Judge leaves it out. A baseline
// with no other failure cannot make a rule effective: it may have been a one-off.
func Judge(before, after Window) Judgement {
	before = before.valid()
	after = after.valid()
	if before.Opportunities == 0 {
		return Judgement{Verdict: Inconclusive, Confidence: evenOdds}
	}
	base := newBaseline(before)
	judgement := base.judge(float64(after.Failures), float64(after.Opportunities))
	if judgement.Verdict == Inconclusive {
		judgement.Needed = base.needed(after)
	}
	return judgement
}

// Recheck judges an effective rule on the opportunities since it was last
// confirmed. Effective confirms it, and Ineffective or Worse says that the failure
// is back. Inconclusive does neither: the rule keeps its verdict and the window stays open.
func Recheck(before, since Window) Judgement {
	before = before.valid()
	since = since.valid()
	if before.Opportunities == 0 || since.Opportunities == 0 {
		return Judgement{Verdict: Inconclusive, Confidence: evenOdds}
	}
	trial := newBaseline(before).against(float64(since.Failures), float64(since.Opportunities))
	if judgement, failed := trial.failed(sureRelapsed); failed {
		return judgement
	}
	if spotless := since.Failures == 0 && since.Opportunities >= minOpportunities; spotless || trial.helped() {
		return Judgement{Verdict: Effective, Confidence: trial.under(1)}
	}
	return Judgement{Verdict: Inconclusive, Confidence: trial.under(1)}
}

// Regressed reports whether the other failures of a rule's command have credibly
// risen. They did not trigger the promotion, so none is left out.
func Regressed(before, after Window) bool {
	before = before.valid()
	after = after.valid()
	if before.Opportunities == 0 || after.Failures < minFailures || after.share() <= before.share() {
		return false
	}
	return comparison{before.posterior(), after.posterior()}.over(1) >= sureRegressed
}

// valid mends impossible counts: a failure is itself an opportunity.
func (w Window) valid() Window {
	failures := max(0, w.Failures)
	return Window{Opportunities: max(failures, w.Opportunities), Failures: failures}
}

func (w Window) share() float64 { return float64(w.Failures) / float64(max(1, w.Opportunities)) }

func (w Window) posterior() *rate { return posterior(float64(w.Failures), float64(w.Opportunities)) }
