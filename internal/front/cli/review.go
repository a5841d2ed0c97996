package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/problem"
)

func reviewCommands() []command {
	return []command{
		{name: "promote", args: "ID", summary: "propose an entry's or a pattern's lesson as a rule", run: runPromote,
			example: `promote ERR-20261225-7K3Q9F --text "Install with pnpm here."`,
			flags: []cli.Flag{
				text("text", "the rule's wording"), text("target", "the `FILE` that it goes in"), toggle("global", "do not limit it to the project where it was learned"),
				text("replace", "take out the rule with this `ID` in the same commit"), toggle("keep-both", "keep a rule that this one repeats or contradicts"), dryRun(),
			}},
		{name: "proposals", summary: "show the open proposals with their diffs, most worthwhile first", example: "proposals", run: afterFlush(runProposals)},
		{name: "diff", args: "ID", summary: "show one proposal, by number or id", example: "diff 1", run: runDiff},
		{name: "review", args: "[ID...]", summary: "step through the open proposals, one key each; with no terminal, print them", example: "review", run: runReview},
		{name: "approve", args: "ID...", summary: "commit proposals, as they are or with an edit", run: runApprove, flags: amendmentFlags(),
			example: `approve 3 --text "Install with pnpm, never npm."`},
		{name: "revise", args: "ID", summary: "change a proposal's wording, file, scope or items, and leave it open", run: runRevise,
			flags:   append(amendmentFlags(), text("from", "take a skill's SKILL.md from this `FILE` (- for standard input)")),
			example: "revise 3 --target TOOLS.md"},
		{name: "reject", aliases: []string{"skip"}, args: "ID...", summary: "decline proposals; rejecting a revert keeps the rule", run: runReject,
			example: `reject 2 --reason "only true on CI"`, flags: []cli.Flag{text("reason", "why"), dryRun()}},
		{name: "reopen", args: "ID", summary: "bring back a proposal that you rejected, or a dream's item that you dropped", run: runReopen,
			example: "reopen 2", flags: []cli.Flag{dryRun()}},
	}
}

func runPromote(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		record, err := tx.Promote(review.Promotion{
			ID: c.arg(0), Text: c.String("text"), Target: c.String("target"), Replace: c.String("replace"),
			Global: c.Bool("global"), KeepBoth: c.Bool("keep-both"),
		})
		if err != nil {
			return err
		}
		return c.showProposal(tx.View, record)
	})
}

func runDiff(c *call) error {
	return c.look(func(view *review.View) error {
		record, err := view.Find(c.arg(0))
		if err != nil {
			return err
		}
		return c.showProposal(view, record)
	})
}

func (c *call) showProposal(view *review.View, record *change.Record) error {
	views, err := view.Show(record)
	if err != nil {
		return err
	}
	return c.result(views[0], func() {
		c.printProposal(views[0])
		c.sayHowToDecide(views[0])
	})
}

func runProposals(c *call) error {
	return c.look(func(view *review.View) error {
		named, err := c.namedOr(view, view.Waiting())
		if err != nil {
			return err
		}
		views, err := view.Show(named...)
		if err != nil {
			return err
		}
		return c.result(views, func() {
			for _, view := range views {
				c.printProposal(view)
				c.say("")
			}
			if len(views) == 0 {
				c.say("No proposal is waiting.")
				return
			}
			c.sayHowToDecide(views[0])
		})
	})
}

// namedOr returns the proposals that the arguments name, each once, or else some others.
func (c *call) namedOr(view *review.View, others change.Records) (named change.Records, err error) {
	for _, given := range c.Args().Slice() {
		record, err := view.Find(given)
		if err != nil {
			return nil, err
		}
		if named.Find(record.ID) == nil {
			named = append(named, record)
		}
	}
	if len(named) == 0 {
		return others, nil
	}
	return named, nil
}

// via is how a decision that is given on this command line reaches hone.
func (c *call) via() change.Via {
	if terminalOf(c.App.Reader) != nil {
		return change.ByTerminal
	}
	return change.ByCommand
}

func amendmentFlags() []cli.Flag {
	return []cli.Flag{
		text("text", "word the rule this way"), text("target", "put the rule in this `FILE`"),
		toggle("share", "put it in the project's own repository; --target then names a file or a package there"),
		toggle("global", "do not limit it to the project or package where it was learned"),
		text("project", "limit it to the project with this `NAME`"),
		text("replace", "take out the rule with this `ID` in the same commit, to make room"),
		text("item", "with --text, reword item `N` of a dream"),
		texts("drop", "leave out item `N` of a dream, or a range such as 1-3"),
		texts("keep", "leave out all but item `N` of a dream, or a range"),
		text("revision", "refuse if the proposal is no longer at this revision, from its JSON"), dryRun(),
	}
}

func (c *call) amendment() review.Amendment {
	for _, name := range []string{"text", "target", "project", "replace", "item", "keep"} {
		isEmpty := strings.TrimSpace(c.String(name)) == ""
		if name == "keep" {
			isEmpty = len(c.list(name)) == 0
		}
		if c.IsSet(name) && isEmpty {
			c.badFlag = problem.Usage("--%s is empty", name).Next("give it a value, or leave it out")
		}
	}
	return review.Amendment{
		Text: c.String("text"), Target: c.String("target"), Share: c.Bool("share"), Global: c.Bool("global"),
		Project: c.String("project"), Replace: c.String("replace"), Item: c.String("item"),
		Drop: c.list("drop"), Keep: c.list("keep"), Revision: c.String("revision"), Via: c.via(),
	}
}

func runRevise(c *call) (err error) {
	amendment := c.amendment()
	revise := guards.Revise
	switch edits := amendment.EditsRule() || amendment.EditsItems(); {
	case c.IsSet("from") && edits:
		return problem.Usage("--from gives a whole skill, and goes with no other edit").Next("leave the others out")
	case c.IsSet("from"):
		revise = skills.Edit
		if amendment.Text, _, err = c.readAnswer(c.String("from")); err != nil {
			return problem.Failed("%s", err.Error()).Next("give the skill's SKILL.md")
		}
	case c.badFlag == nil && !edits && !c.IsSet("drop"):
		return problem.Usage("there is nothing to change").Next("give --text, --target, --share, --global or --drop; see `hone revise --help`")
	}
	return c.decide(func(tx *review.Tx) error {
		record, err := revise(tx, c.arg(0), amendment)
		if err != nil {
			return err
		}
		prefix := strings.TrimSuffix(record.Text, record.Lesson())
		if amendment.Text != "" && !strings.HasPrefix(amendment.Text, prefix) && !c.asJSON {
			c.say("It starts with “%s” because it holds only there, and %s is read more widely. --global lifts that.", prefix, record.Target)
		}
		return c.showProposal(tx.View, record)
	})
}

func runReopen(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		record, err := tx.Reopen(c.arg(0))
		if err != nil {
			return err
		}
		return c.showProposal(tx.View, record)
	})
}

func runApprove(c *call) error {
	amendment := c.amendment()
	if c.NArg() > 1 && (amendment.Text+amendment.Revision+amendment.Replace != "" || amendment.EditsItems()) {
		return problem.Usage("--text, --replace, --drop, --keep and --revision are about one proposal").Next("approve the others in a command of their own")
	}
	return c.decide(func(tx *review.Tx) error {
		named, err := c.namedOr(tx.View, nil)
		var outcomes []review.Outcome
		for i := 0; i < len(named) && err == nil; i++ {
			var outcome review.Outcome
			if outcome, err = tx.ApproveAs(named[i].ID, amendment); err == nil {
				outcomes = append(outcomes, outcome)
			}
		}
		if len(outcomes) == 0 {
			return err
		}
		var followed change.Records
		if err == nil && amendment.EditsRule() && !tx.W.IsDryRun() {
			followed, err = guards.FollowEdits(tx)
		}
		// What was committed before a refusal is still reported.
		return cmp.Or(c.result(outcomes, func() {
			for _, outcome := range outcomes {
				c.printOutcome(outcome)
			}
			for _, guard := range followed {
				c.say("Its guard now waits as %s. Next: hone diff %d", tx.Name(guard), tx.Number(guard))
			}
		}), err)
	})
}

func runReject(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		records, err := tx.Reject(c.Args().Slice(), c.String("reason"))
		if err != nil {
			return err
		}
		views, err := tx.Show(records...)
		if err != nil {
			return err
		}
		return c.result(views, func() {
			for _, view := range views {
				c.sayRejected(view)
			}
			c.sayHowToDecide(views[0])
		})
	})
}
