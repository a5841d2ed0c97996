package verdict

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	rulesPerKind = 2000
	seeds        = 5
	recheckWeeks = 4
)

// scenario is a way in which failures occur, and of gathering and judging the evidence.
type scenario struct {
	name        string
	perWeek     int  // opportunities
	wholeWeeks  bool // the baseline runs on to the end of the week of the third failure
	judgedEvery int  // in opportunities, from the end of the first week
	// weeklyDrift and dailyBurst are standard deviations of the rate's log odds. The first adds up week by week,
	// and the second is drawn afresh for each day.
	weeklyDrift, dailyBurst float64
}

// tally holds percentages of rules.
type tally struct{ effective, worse, reverted float64 }

// The same windows come up thousands of times.
var judge, recheck = remember(baseline.judge), remember(baseline.recheck)

func remember(f func(baseline, weighed) Judgement) func(before, after weighed) Verdict {
	baselines := map[weighed]baseline{}
	seen := map[[2]weighed]Verdict{}
	return func(before, after weighed) Verdict {
		if _, ok := baselines[before]; !ok {
			baselines[before] = newBaseline(before)
		}
		key := [2]weighed{before, after}
		if _, ok := seen[key]; !ok {
			seen[key] = f(baselines[before], after).Verdict
		}
		return seen[key]
	}
}

// failure produces the sessions of one simulated rule.
type failure struct {
	scenario
	random      *rand.Rand
	rate, today float64
	sessions    int
	day         int
}

// draw returns the next session. effect is the factor by which the rule multiplies the failure rate.
func (f *failure) draw(effect float64) Session {
	if f.sessions > 0 && f.sessions%f.perWeek == 0 {
		f.rate = scaleOdds(f.rate, math.Exp(f.weeklyDrift*f.random.NormFloat64()))
	}
	if day := f.sessions * 7 / f.perWeek; f.sessions == 0 || day != f.day {
		f.day = day
		f.today = scaleOdds(f.rate, math.Exp(f.dailyBurst*f.random.NormFloat64()))
	}
	f.sessions++
	return Session{Start: time.Unix(0, 0).UTC().AddDate(0, 0, f.day), Failed: f.random.Float64() < f.today*effect}
}

// follow takes one rule from its first failure to the end of its last week.
func (s scenario) follow(random *rand.Rand, effect float64, weeks int) (everEffective bool, last Verdict) {
	f := failure{scenario: s, random: random, rate: 0.15 + 0.45*random.Float64()}
	var earlier, after Sessions
	for earlier.Window().Failures < 3 || (s.wholeWeeks && len(earlier)%s.perWeek != 0) {
		earlier = append(earlier, f.draw(1))
	}
	before := earlier.weighBaseline()
	for n := 1; n <= weeks*s.perWeek && last != Ineffective && last != Worse; n++ {
		after = append(after, f.draw(effect))
		switch {
		case everEffective && len(after) >= recheckWeeks*s.perWeek && n%s.judgedEvery == 0:
			if last = recheck(before, after.weigh()); last == Effective {
				after = nil
			}
		case !everEffective && n >= s.perWeek && n%s.judgedEvery == 0:
			if last = judge(before, after.weigh()); last == Effective {
				everEffective = true
				after = nil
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

func TestQualityInSimulation(t *testing.T) {
	for _, s := range []scenario{
		{name: "weekly", perWeek: 10, judgedEvery: 10},
		{name: "baseline of whole weeks", wholeWeeks: true, perWeek: 10, judgedEvery: 10},
		{name: "judged at every opportunity", perWeek: 10, judgedEvery: 1},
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

func TestQualityInSimulationOfUnsteadyRates(t *testing.T) {
	for _, s := range []scenario{
		{name: "drift", perWeek: 10, judgedEvery: 10, weeklyDrift: 0.25},
		{name: "bursts", perWeek: 35, judgedEvery: 35, dailyBurst: 1.5},
		{name: "drift and bursts", perWeek: 35, judgedEvery: 35, weeklyDrift: 0.25, dailyBurst: 1.5},
	} {
		t.Run(s.name, func(t *testing.T) {
			_, most := s.measure(t, 1, 8)
			assert.LessOrEqual(t, most.effective, 5.0, "useless rules called effective")
			assert.LessOrEqual(t, most.worse, 5.0, "useless rules called worse")

			least, most := s.measure(t, 0.1, 8)
			assert.GreaterOrEqual(t, least.effective, 80.0, "good rules called effective")
			assert.LessOrEqual(t, most.reverted, 2.0, "good rules reverted")
		})
	}
}

func TestQualityInSimulationOfAYearOfRechecks(t *testing.T) {
	_, most := scenario{perWeek: 10, judgedEvery: 10}.measure(t, 0.1, 52)
	assert.LessOrEqual(t, most.reverted, 2.0, "good rules reverted")
}

func TestQualityInSimulationOfRulesThatHalveFailures(t *testing.T) {
	_, most := scenario{perWeek: 10, judgedEvery: 10}.measure(t, 0.5, 8)
	assert.Less(t, most.reverted, 50.0)
}
