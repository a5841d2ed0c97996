package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/model/score"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func runScore(c *call) error {
	ratings, err := score.Parse([len(score.Dimensions)]string(c.Args().Slice()))
	if err != nil {
		return problem.Usage("%w", err).Next(`for example: hone score 8 7 9 8 7 "one correction"`)
	}
	return c.use(func(w *workspace.Workspace) error {
		rated := score.Score{Ratings: ratings, Session: c.session(), Note: c.arg(len(score.Dimensions))}
		if err := capture.Rate(w, &rated); err != nil {
			return err
		}
		return c.result(struct {
			score.Score
			Average float64 `json:"average"`
		}{rated, rated.Mean()}, func() { c.say("Scored %.1f out of %d.", rated.Mean(), score.Max) })
	})
}

func runTrends(c *call) error {
	days, err := strconv.Atoi(cmp.Or(c.arg(0), "7"))
	if err != nil || days < 1 || days > 36500 {
		return problem.Usage("DAYS must be a whole number from 1 to 36500, not %.20q", c.arg(0)).Next("for example: hone trends 30")
	}
	return c.read(func(w *workspace.Workspace) error {
		trend, err := capture.Trend(w, days)
		if err != nil {
			return err
		}
		return c.result(trend, func() {
			if trend.Count == 0 {
				c.say("No scores in the last %s. Record one with `hone score`.", strutil.Plural(days, "day"))
				return
			}
			rows := [][]string{{"DATE", "N", "ACC", "USE", "EFF", "TONE", "PRO", "AVG", "FROM 0 TO 10"}}
			for _, day := range trend.Days {
				row := []string{day.Date, strconv.Itoa(day.Count)}
				for _, value := range []float64{day.Accuracy, day.Usefulness, day.Efficiency, day.Tone, day.Proactiveness, day.Average} {
					row = append(row, fmt.Sprintf("%.1f", value))
				}
				filled := int(math.Round(2 * day.Average))
				rows = append(rows, append(row, strings.Repeat("█", filled)+strings.Repeat("·", 2*score.Max-filled)))
			}
			c.table(rows)
			c.say("%s, average %.1f; trend %s (%+.1f)", strutil.Plural(trend.Count, "score"), trend.Average, trend.Direction, trend.Change)
			if trend.Weakest != "" {
				c.say("Weakest: %s", trend.Weakest)
			}
		})
	})
}
