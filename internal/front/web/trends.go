package web

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/model/score"
)

type trendsPage struct {
	score.Trend
	Span    int
	Filters []filter
	// Lines holds the average, then each dimension.
	Lines       []scoreLine
	First, Last time.Time
}

type scoreLine struct {
	Name   string
	Mean   float64
	Points []point
}

// point is a day's score, and where the line to it starts.
type point struct {
	X, Y, FromX, FromY percent
	Label              string
}

func trends(r request) (page, error) {
	spans := []int{7, 30, 90, 365}
	days, _ := strconv.Atoi(r.FormValue("days"))
	if !slices.Contains(spans, days) {
		days = spans[1]
	}
	trend, err := capture.Trend(r.view.W, days)
	body := trendsPage{Trend: trend, Span: days}
	for _, span := range spans {
		body.Filters = append(body.Filters, filter{
			Label:   fmt.Sprintf("%d days", span),
			Query:   r.queryWith("days", strconv.Itoa(span)),
			Current: span == days,
		})
	}
	if trend.Count > 0 {
		body.First = dateOf(trend.Days[0])
		body.Last = dateOf(trend.Days[len(trend.Days)-1])
		for i, name := range append([]string{"average"}, score.Dimensions[:]...) {
			body.Lines = append(body.Lines, body.line(name, i))
		}
	}
	return page{"trends", "Trends", "trends", body}, err
}

func dateOf(day score.Day) time.Time {
	at, _ := time.ParseInLocation(time.DateOnly, day.Date, time.Local)
	return at
}

func (p trendsPage) line(name string, dimension int) scoreLine {
	line := scoreLine{Name: name}
	for i, day := range p.Days {
		value := [...]float64{day.Average, day.Accuracy, day.Usefulness, day.Efficiency, day.Tone, day.Proactiveness}[dimension]
		line.Mean += value * float64(day.Count) / float64(p.Count)
		next := point{X: 50, Y: percent(100 - 100*value/score.Max), Label: fmt.Sprintf("%s: %.1f", day.Date, value)}
		if p.Last.After(p.First) {
			next.X = percent(2 + 96*dateOf(day).Sub(p.First).Hours()/p.Last.Sub(p.First).Hours())
		}
		next.FromX = next.X
		next.FromY = next.Y
		if i > 0 {
			next.FromX = line.Points[i-1].X
			next.FromY = line.Points[i-1].Y
		}
		line.Points = append(line.Points, next)
	}
	return line
}
