package score

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func rated(daysAgo int, value float64) Score {
	return Score{Ratings: Ratings{value, value, value, value, value}, At: now.AddDate(0, 0, -daysAgo)}
}

func TestParse(t *testing.T) {
	ratings, err := Parse([5]string{"0", "10", "7.5", "8", "9"})
	require.NoError(t, err)
	assert.Equal(t, Ratings{Accuracy: 0, Usefulness: 10, Efficiency: 7.5, Tone: 8, Proactiveness: 9}, ratings)
	assert.InDelta(t, 6.9, ratings.Mean(), 1e-9)

	for _, bad := range []string{"", "good", "-1", "10.1", "NaN", "Inf"} {
		_, err := Parse([5]string{"5", "5", "5", bad, "5"})
		assert.ErrorContains(t, err, "tone must be a number from 0 to 10", "%q", bad)
	}
}

func TestTrend(t *testing.T) {
	for _, c := range []struct {
		name      string
		scores    []Score
		count     int
		change    float64
		direction string
	}{
		{"no scores", nil, 0, 0, "flat"},
		{"two at one moment", []Score{rated(1, 2), rated(1, 9)}, 2, 0, "flat"},
		{"rising", []Score{rated(4, 5), rated(2, 6), rated(0, 7)}, 3, 2, "up"},
		{"falling, given out of order", []Score{rated(0, 5), rated(4, 7), rated(2, 6)}, 3, -2, "down"},
		{"too small a change to name", []Score{rated(4, 7), rated(0, 7.2)}, 2, 0.2, "flat"},
		{"the line stays on the scale", []Score{rated(6, 0), rated(4, 0), rated(2, 10), rated(0, 10)}, 4, 10, "up"},
		{"old and future scores are left out", []Score{rated(7, 1), rated(3, 8), rated(-1, 10)}, 1, 0, "flat"},
	} {
		trend := Over(c.scores, now, 7)
		assert.Equal(t, c.count, trend.Count, c.name)
		assert.InDelta(t, c.change, trend.Change, 1e-9, c.name)
		assert.Equal(t, c.direction, trend.Direction, c.name)
	}
}

func TestDaysAreThoseOfTheUsersZone(t *testing.T) {
	farEast := now.In(time.FixedZone("", 13*60*60))
	days := Over([]Score{rated(0, 4), rated(0, 8)}, farEast, 7).Days
	assert.Equal(t, []Day{{Date: "2026-03-11", Count: 2, Average: 6, Ratings: Ratings{6, 6, 6, 6, 6}}}, days)
}

func TestWeakestIsNamedOnlyWithoutATie(t *testing.T) {
	for want, ratings := range map[string]Ratings{"tone": {7, 7, 8, 5, 9}, "": {5, 7, 8, 5, 9}} {
		assert.Equal(t, want, Over([]Score{{Ratings: ratings, At: now}}, now, 7).Weakest)
	}
}

func TestAPeriodIsMadeOfWholeDays(t *testing.T) {
	at := func(day, hour int) Score { return Score{At: time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC)} }
	days := Over([]Score{at(3, 23), at(4, 0), at(4, 18)}, now, 7).Days
	assert.Equal(t, []Day{{Date: "2026-03-04", Count: 2}}, days)
}
