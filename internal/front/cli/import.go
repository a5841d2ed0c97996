package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/capture"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
	"hone/internal/transfer/importer"
)

func importCommand() command {
	return command{name: "import", args: "[SOURCE]", summary: "bring in what an older system or another workspace has learned", example: "import ~/old-workspace --propose", run: runImport,
		flags: []cli.Flag{
			toggle("propose", "open a proposal for each of the best lessons"), text("project", "the project that the entries belong to"),
			toggle("overwrite", "replace daily logs and session summaries that differ from the source's"),
			toggle("samples", "also import the test rows that self-improver ships with"), dryRun(),
		}}
}

const (
	remarksPrinted     = 20
	boilerplatePrinted = 5
)

func (c *call) printIntake(intake capture.Intake, more string) {
	skipped := len(intake.Skipped) + intake.Unlisted
	c.say("%d added, %s%d already known, %d skipped", intake.Added, more, intake.Known, skipped)
	var omissions, boilerplate []problem.Skip
	for _, skip := range intake.Skipped {
		if skip.Boilerplate {
			boilerplate = append(boilerplate, skip)
		} else {
			omissions = append(omissions, skip)
		}
	}
	c.printSkips(omissions, remarksPrinted, intake.Unlisted)
	if len(boilerplate) > 0 {
		c.say("Templates, headings and copies, which lose nothing:")
		c.printSkips(boilerplate, boilerplatePrinted, 0)
	}
}

func (c *call) printSkips(skips []problem.Skip, most, unlisted int) {
	for _, skip := range skips[:min(len(skips), most)] {
		c.say("  skipped %s: %s", skip.Source, skip.Reason)
	}
	if more := max(len(skips)-most, 0) + unlisted; more > 0 {
		c.say("  and %d more; --json lists them", more)
	}
}

func runImport(c *call) error {
	if handled, err := c.importFromGit(c.arg(0)); handled {
		return err
	}
	return c.use(func(w *workspace.Workspace) error {
		return c.moveIn(w, importer.Request{
			Source: cmp.Or(c.arg(0), w.Dir), Project: c.String("project"),
			Propose: c.Bool("propose"), Overwrite: c.Bool("overwrite"), Samples: c.Bool("samples"),
		})
	})
}

func (c *call) moveIn(w *workspace.Workspace, request importer.Request) error {
	report, err := importer.Run(w, request)
	if report == nil {
		return err
	}
	return cmp.Or(c.result(report, func() { c.printImport(report) }), err, report.Err())
}

func (c *call) printImport(report *importer.Report) {
	c.printIntake(report.Intake, fmt.Sprintf("%d changed, ", report.Updated))
	for _, warning := range report.Warnings[:min(len(report.Warnings), remarksPrinted)] {
		c.sayIn(yellow, "  note %s: %s", warning.Source, warning.Reason)
	}
	if more := len(report.Warnings) - remarksPrinted; more > 0 {
		c.sayIn(yellow, "  and %d more notes; --json lists them", more)
	}
	for _, count := range report.Counts() {
		c.say("%s added, %d already known", strutil.Plural(count.Added, count.Noun), count.Known)
	}
	if len(report.Proposals) > 0 {
		c.sayIn(bold, "\nGuidance that the older system had, now waiting for your approval:")
	}
	for _, opened := range report.Proposals {
		c.say("  %s  %s: %s", opened.ID, opened.Target, shortLine(opened.Text))
	}
	if len(report.Lessons) > 0 {
		c.sayIn(bold, "\nThe best lessons that no guidance has yet:")
	} else if report.Added+report.Updated+report.Known > 0 {
		c.say("No lesson to offer beyond what is in guidance or waiting. `hone list` shows the entries, and `hone promote ID --text T` words a rule for one.")
	}
	for i, lesson := range report.Lessons {
		c.say("%2d. %s\n    from %s", i+1, lesson.Text, lesson.Entry)
		if lesson.Proposal != "" {
			c.say("    proposed as %s", lesson.Proposal)
		} else if lesson.Refused != "" {
			c.sayIn(yellow, "    not proposed: %s", lesson.Refused)
		}
	}
	switch {
	case c.Bool("dry-run"):
		c.sayDryRun()
	case len(report.Proposals) > 0 || (c.Bool("propose") && len(report.Lessons) > 0):
		c.say("Next: hone proposals")
	case len(report.Lessons) > 0:
		c.say("Next: hone promote ID for one of them, or import again with --propose for all")
	}
}
