package cli

import (
	"cmp"
	"fmt"
	"slices"

	"hone/internal/app/cycle"
	"hone/internal/app/nightly"
	"hone/internal/loop/reflection"
	"hone/internal/loop/verify"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func runCycle(c *call) error {
	if c.Bool("all") {
		return runEveryCycle(c)
	}
	return c.cycle()
}

// cycle runs the named steps, or all of them.
func (c *call) cycle(steps ...string) error {
	return c.use(func(w *workspace.Workspace) error {
		report, err := cycle.Run(w, steps...)
		if err != nil {
			return err
		}
		return cmp.Or(c.result(report, func() { c.printCycle(report) }), cycleFailure(report))
	})
}

func runEveryCycle(c *call) error {
	registered, err := workspace.Registered()
	if err != nil {
		return err
	}
	if !c.Bool("dry-run") {
		if err := nightly.NoteStart(c.options.Now); err != nil {
			c.options.Warn("the next session may start this cycle again: " + err.Error())
		}
	}
	reports := []*cycle.Report{}
	for _, one := range registered {
		if one.Gone() {
			c.options.Warn(fmt.Sprintf("passed over %s, which is gone; delete %s to stop this warning", one.Dir, one.File))
			continue
		}
		var report *cycle.Report
		w, err := c.open(one.Dir)
		if err == nil {
			report, err = cycle.Run(w)
		}
		c.closeWorkspace()
		if err != nil {
			report = cycle.Unopened(one.Dir, err)
		}
		reports = append(reports, report)
	}
	return cmp.Or(c.result(reports, func() {
		for _, report := range reports {
			c.sayIn(bold, "%s", report.Workspace)
			c.printCycle(report)
		}
		if len(reports) == 0 {
			c.say("No workspace is registered. `hone init` registers one.")
		}
	}), cycleFailure(reports...))
}

func cycleFailure(reports ...*cycle.Report) error {
	for _, report := range reports {
		for _, failure := range report.Failures {
			return problem.Failed("the %s step failed in %s: %s", failure.Step, report.Workspace, failure.Error).
				Next("the other steps ran; mend that and run the cycle again")
		}
	}
	return nil
}

func (c *call) printCycle(r *cycle.Report) {
	c.printSynced(r.Synced.Before)
	c.printDrained(r)
	if imported := r.Imported; imported.Added+imported.Updated > 0 {
		c.say("Imported %d new and %d changed entries from .learnings.", imported.Added, imported.Updated)
	}
	c.printActions(r.Verified)
	for _, p := range r.Withdrawn {
		c.say("Withdrew %s (%s): %s", p.Source, p.Text, p.Reason)
	}
	for _, p := range r.Proposed {
		c.sayIn(green, "Proposed #%d for %s: %s", p.Number, p.Target, p.Text)
	}
	for _, outcome := range r.Applied {
		if outcome.DryRun {
			c.diff(outcome.Diff)
			c.say("Would commit %s to %s.", outcome.ID, outcome.Target)
			continue
		}
		c.printOutcome(outcome)
	}
	c.printIgnored(r.Reflected.Ignored)
	printSome(c, r.Reflected.Skipped, func(s reflection.Skip) { c.say("Passed over the model's %s: %s", s.Source, s.Reason) })
	if r.Reflected.Unread.Due {
		c.say("Your model has not read %s. Tell your agent to \"reflect\".", r.Reflected.Unread)
	}
	c.printDreamt(r)
	c.printJournal(r)
	skipped := slices.DeleteFunc(slices.Clone(r.Skipped), func(s cycle.PassedOver) bool { return s.SaidBefore })
	printSome(c, skipped, func(s cycle.PassedOver) {
		if s.Text != "" {
			s.Source += " (" + s.Text + ")"
		}
		c.say("Passed over %s: %s", s.Source, s.Reason)
	})
	if len(r.Aged) > 0 {
		c.say("Entries: %s.", tally(r.Aged))
	}
	spots := slices.DeleteFunc(slices.Clone(r.BlindSpots), func(s cycle.BlindSpot) bool { return s.SaidBefore })
	printSome(c, spots, func(s cycle.BlindSpot) {
		c.sayIn(yellow, "Keeps happening: %s (%s): %s", s.Subject, strutil.Plural(s.Count, "time"), s.Advice)
	})
	if len(r.ClaimsDue) > 0 {
		c.say("%s to check: hone claim due", strutil.Plural(len(r.ClaimsDue), "claim"))
	}
	c.printSynced(r.Synced.After)
	for _, failure := range r.Failures {
		c.sayIn(red, "The %s step failed: %s", failure.Step, failure.Error)
	}
	switch {
	case r.DryRun:
		c.sayDryRun()
	case r.Waiting > 0:
		c.say("%s waiting. Next: hone review", strutil.Plural(r.Waiting, "proposal"))
	case r.Reflected.Unread.Due:
	case len(r.Failures)+len(r.ClaimsDue) == 0 && !slices.ContainsFunc(r.Verified, func(a verify.Action) bool { return a.What == verify.Held }):
		c.say("Nothing is waiting for you.")
	}
}

// printSome keeps a report short enough to read.
func printSome[T any](c *call, items []T, one func(T)) {
	const shown = 10
	for _, item := range items[:min(len(items), shown)] {
		one(item)
	}
	if len(items) > shown {
		c.say("  and %d more; --json lists them", len(items)-shown)
	}
}
