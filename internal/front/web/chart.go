package web

import (
	"fmt"
	"slices"
	"time"

	"hone/internal/loop/verify"
	"hone/internal/model/verdict"
)

const chartPeriods = 14

// percent is a length in a drawing. Drawings have no fixed width, so their text keeps its size on a phone.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// rateChart is a column for each period, and a level for each side of the commit.
type rateChart struct {
	verify.Course
	// LogOnly and Opportunity say what was counted.
	LogOnly     bool
	Opportunity string
	// Start labels the line between the sides.
	Start   string
	Columns []column
	Sides   [2]chartSide
	Commit  percent
}

type column struct {
	verify.Period
	Side                        string
	X, Middle, Width, Y, Height percent
}

type chartSide struct {
	verdict.Window
	Name, Title string
	Rate        string
	From, To, Y percent
	Edge        time.Time // the date at its outer end
}

func chartOf(report verify.Report) *rateChart {
	course := report.Course(chartPeriods)
	periods := slices.Concat(course.Before, course.After)
	if len(periods) == 0 {
		return nil
	}
	// A side of one period would have no room for its labels.
	const narrowestSide = 30
	commit := min(max(share(len(course.Before), len(periods)), narrowestSide), 100-narrowestSide)
	chart := &rateChart{Course: course, LogOnly: report.LogOnly, Opportunity: report.Opportunity, Start: "commit", Commit: commit}
	if !report.Since.Equal(report.At) {
		chart.Start = report.Since.Local().Format("2 Jan")
	}
	chart.Sides = [2]chartSide{
		chart.side("before", report.Before, course.Before, 0, commit),
		chart.side("after", report.After, course.After, commit, 100),
	}
	chart.Sides[0].Title = "before the commit"
	chart.Sides[1].Title = report.Window
	chart.Sides[0].Edge = periods[0].From
	chart.Sides[1].Edge = periods[len(periods)-1].From
	return chart
}

func (c *rateChart) side(name string, total verdict.Window, periods []verify.Period, from, to percent) chartSide {
	const widest = 5
	step := (to - from) / percent(max(len(periods), 1))
	for i, period := range periods {
		middle := from + step*(percent(i)+0.5)
		width := min(step*0.62, widest)
		height := share(period.Failures, period.Opportunities)
		c.Columns = append(c.Columns, column{period, name, middle - width/2, middle, width, 100 - height, height})
	}
	rate := share(total.Failures, total.Opportunities)
	return chartSide{Window: total, Name: name, Rate: fmt.Sprintf("%.0f%%", float64(rate)), From: from, To: to, Y: 100 - rate}
}
