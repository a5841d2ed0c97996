package cli

import (
	"cmp"
	"fmt"
	"maps"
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
		name: "dream", summary: "distil recent daily logs and the ledger into one proposal of lines to remember",
		example: "dream --days 14", run: afterFlush(runDream),
		flags: []cli.Flag{
			&cli.IntFlag{
				Name: "days", Usage: "read today's logs and those of `N` days before; 0 reads everything again", DefaultText: "dream.days",
			},
			toggle("report", "show past dreams, and what became of each item"),
			toggle("prepare", "print the brief as JSON, for an agent to answer"),
			&cli.IntFlag{Name: "page", Usage: "with --prepare, print page `N`", Value: 1},
			text("from", "propose the items in the answer in `FILE` (- for standard input)"), dryRun(),
		},
	}}
}

func runDream(c *call) (err error) {
	request := dream.Request{Days: c.Int("days"), Everything: c.IsSet("days") && c.Int("days") == 0}
	switch modes := slices.DeleteFunc([]string{"report", "prepare", "from"}, func(name string) bool { return !c.IsSet(name) }); {
	case len(modes) > 1:
		return problem.Usage("--%s and --%s cannot go together", modes[0], modes[1]).Next("give one of them")
	case request.Days < 0:
		return problem.Usage("--days cannot be negative").Next("give a number of days, or 0 for everything")
	case c.IsSet("page") && !c.Bool("prepare"):
		return problem.Usage("--page needs --prepare").Next("hone dream --prepare --page %d", c.Int("page"))
	case c.Bool("report"):
		return c.look(func(view *review.View) error {
			past := dream.Past(view, request.Days)
			return c.result(past, func() { c.printPastDreams(past) })
		})
	case c.Bool("prepare"):
		return c.look(func(view *review.View) error {
			page, err := dream.Prepare(view, request, c.Int("page"))
			if err != nil {
				return err
			}
			return c.printPage(page)
		})
	case c.IsSet("from"):
		if request.Answer, err = c.readDreamAnswer(c.String("from")); err != nil {
			return err
		}
	case !c.asJSON:
		request.Asking = func(bytes int) {
			fmt.Fprintf(c.App.ErrWriter, "Asking your model to read the logs (%d KB). This can take a few minutes.\n", (bytes+999)/1000)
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
	text, from, err := c.readAnswer(name)
	if err != nil {
		return nil, err
	}
	answer, err := dream.ParseAnswer(text)
	if err != nil {
		return nil, problem.Failed("cannot read %s: %w", from, err).Next(`write it as {"items": [%s]}`, dream.ItemForm)
	}
	return answer, nil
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
	if r.Unread > 0 {
		c.say("No model has read %s of the logs, and one finds far more than hone does. Tell your agent to dream, or set model.command.",
			strutil.Plural(r.Unread, "section"))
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
		if item.Target != change.Memory {
			about += "; for " + item.Target
		}
		if item.Status != "" {
			about = item.ID + ", " + string(item.Status) + "; " + about
		}
		if item.Now != "" {
			about += "; edited by hand"
		}
		c.say("  %2d. %s", item.Number, cmp.Or(item.Now, item.Text))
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
	if r.Dreamt.Blocked != "" && r.Dreamt.State == dream.None {
		c.sayIn(yellow, "The dream is blocked: %s", r.Dreamt.Blocked)
	}
	if r.Dreamt.Due {
		c.say("No model has read %s of your daily logs. Tell your agent to dream.", strutil.Plural(r.Dreamt.Unread, "section"))
	}
}
