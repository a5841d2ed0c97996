package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/app/cycle"
	"hone/internal/loop/review"
	"hone/internal/memory/dream"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func dreamCommands() []command {
	return []command{{
		name: "dream", summary: "distil recent daily logs and the ledger into one proposal for MEMORY.md", example: "dream --days 14", run: runDream,
		flags: []cli.Flag{
			&cli.IntFlag{Name: "days", Usage: "read today's logs and those of `N` days before", DefaultText: "dream.days"},
			toggle("report", "show past dreams, and what became of each item"),
			toggle("prepare", "print the candidates as JSON, for an agent to word"),
			text("from", "propose the items that an agent worded in `FILE` (- for standard input)"), dryRun(),
		},
	}}
}

func runDream(c *call) (err error) {
	modes := slices.DeleteFunc([]string{"report", "prepare", "from"}, func(name string) bool { return !c.IsSet(name) })
	if len(modes) > 1 {
		return problem.Usage("--%s and --%s cannot go together", modes[0], modes[1]).Next("give one of them")
	}
	request := dream.Request{Days: c.Int("days")}
	if c.IsSet("days") && request.Days < 1 {
		return problem.Usage("--days must be 1 or more").Next("give the number of days before today to read, as in --days 7")
	}
	switch {
	case c.Bool("report"):
		return c.look(func(view *review.View) error {
			past := dream.Past(view, request.Days)
			return c.result(past, func() { c.printPastDreams(past) })
		})
	case c.Bool("prepare"):
		return c.look(func(view *review.View) error {
			brief, err := dream.Prepare(view, request.Days)
			c.asJSON = true
			if err != nil {
				return err
			}
			return c.result(brief, nil)
		})
	case c.IsSet("from"):
		if request.Answer, err = c.readDreamAnswer(c.String("from")); err != nil {
			return err
		}
	}
	return c.use(func(w *workspace.Workspace) error {
		result, err := dream.Run(w, request)
		if err != nil && len(result.Skipped) == 0 {
			return err
		}
		// The reasons are still of use when every item was refused.
		return cmp.Or(c.result(result, func() { c.printDream(result, err == nil) }), err)
	})
}

func (c *call) readDreamAnswer(name string) (*dream.Answer, error) {
	input := c.App.Reader
	from := "standard input"
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, problem.Failed("%w", err).Next("give the file that holds the agent's answer to `hone dream --prepare`")
		}
		defer file.Close()
		input = file
		from = name
	}
	content, err := io.ReadAll(io.LimitReader(input, dream.MaxAnswerBytes+1))
	if err != nil {
		return nil, problem.Failed("cannot read %s: %w", from, err).Next("give a file of JSON")
	}
	return dream.ParseAnswer(content, from)
}

func (c *call) printDream(r dream.Result, finished bool) {
	for _, p := range r.Preferences {
		c.printProposal(p)
		c.say("")
	}
	if r.Proposal != nil {
		c.printProposal(*r.Proposal)
	}
	noise := map[string]int{}
	printSome(c, slices.DeleteFunc(slices.Clone(r.Skipped), func(s dream.Skip) bool {
		if s.Noise {
			noise[s.Reason]++
		}
		return s.Noise
	}), func(s dream.Skip) {
		if s.Text != "" {
			s.Source += " (" + cut(s.Text, 40) + ")"
		}
		c.say("Skipped %s: %s", s.Source, s.Reason)
	})
	if !finished {
		return
	}
	c.say("Read %s.", strutil.Plural(r.Logs, "daily log"))
	for _, reason := range slices.SortedFunc(maps.Keys(noise), func(a, b string) int { return cmp.Or(noise[b]-noise[a], cmp.Compare(a, b)) }) {
		c.say("  %4d left out: %s", noise[reason], reason)
	}
	switch {
	case r.State == dream.Withdrawn:
		c.say("The open dream was withdrawn: none of its items is needed any more.")
	case r.State == dream.Unchanged:
		c.say("Nothing is new since this dream was proposed.")
	case r.State == dream.Updated:
		c.say("This takes the place of the dream that was open.")
	case r.NewestLog != "":
		c.say("The newest log is from %s. To read further back, give --days.", r.NewestLog)
	case r.Proposal == nil:
		c.say("Nothing new for %s.", change.Memory)
	}
	if r.Proposal != nil {
		c.sayHowToDecide(*r.Proposal)
	} else if len(r.Preferences) > 0 {
		c.sayHowToDecide(r.Preferences[0])
	}
}

// printItems lists a dream's items by the numbers that --drop takes.
func (c *call) printItems(items []review.ItemView) {
	for _, item := range items {
		about := item.Category
		if len(item.Replaces) > 0 {
			about += fmt.Sprintf("; %s for %s", item.Action, strings.Join(item.Replaces, ", "))
		}
		if item.Status != "" {
			about = item.ID + ", " + string(item.Status) + "; " + about
		}
		c.say("  %2d. %s", item.Number, item.Text)
		c.sayIn(cyan, "      %s; from %s", about, strings.Join(item.Sources, ", "))
	}
}

func (c *call) printPastDreams(past []dream.PastDream) {
	for _, dreamt := range past {
		c.sayIn(bold, "%s", strings.TrimSpace(fmt.Sprintf("%s  %s  %s  %s", date(dreamt.At), dreamt.ID, dreamt.Status, dreamt.Commit.Short())))
		c.printItems(dreamt.Items)
		for _, text := range dreamt.Dropped {
			c.say("      dropped: %s", text)
		}
	}
	if len(past) == 0 {
		c.say("No dream has been proposed. `hone dream` reads the daily logs in memory/.")
	} else {
		c.say("To undo one item, or a whole dream: hone revert ID")
	}
}

func (c *call) printDreamt(r *cycle.Report) {
	if r.Dreamt.State == dream.Withdrawn {
		c.say("Withdrew the open dream: none of its items is needed any more.")
	}
	if skipped := len(r.Dreamt.Skipped); skipped > 0 && r.Dreamt.State != dream.None && r.Dreamt.State != dream.Unchanged {
		c.say("The dream passed over %s; `hone dream` says why.", strutil.Plural(skipped, "line"))
	}
}
