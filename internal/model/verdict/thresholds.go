package verdict

import "sort"

// The thresholds are set for a rule that is judged again and again, not once.
// TestQualityInSimulation measures what they give together.
const (
	// drift is how far a rate moves by itself from one period to the next: a standard deviation of its log odds.
	drift = 0.4

	sureFell = 0.95
	// A fall must also be worth having.
	usefulShare = 0.75
	sureUseful  = 0.92

	// No amount of data proves "no change", so Ineffective means "not halved".
	halved        = 0.5
	sureNotHalved = 0.90
	sureRelapsed  = 0.95 // a verified rule has already earned some trust

	sureRose      = 0.99 // Worse reverts with no grace period
	sureRegressed = 0.95

	// Below these counts the prior would decide more than the data.
	minOpportunities = 5 // to call a rule effective
	minFailures      = 3 // to hold anything against it

	evenOdds = 0.5
	// horizon is the most further opportunities that are worth forecasting.
	horizon = 1000
)

// baseline is the period before a change.
type baseline struct {
	observed weighed
	// then is the rate in that period, and unaided the rate to expect later if the change did nothing.
	then, unaided *rate
}

func newBaseline(before weighed) baseline {
	then := before.posterior()
	return baseline{observed: before, then: then, unaided: then.drifted(drift)}
}

// trial is a baseline set against a later period.
type trial struct {
	baseline
	after weighed
	now   *rate
	// fell is the probability that the rate is lower than it would be without the change.
	fell float64
}

func (b baseline) against(after weighed) trial {
	now := after.posterior()
	return trial{baseline: b, after: after, now: now, fell: comparison{b.unaided, now}.under(1)}
}

func (b baseline) judge(after weighed) Judgement {
	if after.Opportunities == 0 {
		return Judgement{Verdict: Inconclusive, Confidence: evenOdds}
	}
	t := b.against(after)
	if t.helped() {
		return Judgement{Verdict: Effective, Confidence: t.fell}
	}
	if judgement, failed := t.failed(sureNotHalved); failed {
		return judgement
	}
	return Judgement{Verdict: Inconclusive, Confidence: t.fell}
}

func (b baseline) recheck(since weighed) Judgement {
	t := b.against(since)
	if judgement, failed := t.failed(sureRelapsed); failed {
		return judgement
	}
	if spotless := since.Failures == 0 && since.Opportunities >= minOpportunities; spotless || t.helped() {
		return Judgement{Verdict: Effective, Confidence: t.fell}
	}
	return Judgement{Verdict: Inconclusive, Confidence: t.fell}
}

// needed forecasts how many more opportunities like those of after end in a verdict.
func (b baseline) needed(after weighed) int {
	weight := 1.0
	if after.Opportunities > 0 {
		weight = after.opportunities / float64(after.Opportunities)
	}
	decides := func(more int) bool { return b.judge(after.extended(more, weight)).Verdict != Inconclusive }
	if !decides(horizon) {
		return 0
	}
	return sort.Search(horizon, decides)
}

func (t trial) helped() bool {
	recurred := t.observed.Failures > 1
	if !recurred || t.after.Opportunities < minOpportunities {
		return false
	}
	return t.fell >= sureFell && comparison{t.then, t.now}.under(usefulShare) >= sureUseful
}

// failed gives the verdict against a rule, if the evidence is as sure as asked.
func (t trial) failed(sure float64) (Judgement, bool) {
	if t.after.Failures < minFailures || t.helped() {
		return Judgement{}, false
	}
	// The prior pulls a short baseline towards a half. Without the plain
	// comparison, "always failed, still always fails" would end up as Worse.
	if rose := 1 - t.fell; rose >= sureRose && t.after.share() > t.observed.share() {
		return Judgement{Verdict: Worse, Confidence: rose}, true
	}
	// This verdict gives the rule neither credit nor blame for a move, so it compares the two rates as they were.
	if notHalved := (comparison{t.then, t.now}).over(halved); notHalved >= sure {
		return Judgement{Verdict: Ineffective, Confidence: notHalved}, true
	}
	return Judgement{}, false
}
