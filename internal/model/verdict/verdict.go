// Package verdict decides whether a rule helped, from how often its failure
// occurred before and after the change. docs/quality.md gives the method.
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

// Judgement is a verdict and how well the evidence supports it.
type Judgement struct {
	Verdict Verdict
	// Confidence is the posterior probability that the rate fell (Effective, Inconclusive)
	// or rose (Worse) by more than it drifts, or that it was not halved (Ineffective).
	// It is 0.5 when a window has no opportunities.
	Confidence float64
	// Needed is, for Inconclusive only, about how many more opportunities at the
	// present rate would decide it, or 0 if no practical number would. Before the
	// first opportunity it assumes that none will fail.
	Needed int
}

// Judge compares the failure rates before and after a change. before includes
// the failure that triggered the promotion, and Judge leaves it out. A baseline
// with no other failure cannot make a rule effective: it may have been a one-off.
func Judge(before, after Sessions) Judgement {
	if len(before) == 0 {
		return Judgement{Verdict: Inconclusive, Confidence: evenOdds}
	}
	base := newBaseline(before.weighBaseline())
	later := after.weigh()
	judgement := base.judge(later)
	if judgement.Verdict == Inconclusive {
		judgement.Needed = base.needed(later)
	}
	return judgement
}

// Recheck judges an effective rule on the opportunities since it was last
// confirmed. Effective confirms it, and Ineffective or Worse says that the failure
// is back. Inconclusive does neither: the rule keeps its verdict and the window stays open.
func Recheck(before, since Sessions) Judgement {
	if len(before) == 0 || len(since) == 0 {
		return Judgement{Verdict: Inconclusive, Confidence: evenOdds}
	}
	return newBaseline(before.weighBaseline()).recheck(since.weigh())
}

// Regressed reports whether the other failures of a rule's command have credibly
// risen. They did not trigger the promotion, so none is left out.
func Regressed(before, after Sessions) bool {
	earlier := before.weigh()
	later := after.weigh()
	if earlier.Opportunities == 0 || later.Failures < minFailures || later.share() <= earlier.share() {
		return false
	}
	return comparison{earlier.posterior(), later.posterior()}.over(1) >= sureRegressed
}
