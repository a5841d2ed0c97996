package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hone/internal/capture"
	"hone/internal/change"
	"hone/internal/compat"
	"hone/internal/dump"
	"hone/internal/journal"
	"hone/internal/movein"
	"hone/internal/plural"
	"hone/internal/problem"
	"hone/internal/recall"
	"hone/internal/review"
	"hone/internal/skills"
	"hone/internal/workspace"
)

func compatActions() map[compat.Action]func(*call, []string) error {
	return map[compat.Action]func(*call, []string) error{
		compat.CycleSteps: (*call).cycleSteps, compat.PrintTrail: (*call).printTrail, compat.RecordChange: (*call).recordOrLogChange,
		compat.AddPrinciple: (*call).addPrinciple, compat.BuildIndex: (*call).buildIndex, compat.Collect: (*call).collect,
		compat.ApproveSkill: (*call).approveSkill, compat.BackupStatus: (*call).backupStatus, compat.ImportOwn: (*call).importOwn,
		compat.Candidates: (*call).importCandidates, compat.Scaffold: (*call).scaffoldSkill, compat.CheckMemory: (*call).checkMemory,
	}
}

func (c *call) cycleSteps(names []string) error {
	return c.cycle(append(names, "report")...)
}

func (c *call) printTrail([]string) error {
	c.asJSON = true
	return c.look(func(d *review.Desk) error {
		trail, err := dump.TrailOf(d)
		if err != nil {
			return err
		}
		return c.result(trail, nil)
	})
}

func (c *call) recordOrLogChange(args []string) error {
	err := c.decide(func(d *review.Desk) error {
		return c.report(d.RecordChange(review.HandEdit{File: guidancePath(d, args[0]), What: args[1], Why: args[2]}))
	})
	if !errors.Is(err, review.ErrNoEdit) || c.Bool("dry-run") {
		return err
	}
	c.options.Warn(err.Error() + ", so there is nothing to verify or revert; the words are kept as an entry")
	c.closeWorkspace()
	return c.runNested(c.App.ErrWriter, "log", "--details="+args[2], "--file="+args[0], "--tag=change", "--", "learning", args[1])
}

func (c *call) addPrinciple(args []string) error {
	return c.use(func(w *workspace.Workspace) error {
		return movein.ProposePrinciple(w, args[0], func(d *review.Desk, record *change.Record) error { return c.showProposal(d, record) })
	})
}

func (c *call) buildIndex([]string) error {
	return c.look(func(d *review.Desk) error {
		// Any search first brings the index up to date.
		answer, err := recall.Search(d, recall.Query{Text: "memory", Limit: 1})
		if err != nil {
			return err
		}
		return c.result(struct {
			Skipped []capture.Skip `json:"skipped"`
		}{append([]capture.Skip{}, answer.Skipped...)}, func() {
			c.warnOfUnsearched(answer.Skipped)
			c.say("The search index is up to date. hone keeps it so by itself.")
		})
	})
}

func (c *call) checkMemory(args []string) error {
	return c.look(func(d *review.Desk) error {
		found, err := movein.CheckMemory(d, args[0])
		if err != nil {
			return err
		}
		return c.result(found, func() {
			for _, one := range found {
				c.say("- %s [%s]", one.Text, one.ID)
			}
			if len(found) == 0 {
				c.say("Nothing is known about that command.")
			}
		})
	})
}

func (c *call) collect(args []string) error {
	hours, _ := strconv.Atoi(args[1]) // The translation has checked it.
	return c.read(func(w *workspace.Workspace) error {
		found, err := journal.Lately(w, hours, args[0] == "failed")
		if err != nil {
			return err
		}
		return c.result(found, func() {
			c.sayIn(bold, "%s in the last %s", plural.Of(len(found.Entries), "entry"), plural.Of(hours, "hour"))
			for _, e := range found.Entries {
				c.say("%s  %s  %s", e.ID, e.Kind, cut(e.Text, 200))
			}
			for _, log := range found.Logs {
				c.sayIn(bold, "\n%s", log.Path)
				c.say("%s", strings.TrimSpace(log.Text))
			}
		})
	})
}

func (c *call) approveSkill(args []string) error {
	var waiting *change.Record
	err := c.look(func(d *review.Desk) error {
		waiting = skills.Pending(d, args[0])
		return nil
	})
	if c.closeWorkspace(); err != nil {
		return err
	}
	if waiting == nil {
		return problem.Failed("no skill called %.64q is waiting for approval", args[0]).Next("see `hone skill list`; `hone import` brings in the old drafts")
	}
	return c.runNested(c.App.ErrWriter, "approve", waiting.ID)
}

func (c *call) backupStatus([]string) error {
	return c.look(func(d *review.Desk) error {
		records, err := capture.List(d.W, capture.Filter{})
		status := struct {
			Entries int      `json:"entries"`
			Changes int      `json:"changes"`
			Files   []string `json:"files"`
		}{len(records), len(d.Changes), append([]string{}, slices.Sorted(maps.Values(dump.BackupFiles(d)))...)}
		return cmp.Or(err, c.result(status, func() {
			c.say("A backup of %s would hold %s, %s and %s.", d.W.Dir,
				plural.Of(status.Entries, "entry"), plural.Of(status.Changes, "change"), plural.Of(len(status.Files), "file"))
			c.say("`hone sync` merges two machines, where a zip only adds to one.")
		}))
	})
}

// importOwn imports the older data that lies in the workspace, if there is any.
func (c *call) importOwn(args []string) error {
	return c.use(func(w *workspace.Workspace) error {
		if len(movein.Survey(w.Dir, false)) == 0 {
			return nil
		}
		if len(args) > 0 && !w.Rehearsing() {
			if err := w.Rehearse(); err != nil {
				return err
			}
			defer c.say("That was a check; `migrate.py --migrate` or `hone import` does it.")
		}
		return c.moveIn(w, movein.Request{Source: w.Dir})
	})
}

func (c *call) importCandidates(args []string) error {
	request := movein.Request{Source: args[0]}
	if args[0] == "-" {
		request.Input = c.App.Reader
	}
	return c.use(func(w *workspace.Workspace) error { return c.moveIn(w, request) })
}

func (c *call) scaffoldSkill(args []string) error {
	made, err := skills.WriteOutline(args[0], args[1], c.Bool("dry-run"))
	if err != nil {
		return err
	}
	return c.result(made, func() {
		if made.DryRun {
			c.say("Would write %s:\n\n%s", made.Path, made.Text)
			c.sayDryRun()
			return
		}
		c.say("Wrote %s. Fill in each TODO.\n`hone skill new --from ID` drafts a skill from an entry instead.", made.Path)
	})
}
