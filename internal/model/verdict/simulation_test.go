package verdict

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	rulesPerKind = 2000
	seeds        = 5
	perWeek      = 10
	recheckWeeks = 4
)

// scenario is a way of gathering and judging the evidence.
type scenario struct {
	name        string
	wholeWeeks  bool // the baseline runs on to the end of the week of the third failure
	judgedEvery int  // in opportunities, from the end of the first week
}

// tally holds percentages of rules.
type tally struct{ effective, worse, reverted float64 }

// The same windows come up thousands of times.
var judge, recheck = remember(Judge), remember(Recheck)

func remember(f func(before, after Window) Judgement) func(before, after Window) Verdict {
	seen := map[[2]Window]Verdict{}
	return func(before, after Window) Verdict {
		key := [2]Window{before, after}
		if _, ok := seen[key]; !ok {
			seen[key] = f(before, after).Verdict
		}
		return seen[key]
	}
}

func (w *Window) draw(random *rand.Rand, failureRate float64) {
	w.Opportunities++
	if random.Float64() < failureRate {
		w.Failures++
	}
}

// follow takes one rule from its first failure to the end of its last week.
// effect is the factor by which the rule multiplies the failure rate.
func (s scenario) follow(random *rand.Rand, effect float64, weeks int) (everEffective bool, last Verdict) {
	failureRate := 0.15 + 0.45*random.Float64()
	var before, after Window
	for before.Failures < 3 || (s.wholeWeeks && before.Opportunities%perWeek != 0) {
		before.draw(random, failureRate)
	}
	for n := 1; n <= weeks*perWeek && last != Ineffective && last != Worse; n++ {
		after.draw(random, failureRate*effect)
		switch {
		case everEffective && after.Opportunities >= recheckWeeks*perWeek && n%s.judgedEvery == 0:
			if last = recheck(before, after); last == Effective {
				after = Window{}
			}
		case !everEffective && n >= perWeek && n%s.judgedEvery == 0:
			if last = judge(before, after); last == Effective {
				everEffective = true
				after = Window{}
			}
		}
	}
	return everEffective, last
}

func (s scenario) run(seed uint64, effect float64, weeks int) tally {
	const one = 100.0 / rulesPerKind
	random := rand.New(rand.NewPCG(seed, 0))
	var sum tally
	for range rulesPerKind {
		everEffective, last := s.follow(random, effect, weeks)
		if everEffective {
			sum.effective += one
		}
		if last == Worse {
			sum.worse += one
		}
		if last == Worse || last == Ineffective {
			sum.reverted += one
		}
	}
	return sum
}

// measure runs every seed, logs the means and returns the extremes.
func (s scenario) measure(t *testing.T, effect float64, weeks int) (least, most tally) {
	t.Helper()
	var mean tally
	least = tally{100, 100, 100}
	for seed := range uint64(seeds) {
		r := s.run(seed, effect, weeks)
		mean = tally{mean.effective + r.effective/seeds, mean.worse + r.worse/seeds, mean.reverted + r.reverted/seeds}
		least = tally{min(least.effective, r.effective), min(least.worse, r.worse), min(least.reverted, r.reverted)}
		most = tally{max(most.effective, r.effective), max(most.worse, r.worse), max(most.reverted, r.reverted)}
	}
	t.Logf("rate x%.1f: effective %.1f%% (%.1f-%.1f), worse %.1f%% (%.1f-%.1f), reverted %.1f%% (%.1f-%.1f)", effect,
		mean.effective, least.effective, most.effective, mean.worse, least.worse, most.worse,
		mean.reverted, least.reverted, most.reverted)
	return least, most
}

func TestSimulation(t *testing.T) {
	for _, s := range []scenario{
		{name: "weekly", judgedEvery: perWeek},
		{name: "baseline of whole weeks", wholeWeeks: true, judgedEvery: perWeek},
		{name: "judged at every opportunity", judgedEvery: 1},
	} {
		t.Run(s.name, func(t *testing.T) {
			least, most := s.measure(t, 1, 8)
			assert.LessOrEqual(t, most.effective, 5.0, "useless rules called effective")
			assert.LessOrEqual(t, most.worse, 5.0, "useless rules called worse")
			assert.GreaterOrEqual(t, least.reverted, 70.0, "useless rules reverted")

			least, most = s.measure(t, 0.1, 8)
			assert.GreaterOrEqual(t, least.effective, 85.0, "good rules called effective")
			assert.LessOrEqual(t, most.reverted, 1.0, "good rules reverted")

			least, _ = s.measure(t, 2, 8)
			assert.GreaterOrEqual(t, least.reverted, 95.0, "harmful rules reverted")
		})
	}
}

func TestSimulationOfAYearOfRechecks(t *testing.T) {
	_, most := scenario{judgedEvery: perWeek}.measure(t, 0.1, 52)
	assert.LessOrEqual(t, most.reverted, 2.0, "good rules reverted")
}

func TestSimulationOfRulesThatHalveFailures(t *testing.T) {
	_, most := scenario{judgedEvery: perWeek}.measure(t, 0.5, 8)
	assert.Less(t, most.reverted, 50.0)
}
