package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
)

func historyCommands() []command {
	return []command{
		{name: "changes", summary: "list what was committed, and what became of it", example: "changes", run: runChanges},
		{name: "why", args: "FILE:LINE", summary: "trace a line to its commit, approver and evidence", example: "why AGENTS.md:12", run: runWhy},
		{name: "revert", args: "ID", summary: "propose to undo a change, or a commit to guidance files", example: "revert k3x9f2 --yes", run: runRevert,
			flags: []cli.Flag{
				&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "apply it at once", DisableDefaultText: true},
				text("reason", "why"), toggle("force", "remove a rule even though it was edited by hand"), dryRun(),
			}},
		{name: "restore", args: "[ID...]", summary: "put back rules that were lost from their files, and mend their markers", run: runRestore,
			example: "restore k3x9f2", flags: []cli.Flag{dryRun()}},
		{name: "record-change", args: "FILE WHAT WHY", summary: "commit an edit made by hand as a change to be verified", run: runRecordChange,
			example: `record-change AGENTS.md "Added a release checklist" "Releases kept missing a step"`,
			flags:   []cli.Flag{text("pattern", "the pattern or entry that it should stop"), dryRun()}},
		{name: "pin", args: "ID", summary: "keep a change whatever its verdict", example: "pin k3x9f2", run: runPin, flags: []cli.Flag{toggle("remove", "unpin it")}},
	}
}

func runChanges(c *call) error {
	return c.look(func(view *review.View) error {
		views := make([]review.ChangeView, len(view.Changes))
		rows := [][]string{{"ID", "COMMIT", "DATE", "STATUS", "VERDICT", "TARGET", "TEXT"}}
		for i, s := range view.Changes {
			v := review.ViewChange(s)
			views[i] = v
			rows = append(rows, []string{v.ID, v.Commit.Short(), date(v.At), stateWords(v), verdictWords(v), v.Target, shortLine(v.Text)})
		}
		return c.result(views, func() {
			if len(views) == 0 {
				c.say("Nothing has been committed yet.")
				return
			}
			c.table(rows)
		})
	})
}

const unmeasured = "not measured"

// verdictWords keeps a person from waiting for a verdict that will never come.
func verdictWords(v review.ChangeView) string {
	if v.Verdict == verdict.Pending && !v.Kind.Traits().Measured {
		return unmeasured
	}
	return string(v.Verdict)
}

func stateWords(v review.ChangeView) string {
	words := string(v.Status)
	switch {
	case v.RemovedByHand:
		words += " by hand"
	case v.Edited:
		words += ", edited"
	case v.Unmarked:
		words += ", unmarked"
	}
	if v.OnDisk != "" {
		words += ", " + string(v.OnDisk) + " on disk"
	}
	if v.Pinned {
		words += ", pinned"
	}
	return words
}

func (c *call) printChange(v review.ChangeView) {
	judged := verdictWords(v)
	if judged != unmeasured {
		judged = "verdict " + judged
	}
	c.sayIn(bold, "%s  %s in %s (%s; %s)", v.ID, v.Kind, v.Target, stateWords(v), judged)
	c.field("Commit", string(v.Commit)+" on "+date(v.At))
	c.field("Once", gitrepo.Hash(v.ApprovedCommit).Short())
	c.field("Approved by", v.ApprovedBy)
	c.field("Why", v.Motivation)
	c.field("Hypothesis", v.Hypothesis)
	c.field("Reverted by", v.RevertCommit)
	c.field("Replaced by", v.SupersededBy)
}

func runWhy(c *call) error {
	colon := strings.LastIndexByte(c.arg(0), ':')
	line, err := strconv.Atoi(c.arg(0)[colon+1:])
	if colon < 1 || err != nil {
		return problem.Usage("%.60q is not FILE:LINE", c.arg(0)).Next("for example: hone why AGENTS.md:12")
	}
	return c.look(func(view *review.View) error {
		file := c.arg(0)[:colon]
		trace, isShared, err := view.WhyShared(file, line)
		if !isShared {
			trace, err = view.Why(guidancePath(view, file), line)
		}
		if err != nil {
			return err
		}
		return c.result(trace, func() {
			c.say("%s:%d: %s\n", trace.File, trace.Line, trace.LineText)
			switch {
			case trace.Learned:
				c.printChange(trace.ChangeView)
			case trace.Commit == "":
				c.say("hone did not write this line, and it is not committed.")
			default:
				c.say("This line is no rule of hone's. It comes from commit %s by %s on %s: %s", trace.Commit.Short(), trace.Author, date(trace.At), trace.Text)
			}
			if trace.Kind == change.Dream {
				c.field("Sources", strings.Join(trace.Evidence, ", "))
			}
			for _, e := range trace.Entries {
				c.field("Evidence", strings.Join([]string{e.ID, date(e.At), string(e.Origin), cmp.Or(e.Session, "-"), shortLine(e.Text)}, "  "))
			}
		})
	})
}

func runRevert(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		undo := review.Undo{Trigger: change.Requested, Reason: c.String("reason"), Force: c.Bool("force")}
		if c.Bool("yes") {
			return c.report(tx.RevertNow(c.arg(0), undo, c.via()))
		}
		record, err := tx.Revert(c.arg(0), undo)
		if err != nil {
			return err
		}
		return c.showProposal(tx.View, record)
	})
}

func (c *call) report(outcome review.Outcome, err error) error {
	if err != nil {
		return err
	}
	return c.result(outcome, func() { c.printOutcome(outcome) })
}

func runRecordChange(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		return c.report(tx.RecordChange(review.HandEdit{File: guidancePath(tx.View, c.arg(0)), What: c.arg(1), Why: c.arg(2), Pattern: c.String("pattern")}))
	})
}

func runPin(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		view, err := tx.Pin(c.arg(0), !c.Bool("remove"))
		if err != nil {
			return err
		}
		next, err := verify.NextStep(tx.View, view.ID)
		if err != nil {
			return err
		}
		return c.result(view, func() {
			if view.Pinned {
				c.say("Pinned %s. It is still measured, but never reverted by itself.", view.ID)
			} else {
				c.say("%s", strings.TrimSpace(view.ID+" is not pinned. "+next))
			}
		})
	})
}
