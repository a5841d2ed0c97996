package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hone/internal/front/compat"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/recall/search"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
	"hone/internal/transfer/export"
	"hone/internal/transfer/importer"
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
	return c.look(func(view *review.View) error {
		trail, err := export.TrailOf(view)
		if err != nil {
			return err
		}
		return c.result(trail, nil)
	})
}

func (c *call) recordOrLogChange(args []string) error {
	err := c.decide(func(tx *review.Tx) error {
		return c.report(tx.RecordChange(review.HandEdit{File: guidancePath(tx.View, args[0]), What: args[1], Why: args[2]}))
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
		return importer.ProposePrinciple(w, args[0], func(view *review.View, record *change.Record) error { return c.showProposal(view, record) })
	})
}

func (c *call) buildIndex([]string) error {
	return c.look(func(view *review.View) error {
		// Any search first brings the index up to date.
		answer, err := search.Search(view, search.Query{Text: "memory", Limit: 1})
		if err != nil {
			return err
		}
		return c.result(struct {
			Skipped []problem.Skip `json:"skipped"`
		}{append([]problem.Skip{}, answer.Skipped...)}, func() {
			c.warnOfUnsearched(answer.Skipped)
			c.say("The search index is up to date. hone keeps it so by itself.")
		})
	})
}

func (c *call) checkMemory(args []string) error {
	return c.look(func(view *review.View) error {
		found, err := importer.CheckMemory(view, args[0])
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
			c.sayIn(bold, "%s in the last %s", strutil.Plural(len(found.Entries), "entry"), strutil.Plural(hours, "hour"))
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
	err := c.look(func(view *review.View) error {
		waiting = skills.Pending(view, args[0])
		return nil
	})
	c.closeWorkspace()
	if err != nil {
		return err
	}
	if waiting == nil {
		return problem.Failed("no skill called %.64q is waiting for approval", args[0]).Next("see `hone skill list`; `hone import` brings in the old drafts")
	}
	return c.runNested(c.App.ErrWriter, "approve", waiting.ID)
}

func (c *call) backupStatus([]string) error {
	return c.look(func(view *review.View) error {
		records, err := capture.List(view.W, capture.Filter{})
		status := struct {
			Entries int      `json:"entries"`
			Changes int      `json:"changes"`
			Files   []string `json:"files"`
		}{len(records), len(view.Changes), append([]string{}, slices.Sorted(maps.Values(export.BackupFiles(view)))...)}
		return cmp.Or(err, c.result(status, func() {
			c.say("A backup of %s would hold %s, %s and %s.", view.W.Dir,
				strutil.Plural(status.Entries, "entry"), strutil.Plural(status.Changes, "change"), strutil.Plural(len(status.Files), "file"))
			c.say("`hone sync` merges two machines, where a zip only adds to one.")
		}))
	})
}

// importOwn imports the older data that lies in the workspace, if there is any.
func (c *call) importOwn(args []string) error {
	return c.use(func(w *workspace.Workspace) error {
		if len(importer.FindOldData(w.Dir, false)) == 0 {
			return nil
		}
		if len(args) > 0 && !w.IsDryRun() {
			if err := w.StartDryRun(); err != nil {
				return err
			}
			defer c.say("That was a check; `migrate.py --migrate` or `hone import` does it.")
		}
		return c.moveIn(w, importer.Request{Source: w.Dir})
	})
}

func (c *call) importCandidates(args []string) error {
	request := importer.Request{Source: args[0]}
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
