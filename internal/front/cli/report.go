package cli

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/recall/report"
)

func reportCommands() []command {
	return []command{{
		name: "report", summary: "sum up what was learned, worked, was reverted and waits, in Markdown for a chat", example: "report --since 30d", run: runReport,
		flags: []cli.Flag{text("since", "from `WHEN` on: a date, or a span such as 24h, 30d or 2w (default: 7d)")},
	}}
}

func runReport(c *call) error {
	since, err := startOfPeriod(cmp.Or(strings.TrimSpace(c.String("since")), "7d"), c.options.Now)
	if err != nil {
		return err
	}
	return c.look(func(view *review.View) error {
		summary, err := report.Of(view, since)
		if err != nil {
			return err
		}
		markdown := summary.Markdown()
		return c.result(struct {
			report.Report
			Markdown string `json:"markdown"`
		}{summary, markdown}, func() { c.say("%s", strings.TrimSpace(markdown)) })
	})
}

// startOfPeriod reads a date, or a span back from now. A bare number is days.
func startOfPeriod(given string, now time.Time) (time.Time, error) {
	const longestHours = 100 * 365 * 24
	digits := strings.TrimRight(given, "hdw")
	hours, isUnit := map[string]int{"h": 1, "": 24, "d": 24, "w": 7 * 24}[given[len(digits):]]
	if count, err := strconv.Atoi(digits); err == nil && isUnit && count > 0 && count <= longestHours/hours {
		return now.Add(-time.Duration(count*hours) * time.Hour), nil
	}
	since, err := capture.ParseTime(given, now)
	if err != nil {
		return since, problem.Usage("cannot read --since %.40q", given).Next("give a date such as 2026-03-02, or a span such as 24h, 30d or 2w")
	}
	if since.After(now) {
		return since, problem.Usage("--since %.40s is in the future", given).Next("give an earlier date, or a span such as 7d")
	}
	return since, nil
}
