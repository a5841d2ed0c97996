package cli

import (
	"cmp"
	"strconv"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/model/guard"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

func guardCommand() command {
	return command{
		name: "guard", args: "[RULE]", run: afterFlush(runGuard),
		summary: "propose to stop the calls that break a rule, given as its id or FILE:LINE; with no check, derive one from its words",
		example: `guard AGENTS.md:12 --run npm --instead "Use pnpm."`,
		flags: []cli.Flag{
			texts("run", "stop this `COMMAND`, such as 'git push --force'"),
			texts("write", "stop changes to this `PATH`, written as in .gitignore"),
			texts("commit", "stop staging or committing this `PATH`"),
			texts("with", "stop --run only when it has this `FLAG` or argument"),
			texts("needs", "stop --run only when it lacks this `FLAG` or argument"),
			texts("after", "stop --run until this `COMMAND` has succeeded since the last edit"),
			texts("in", "stop --run only when it runs in, or is given, this `PATH`"),
			texts("branch", "stop --run only on this `BRANCH`"),
			text("text", "stop --run only when its message matches `REGEXP`"),
			text("needs-text", "stop --run only when its message does not match `REGEXP`"),
			texts("except", "allow this `COMMAND`, flag or path although it matches"),
			text("instead", "tell the agent to do `THIS` in its place"),
			toggle("once", "stop a call once, and let a repeat through"),
			toggle("block", "stop it every time, even if the rule has an exception"),
			toggle("keep-both", "keep a guard that the rule has already"),
			toggle("list", "list the guards, and what each has stopped"),
			dryRun(),
		},
	}
}

func runGuard(c *call) error {
	switch {
	case c.Bool("list") && c.NArg() > 0:
		return problem.Usage("--list takes no RULE").Next("give one of them")
	case c.Bool("list"):
		return c.read(c.listGuards)
	case c.NArg() == 0:
		return problem.Usage("RULE is missing").Next("give a rule's id or FILE:LINE; `hone audit` suggests some, and `hone guard --list` shows the guards")
	case c.Bool("once") && c.Bool("block"):
		return problem.Usage("--once and --block cannot go together").Next("give one of them")
	}
	order := guards.Order{Rule: c.arg(0), Block: c.Bool("block"), KeepBoth: c.Bool("keep-both"), Check: guard.Check{
		Run: c.StringSlice("run"), Write: c.StringSlice("write"), Commit: c.StringSlice("commit"),
		With: c.StringSlice("with"), Needs: c.StringSlice("needs"), After: c.StringSlice("after"),
		In: c.StringSlice("in"), Branch: c.StringSlice("branch"), Text: c.String("text"), NeedsText: c.String("needs-text"),
		Except: c.StringSlice("except"), Instead: c.String("instead"), Once: c.Bool("once"),
	}}
	return c.decide(func(tx *review.Tx) error {
		record, err := guards.Ask(tx, order)
		if err != nil {
			return err
		}
		return c.showProposal(tx.View, record)
	})
}

func (c *call) listGuards(w *workspace.Workspace) error {
	all, err := guards.List(w)
	if err != nil {
		return err
	}
	return c.result(all, func() {
		if len(all) == 0 {
			c.say("There is no guard. `hone audit` shows which rules could have one.")
			return
		}
		rows := [][]string{{"ID", "STATE", "STOPPED", "RULE", "PROJECT", "CHECK"}}
		for _, g := range all {
			if g.Check != nil {
				rows = append(rows, []string{g.ID, string(g.State), strconv.Itoa(g.Stopped), g.Rule, cmp.Or(g.Project, "-"), shortLine(g.Check.String())})
			}
		}
		c.table(rows)
		for _, g := range all {
			if g.State != guards.Active {
				c.sayIn(yellow, "%s is %s: %s", cmp.Or(g.ID, g.Path), g.State, g.Reason)
			}
		}
	})
}
