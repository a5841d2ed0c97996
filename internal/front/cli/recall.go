package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/recall/briefing"
	"hone/internal/recall/search"
	"hone/internal/text/sanitize"
)

func recallCommands() []command {
	return []command{
		{name: "recall", args: "QUERY...", summary: "search entries, rules, skills, guidance, notes and memory/", example: `recall "pnpm workspace" --kind error`,
			run: runRecall, flags: []cli.Flag{
				&cli.IntFlag{Name: "limit", Value: search.DefaultLimit, Usage: "at most `N` results"},
				texts("kind", "only one of: "+join(search.Kinds())), text("area", "only this area"), text("project", "only this project"),
				text("since", "from this `DATE` on"), text("until", "up to this `DATE`"),
				toggle("all", "also what was forgotten, reverted, superseded, contradicted or retired, marked as such"),
				toggle("explain", "say why each result ranks where it does"), dryRun(),
			}},
		{name: "context", summary: "print what an agent should read now, within a budget", example: "context --topic browser --budget 2000",
			run: runContext, flags: []cli.Flag{
				text("topic", "add memories and skills for this configured topic, or for any `TEXT`"),
				&cli.IntFlag{Name: "budget", Value: briefing.DefaultBudget, Usage: "print at most so many `CHARS`"},
				text("project", "leave out what belongs to other projects"), dryRun(),
			}},
	}
}

func runRecall(c *call) error {
	query := search.Query{Text: strings.Join(c.Args().Slice(), " "), Limit: c.Int("limit"), Explain: c.Bool("explain"), ForReader: true, Filter: search.Filter{
		Area: c.String("area"), Project: c.String("project"), Since: c.moment("since"), Until: c.moment("until"), All: c.Bool("all"),
	}}
	if wholeDay := !strings.Contains(c.String("until"), ":"); wholeDay && !query.Until.IsZero() {
		query.Until = query.Until.AddDate(0, 0, 1)
	}
	query.Kinds = choices(c, "kind", "kind", search.Kinds())
	if query.Limit < 1 {
		return problem.Usage("--limit must be at least 1").Next("see `hone recall --help`")
	}
	return c.look(func(view *review.View) error {
		answer, err := search.Search(view, query)
		if err != nil {
			return err
		}
		c.warnOfUnsearched(answer.Skipped)
		return c.result(answer.Results, func() { c.printAnswer(answer) })
	})
}

// warnOfUnsearched names only a few files unless asked to explain, since a folder of pictures would be listed on every search.
func (c *call) warnOfUnsearched(skipped []problem.Skip) {
	const named = 5
	for i, skip := range skipped {
		if i == named && !c.Bool("explain") {
			c.options.Warn(fmt.Sprintf("%d more not searched; `hone recall QUERY --explain` names them", len(skipped)-named))
			return
		}
		c.options.Warn(sanitize.Line(skip.Source) + " is not searched: " + skip.Reason)
	}
}

func (c *call) printAnswer(answer search.Answer) {
	if len(answer.Results) == 0 {
		c.say("Nothing found.")
	}
	for _, r := range answer.Results {
		heading := []string{r.Source(), string(r.Kind), r.Date, r.Project}
		if r.ID != "" && r.Path != "" {
			heading = append(heading, fmt.Sprintf("%s:%d", r.Path, r.Line))
		}
		if mark := cmp.Or(strings.ToUpper(r.Withdrawn), r.Note); mark != "" {
			heading = append(heading, "["+mark+"]")
		}
		c.sayIn(bold, "%s", sanitize.Line(strings.Join(heading, " ")))
		c.say("  %s", strings.ReplaceAll(r.Text, "\n", "\n  "))
		c.field("match", r.Match)
		if why := r.Explain; why != nil {
			sum := fmt.Sprintf("document %.2f + passage %.2f + nearness %.2f + date %.2f", why.Document, why.Passage, why.Nearness, why.Date)
			if why.Reason != "" {
				sum = fmt.Sprintf("(%s) x %g, as %s", sum, why.Factor, why.Reason)
			}
			c.field("score", fmt.Sprintf("%.2f = %s", r.Score, sum))
			c.field("terms", strings.Join(why.Terms, ", "))
		}
	}
	if more := answer.Matches - len(answer.Results); more > 0 {
		c.say("%d more; raise --limit to see them.", more)
	}
}

func runContext(c *call) error {
	// The default budget is for the text, so that --json alone gives the same items.
	measureJSON := c.asJSON && c.IsSet("budget")
	size := func(b *briefing.Briefing) int {
		var printed bytes.Buffer
		trial := newPrinter(&printed, measureJSON)
		_ = trial.briefing(b)
		_ = trial.flush() // Neither can fail on plain data and a buffer.
		return utf8.RuneCount(printed.Bytes())
	}
	return c.look(func(view *review.View) error {
		whole, err := briefing.Gather(view, briefing.Request{Topic: strings.TrimSpace(c.String("topic")), Project: c.String("project")})
		if err != nil {
			return err
		}
		fitted, err := whole.Fit(c.Int("budget"), size)
		if err != nil {
			return err
		}
		c.warnOfUnsearched(fitted.Skipped)
		return c.briefing(fitted)
	})
}

func (p *printer) briefing(b *briefing.Briefing) error {
	return p.result(b, func() { p.say("%s", strings.TrimSuffix(b.String(), "\n")) })
}
