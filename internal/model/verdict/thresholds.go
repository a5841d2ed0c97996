package verdict

import "sort"

// The thresholds are set for a rule that is judged again and again, not once.
// TestSimulation measures what they give together.
const (
	sureFell = 0.95
	// A fall must also be worth having. This screens out most lucky streaks.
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
	observed Window
	rate     *rate
}

// newBaseline leaves out the triggering failure. The window ends there because
// it was a failure, so counting it would overstate the old rate.
func newBaseline(before Window) baseline {
	counted := before
	if counted.Failures > 0 {
		counted.Failures--
		counted.Opportunities--
	}
	return baseline{observed: before, rate: counted.posterior()}
}

// trial is a baseline set against a later period.
type trial struct {
	comparison
	baseline                Window
	failures, opportunities float64
}

func (b baseline) against(failures, opportunities float64) trial {
	return trial{comparison{b.rate, posterior(failures, opportunities)}, b.observed, failures, opportunities}
}

func (b baseline) judge(failures, opportunities float64) Judgement {
	if opportunities == 0 {
		return Judgement{Verdict: Inconclusive, Confidence: evenOdds}
	}
	t := b.against(failures, opportunities)
	if t.helped() {
		return Judgement{Verdict: Effective, Confidence: t.under(1)}
	}
	if judgement, failed := t.failed(sureNotHalved); failed {
		return judgement
	}
	return Judgement{Verdict: Inconclusive, Confidence: t.under(1)}
}

// needed forecasts how many more opportunities like those of after end in a verdict.
func (b baseline) needed(after Window) int {
	decides := func(more int) bool {
		total := float64(after.Opportunities) + float64(more)
		return b.judge(after.share()*total, total).Verdict != Inconclusive
	}
	if !decides(horizon) {
		return 0
	}
	return sort.Search(horizon, decides)
}

func (t trial) helped() bool {
	recurred := t.baseline.Failures > 1
	return recurred && t.opportunities >= minOpportunities &&
		t.under(1) >= sureFell && t.under(usefulShare) >= sureUseful
}

// failed gives the verdict against a rule, if the evidence is as sure as asked.
func (t trial) failed(sure float64) (Judgement, bool) {
	if t.failures < minFailures || t.helped() {
		return Judgement{}, false
	}
	// The prior pulls a short baseline towards a half. Without the plain
	// comparison, "always failed, still always fails" would end up as Worse.
	if rose := t.over(1); rose >= sureRose && t.failures/t.opportunities > t.baseline.share() {
		return Judgement{Verdict: Worse, Confidence: rose}, true
	}
	if notHalved := t.over(halved); notHalved >= sure {
		return Judgement{Verdict: Ineffective, Confidence: notHalved}, true
	}
	return Judgement{}, false
}
