// Package score holds an agent's ratings of its conversations, and their trend.
package score

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
)

// Max is the best rating.
const Max = 10

// Dimensions names the ratings in the order in which they are given.
var Dimensions = [...]string{"accuracy", "usefulness", "efficiency", "tone", "proactiveness"}

// Ratings are the five dimensions, each from 0 to Max.
type Ratings struct {
	Accuracy      float64 `json:"accuracy"`
	Usefulness    float64 `json:"usefulness"`
	Efficiency    float64 `json:"efficiency"`
	Tone          float64 `json:"tone"`
	Proactiveness float64 `json:"proactiveness"`
}

func (r *Ratings) fields() [len(Dimensions)]*float64 {
	return [...]*float64{&r.Accuracy, &r.Usefulness, &r.Efficiency, &r.Tone, &r.Proactiveness}
}

// Parse reads one rating for each dimension.
func Parse(values [len(Dimensions)]string) (ratings Ratings, err error) {
	for i, field := range ratings.fields() {
		*field, err = strconv.ParseFloat(values[i], 64)
		if inRange := *field >= 0 && *field <= Max; err != nil || !inRange {
			return ratings, fmt.Errorf("%s must be a number from 0 to %d, not %q", Dimensions[i], Max, values[i])
		}
	}
	return ratings, nil
}

// Mean is the average of the five.
func (r Ratings) Mean() (mean float64) {
	for _, field := range r.fields() {
		mean += *field / float64(len(Dimensions))
	}
	return round(mean)
}

func (r Ratings) weakest() (name string) {
	lowest := math.Inf(1)
	for i, field := range r.fields() {
		if *field < lowest {
			lowest = *field
			name = Dimensions[i]
		} else if *field == lowest {
			name = ""
		}
	}
	return name
}

func round(value float64) float64 { return math.Round(value*100) / 100 }

// Score is one rated conversation.
type Score struct {
	Ratings
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	Note    string    `json:"note,omitempty"`
}

// Day is the average of one day's scores.
type Day struct {
	Date    string  `json:"date"`
	Count   int     `json:"count"`
	Average float64 `json:"average"`
	Ratings
}

// Trend is the scores of a period.
type Trend struct {
	Days    []Day   `json:"days"`
	Count   int     `json:"count"`
	Average float64 `json:"average"`
	// Change is the rise of the line fitted through the scores, from the first to the last.
	Change    float64 `json:"change"`
	Direction string  `json:"direction"` // up, down or flat
	// Weakest is the dimension with the lowest average, if one is lowest alone.
	Weakest string `json:"weakest,omitempty"`
}

// Over returns the trend of the given number of calendar days, of which today is the last.
func Over(scores []Score, now time.Time, days int) Trend {
	since := time.Date(now.Year(), now.Month(), now.Day()-days+1, 0, 0, 0, 0, now.Location())
	scores = slices.DeleteFunc(slices.Clone(scores), func(s Score) bool { return s.At.Before(since) || s.At.After(now) })
	byDate := map[string][]Score{}
	for _, s := range scores {
		date := s.At.In(now.Location()).Format(time.DateOnly)
		byDate[date] = append(byDate[date], s)
	}
	overall := average(scores)
	trend := Trend{Days: []Day{}, Count: len(scores), Average: overall.Mean(), Direction: "flat", Weakest: overall.weakest()}
	for _, date := range slices.Sorted(maps.Keys(byDate)) {
		ratings := average(byDate[date])
		trend.Days = append(trend.Days, Day{date, len(byDate[date]), ratings.Mean(), ratings})
	}
	const noticeable = 0.25
	trend.Change = rise(scores)
	switch {
	case trend.Change >= noticeable:
		trend.Direction = "up"
	case trend.Change <= -noticeable:
		trend.Direction = "down"
	}
	return trend
}

func average(scores []Score) (mean Ratings) {
	for i, field := range mean.fields() {
		for _, s := range scores {
			*field += *s.fields()[i] / float64(len(scores))
		}
		*field = round(*field)
	}
	return mean
}

// rise fits a line by least squares, and returns how far it climbs from the earliest score to the latest.
func rise(scores []Score) float64 {
	var sumX, sumY, sumXY, sumXX, first, last float64
	for _, s := range scores {
		x := s.At.Sub(scores[0].At).Hours()
		sumX += x
		sumY += s.Mean()
		sumXY += x * s.Mean()
		sumXX += x * x
		first = min(first, x)
		last = max(last, x)
	}
	if first == last {
		return 0
	}
	n := float64(len(scores))
	slope := (n*sumXY - sumX*sumY) / (n*sumXX - sumX*sumX)
	// A fitted line can leave the scale, which no score does.
	at := func(x float64) float64 { return min(max(sumY/n+slope*(x-sumX/n), 0), Max) }
	return round(at(last) - at(first))
}
