package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/capture"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/score"
	"hone/internal/verdict"
	"hone/internal/verify"
	"hone/internal/workspace"
)

func loopCommands() []command {
	return []command{
		{name: "cycle", summary: "import, propose, verify, revert and age; safe to run from cron", example: "cycle --all", run: runCycle,
			flags: []cli.Flag{toggle("all", "every workspace that `hone init` has registered"), dryRun()}},
		{name: "verify", args: "[ID]", summary: "show whether each change helped, or record a judgement of one", run: runVerify,
			example: `verify k3x9f2 --outcome effective --evidence "five installs, no failure"`,
			flags:   []cli.Flag{choiceFlag("outcome", verify.Outcomes), text("evidence", "what you saw")}},
		{name: "score", args: "ACCURACY USEFULNESS EFFICIENCY TONE PROACTIVENESS [NOTE]", summary: "rate a conversation, from 0 to 10 on each dimension",
			example: `score 8 7 9 8 7 "one correction"`, run: runScore, flags: []cli.Flag{text("session", "the session's `ID` (default: $HONE_SESSION)")}},
		{name: "trends", args: "[DAYS]", summary: "chart the scores of the last 7 days, or of DAYS", example: "trends 30", run: runTrends},
	}
}

func runVerify(c *call) error {
	outcome := choice(c, "outcome", verify.Outcomes)
	if c.IsSet("outcome") || c.IsSet("evidence") {
		if c.NArg() == 0 {
			return problem.Usage("ID is missing").Next("usage: hone verify ID --outcome O --evidence T")
		}
		return c.decide(verifying(func(_ *review.Desk, v *verify.Verifier) error {
			report, actions, err := v.Judge(c.arg(0), outcome, c.String("evidence"))
			if err != nil {
				return err
			}
			return c.result(report, func() { c.printActions(actions); c.printReport(report) })
		}))
	}
	return c.look(verifying(func(d *review.Desk, v *verify.Verifier) error {
		if c.NArg() == 0 {
			reports, err := v.Reports()
			return cmp.Or(err, c.result(reports, func() { c.printReports(reports...) }))
		}
		s, err := d.FindChange(c.arg(0))
		if err != nil {
			return err
		}
		report, err := v.Report(s)
		return cmp.Or(err, c.result(report, func() { c.printReports(report) }))
	}))
}

func verifying(work func(*review.Desk, *verify.Verifier) error) func(*review.Desk) error {
	return func(d *review.Desk) error {
		verifier, err := verify.New(d)
		if err != nil {
			return err
		}
		return work(d, verifier)
	}
}

func (c *call) printReports(reports ...verify.Report) {
	for _, report := range reports {
		c.printReport(report)
		c.say("")
	}
	if len(reports) == 0 {
		c.say("Nothing has been committed yet.")
		return
	}
	c.say("%s", verify.Caveat)
}

func (c *call) printReport(r verify.Report) {
	c.sayIn(bold, "%s  %s  %s (%s)  %s", r.ID, r.Commit.Short(), verdictWords(r.ChangeView), standing(r.ChangeView), brief(r.Text))
	c.field("Hypothesis", r.Hypothesis)
	c.field("Opportunity", r.Opportunity)
	if r.Opportunity != "" || r.After.Opportunities > 0 {
		c.field("Before", failuresIn(r.Before, r.UncapturedBefore, r.LogOnly))
		c.field("After", failuresIn(r.After, r.UncapturedAfter, r.LogOnly))
	}
	c.field("Finding", r.Explanation)
	if r.Regression {
		c.sayIn(yellow, "  %-11s Possible regression. %s", "Warning", verify.RegressionWarning)
	}
	c.field("Next", r.Next)
}

func failuresIn(window verdict.Window, uncaptured int, logOnly bool) string {
	seen := fmt.Sprintf("failed in %d of %s", window.Failures, review.Plural(window.Opportunities, "opportunity"))
	logged := "logged in " + review.Plural(uncaptured, "session") + " that capture did not see"
	switch {
	case logOnly && window.Opportunities == 0:
		return "nothing was logged"
	case logOnly:
		return fmt.Sprintf("logged by hand in %d of the %s in which anything was", window.Failures, review.Plural(window.Opportunities, "session"))
	case window.Opportunities+uncaptured == 0:
		return "no opportunity"
	case window.Opportunities == 0:
		return logged
	case uncaptured == 0:
		return seen
	}
	return seen + "; also " + logged
}

func (c *call) printActions(actions []verify.Action) {
	for _, action := range actions {
		c.diff(action.Diff)
		colour := map[string]style{verify.Reverted: red, verify.Regression: yellow, verify.Proposed: yellow}[action.What]
		c.sayIn(colour, "%s %s: %s", action.Change, cmp.Or(string(action.Verdict), strings.ReplaceAll(action.What, "_", " ")), action.Detail)
	}
}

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
				c.say("No scores in the last %s. Record one with `hone score`.", review.Plural(days, "day"))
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
			c.say("%s, average %.1f; trend %s (%+.1f)", review.Plural(trend.Count, "score"), trend.Average, trend.Direction, trend.Change)
			if trend.Weakest != "" {
				c.say("Weakest: %s", trend.Weakest)
			}
		})
	})
}
