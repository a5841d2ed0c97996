package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/review"
)

func reviewCommands() []command {
	return []command{
		{name: "promote", args: "ID", summary: "propose an entry's or a pattern's lesson as a rule", run: runPromote,
			example: `promote ERR-20261225-7K3Q9F --text "Install with pnpm here."`,
			flags: []cli.Flag{
				text("text", "the rule's wording"), text("target", "the `FILE` that it goes in"), toggle("global", "do not limit it to the project where it was learned"),
				text("replace", "take out the rule with this `ID` in the same commit"), toggle("keep-both", "keep a rule that this one repeats or contradicts"), dryRun(),
			}},
		{name: "proposals", summary: "show the open proposals with their diffs, most worthwhile first", example: "proposals", run: runProposals},
		{name: "diff", args: "ID", summary: "show one proposal, by number or id", example: "diff 1", run: runDiff},
		{name: "approve", args: "ID...", summary: "commit proposals", example: "approve 1 3", run: runApprove, flags: []cli.Flag{dryRun()}},
		{name: "reject", aliases: []string{"skip"}, args: "ID...", summary: "decline proposals; rejecting a revert keeps the rule", run: runReject,
			example: `reject 2 --reason "only true on CI"`, flags: []cli.Flag{text("reason", "why"), dryRun()}},
	}
}

func runPromote(c *call) error {
	return c.decide(func(d *review.Desk) error {
		record, err := d.Promote(review.Promotion{
			ID: c.arg(0), Text: c.String("text"), Target: c.String("target"), Replace: c.String("replace"),
			Global: c.Bool("global"), KeepBoth: c.Bool("keep-both"),
		})
		if err != nil {
			return err
		}
		return c.showProposal(d, record)
	})
}

func runDiff(c *call) error {
	return c.look(func(d *review.Desk) error {
		record, err := d.Find(c.arg(0))
		if err != nil {
			return err
		}
		return c.showProposal(d, record)
	})
}

func (c *call) showProposal(d *review.Desk, record *change.Record) error {
	views, err := d.Show(record)
	if err != nil {
		return err
	}
	return c.result(views[0], func() { c.printProposal(views[0]); c.sayHowToDecide(views[0]) })
}

func runProposals(c *call) error {
	return c.look(func(d *review.Desk) error {
		views, err := d.Show(d.Open()...)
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

func (c *call) printProposal(p review.ProposalView) {
	c.sayIn(bold, "#%d %s  %s in %s (%s; risk %s, effort %s, impact %s)", p.Number, p.ID, p.Kind, p.Target, p.State, p.Risk, p.Effort, p.Impact)
	c.field("Why", p.Motivation)
	c.field("Hypothesis", p.Hypothesis)
	c.field("Evidence", firstFew(p.Evidence))
	if p.Kind == change.Promotion {
		c.field("Wording", wordingSource(p))
	}
	if p.Budget.Limit > 0 {
		c.field("Budget", fmt.Sprintf("%d -> %d of %d characters", p.Budget.Before, p.Budget.After, p.Budget.Limit))
	}
	if p.Due != nil {
		c.field("Due", "the cycle applies it from "+date(*p.Due)+", unless you reject it")
	}
	for _, note := range p.Notes {
		c.field("Note", note)
	}
	for _, warning := range p.Warnings {
		c.sayIn(yellow, "  %-11s %s", "Warning", warning)
	}
	if p.Stale != "" {
		c.sayIn(red, "  %-11s %s", "Stale", p.Stale)
	}
	c.diff(p.Diff)
}

func wordingSource(p review.ProposalView) string {
	if p.WordedBy == "" {
		return "given on the command line (origin: " + string(p.Origin) + ")"
	}
	whose := map[entry.Origin]string{
		entry.FromUser: "the user's words", entry.FromAgent: "the agent's words",
		entry.FromTool: "tool output, which anyone may have written", entry.FromImport: "an imported file",
	}
	return fmt.Sprintf("from %s, in %s (origin: %s)", whose[p.Origin], p.WordedBy, p.Origin)
}

func firstFew(ids []string) string {
	const shown = 5
	if len(ids) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:shown], ", "), len(ids)-shown)
	}
	return strings.Join(ids, ", ")
}

func (c *call) sayHowToDecide(p review.ProposalView) {
	if c.Bool("dry-run") {
		c.sayDryRun()
	} else if p.State == "open" && p.Stale == "" {
		c.say("Next: hone approve %d, or hone reject %[1]d", p.Number)
	}
}

func runApprove(c *call) error {
	return c.decide(func(d *review.Desk) (err error) {
		var ids []string
		for _, given := range c.Args().Slice() {
			record, err := d.Find(given)
			if err != nil {
				return err
			}
			if !slices.Contains(ids, record.ID) {
				ids = append(ids, record.ID)
			}
		}
		var outcomes []review.Outcome
		for _, id := range ids {
			var outcome review.Outcome
			if outcome, err = d.Approve(id, change.ByCommand); err != nil {
				break
			}
			outcomes = append(outcomes, outcome)
		}
		if len(outcomes) == 0 {
			return err
		}
		// What was committed before a refusal is still reported.
		return cmp.Or(c.result(outcomes, func() {
			for _, outcome := range outcomes {
				c.printOutcome(outcome)
			}
		}), err)
	})
}

func (c *call) printOutcome(o review.Outcome) {
	c.diff(o.Diff)
	for _, note := range o.Notes {
		c.field("Note", note)
	}
	switch {
	case o.DryRun:
		c.sayDryRun()
	case o.Status == history.Reverted:
		c.sayIn(green, "Reverted %s (commit %s) in commit %s.", o.ID, o.Commit.Short(), o.RevertCommit.Short())
	default:
		c.sayIn(green, "Committed %s to %s as %s. To undo it: hone revert %[1]s", o.ID, o.Target, o.Commit.Short())
	}
}

func runReject(c *call) error {
	return c.decide(func(d *review.Desk) error {
		records, err := d.Reject(c.Args().Slice(), c.String("reason"))
		if err != nil {
			return err
		}
		views, err := d.Show(records...)
		if err != nil {
			return err
		}
		return c.result(views, func() {
			for _, view := range views {
				if view.Kind == change.Revert {
					c.say("Rejected #%d (%s). Rule %s stays, and hone will not revert it by itself.", view.Number, view.ID, view.Reverts)
				} else {
					c.say("Rejected #%d (%s). It will not be proposed again on the same evidence.", view.Number, view.ID)
				}
			}
			c.sayHowToDecide(views[0])
		})
	})
}
