package verdict

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

// of returns one session a day, the first of which failed.
func of(failures, opportunities int) Sessions { return spaced(24*time.Hour, failures, opportunities) }

func spaced(gap time.Duration, failures, opportunities int) (list Sessions) {
	for i := range opportunities {
		list = append(list, Session{Start: time.Unix(0, 0).Add(time.Duration(i) * gap), Failed: i < failures})
	}
	return list
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		before, after Sessions
		want          Verdict
	}{
		{of(3, 3), of(0, 10), Effective},
		{of(3, 4), of(0, 10), Effective},
		{of(3, 3), of(0, 5), Effective},
		{of(500, 1000), of(300, 1000), Effective},
		{of(3, 3), of(3, 3), Ineffective},
		{of(3, 3), of(8, 8), Ineffective},
		{of(3, 3), of(10, 10), Ineffective},
		{of(3, 3), of(900, 900), Ineffective},
		{of(1, 1), of(10, 10), Ineffective},
		{of(100, 100), of(90, 100), Ineffective},
		{of(3, 10), of(10, 10), Worse},
		{of(3, 20), of(10, 10), Worse},
		{of(5000, 10000), of(4000, 10000), Ineffective}, // Rates drift that far by themselves.
		{of(4000, 10000), of(5000, 10000), Ineffective},
		{of(3, 3), of(0, 1), Inconclusive},
		{of(3, 3), of(0, 2), Inconclusive},
		{of(3, 3), of(1, 1), Inconclusive},
		{of(3, 20), of(1, 1), Inconclusive},
		{of(1, 1), of(0, 10), Inconclusive},
		{of(1, 1), of(0, 500), Inconclusive},
		{of(0, 10), of(0, 30), Inconclusive},
		{of(3, 900), of(0, 5), Inconclusive},
		{of(3, 3), of(0, 0), Inconclusive},
		{of(0, 0), of(0, 50), Inconclusive},
		{of(0, 0), of(50, 50), Inconclusive},
	} {
		assert.Equal(t, c.want, Judge(c.before, c.after).Verdict, "%+v then %+v", c.before.Window(), c.after.Window())
	}
}

func TestTheSessionsOfOneDayProveLess(t *testing.T) {
	assert.Equal(t, Effective, Judge(of(6, 16), of(0, 16)).Verdict)
	assert.Equal(t, Inconclusive, Judge(of(6, 16), spaced(time.Minute, 0, 16)).Verdict, "one good day")
	assert.Equal(t, Inconclusive, Judge(of(6, 16), spaced(time.Second, 0, 1000)).Verdict, "however busy")
	assert.Equal(t, Worse, Judge(of(3, 30), of(5, 8)).Verdict)
	assert.NotEqual(t, Worse, Judge(of(3, 30), spaced(time.Minute, 5, 8)).Verdict, "one bad day")
}

func TestProbabilitiesMatchClosedForms(t *testing.T) {
	// Beta(3,1) lies under Beta(1,11) with probability 1/C(14,3).
	assert.InDelta(t, 1-1.0/364, comparison{posterior(2, 2), posterior(0, 10)}.under(1), 1e-4)
	// Against a uniform baseline it is one minus the mean of the new rate.
	assert.InDelta(t, 11.0/12, comparison{posterior(0, 0), posterior(0, 10)}.under(1), 1e-3)
	assert.InDelta(t, 0.75, comparison{posterior(0, 0), posterior(250_000, 1_000_000)}.under(1), 1e-3)
	same := posterior(300_000, 1_000_000)
	assert.InDelta(t, 0.5, comparison{same, same}.under(1), 1e-3)
	// A known rate stays within one standard deviation above itself 84% of the time.
	assert.InDelta(t, 0.84, posterior(300, 1000).drifted(1).atMost(scaleOdds(0.3, math.E)), 0.01)
}

func TestNeeded(t *testing.T) {
	for _, after := range []Sessions{of(0, 0), of(0, 2), of(0, 10)} {
		needed := Judge(of(3, 12), after).Needed
		assert.Equal(t, Effective, Judge(of(3, 12), of(0, len(after)+needed)).Verdict)
		assert.Equal(t, Inconclusive, Judge(of(3, 12), of(0, len(after)+needed-1)).Verdict)
	}
	assert.Equal(t, 2, Judge(of(3, 3), of(1, 1)).Needed)
	assert.Zero(t, Judge(of(1, 1), of(0, 10)).Needed, "a one-off")
	assert.Zero(t, Judge(of(3, 10), of(15, 100)).Needed, "the baseline is too short to tell")
}

func TestRecheck(t *testing.T) {
	for _, c := range []struct {
		before, since Sessions
		want          Verdict
	}{
		{of(3, 4), of(0, 0), Inconclusive},
		{of(0, 0), of(9, 9), Inconclusive},
		{of(3, 4), of(0, 40), Effective},
		{of(3, 4), of(1, 40), Effective},
		{of(3, 4), of(2, 5), Inconclusive},
		{of(3, 10), of(4, 40), Inconclusive},
		{of(3, 10), of(12, 40), Ineffective},
		{of(3, 3), of(10, 10), Ineffective},
		{of(3, 20), of(10, 10), Worse},
	} {
		assert.Equal(t, c.want, Recheck(c.before, c.since).Verdict, "%+v then %+v", c.before.Window(), c.since.Window())
	}
}

func TestRegressed(t *testing.T) {
	for _, c := range []struct {
		before, after Sessions
		want          bool
	}{
		{of(0, 10), of(5, 10), true},
		{of(0, 3), of(8, 8), true},
		{of(0, 100), of(1, 1), false},
		{of(2, 10), of(3, 10), false},
		{of(3, 3), of(900, 900), false},
		{of(0, 0), of(50, 50), false},
		{of(5, 10), of(0, 0), false},
	} {
		assert.Equal(t, c.want, Regressed(c.before, c.after), "%+v then %+v", c.before.Window(), c.after.Window())
	}
}

func TestAnyCountsGiveASoundJudgement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(0, 5000)
		gap := time.Duration(rapid.IntRange(0, 30).Draw(t, "hours apart")) * time.Hour
		before := spaced(gap, count.Draw(t, "failed before"), count.Draw(t, "before"))
		after := spaced(gap, count.Draw(t, "failed after"), count.Draw(t, "after"))
		for _, j := range []Judgement{Judge(before, after), Recheck(before, after)} {
			assert.True(t, j.Confidence >= 0 && j.Confidence <= 1, "%+v", j)
			assert.True(t, j.Needed == 0 || (j.Needed > 0 && j.Verdict == Inconclusive), "%+v", j)
		}
	})
}
