package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"hone/internal/capture"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/workspace"
)

func importCommand() command {
	return command{name: "import", args: "[SOURCE]", summary: "bring in .learnings/ folders, and list their best lessons", example: "import ~/old-workspace --propose", run: runImport,
		flags: []cli.Flag{toggle("propose", "open a proposal for each of those lessons"), text("project", "the project that the entries belong to"), dryRun()}}
}

const remarksPrinted = 20

func (c *call) printIntake(intake capture.Intake, more string) {
	skipped := len(intake.Skipped) + intake.Unlisted
	c.say("%d added, %s%d already known, %d skipped", intake.Added, more, intake.Known, skipped)
	for _, skip := range intake.Skipped[:min(len(intake.Skipped), remarksPrinted)] {
		c.say("  skipped %s: %s", skip.Source, skip.Reason)
	}
	if skipped > remarksPrinted {
		c.say("  and %d more; --json lists them", skipped-remarksPrinted)
	}
}

type importReport struct {
	capture.Imported
	Lessons []review.Suggestion `json:"lessons"`
}

func runImport(c *call) error {
	return c.use(func(w *workspace.Workspace) (err error) {
		var report importReport
		source := cmp.Or(c.arg(0), w.Dir)
		if report.Imported, err = (capture.Import{Source: source, Project: c.String("project"), Depth: capture.DeepSearch}).Run(w); err != nil {
			return err
		}
		if len(report.Files)+len(report.Skipped) == 0 {
			return problem.Failed("there is no .learnings folder at or below %s", source).Next("give the folder that holds LEARNINGS.md or ERRORS.md")
		}
		err = review.Work(w, func(d *review.Desk) (err error) {
			if report.Lessons, err = d.BestLessons(report.Files); err == nil && c.Bool("propose") {
				err = d.ProposeLessons(report.Lessons)
			}
			return err
		})
		return cmp.Or(c.result(report, func() { c.printImport(report) }), err, report.Err())
	})
}

func (c *call) printImport(report importReport) {
	c.printIntake(report.Intake, fmt.Sprintf("%d changed, ", report.Updated))
	for _, warning := range report.Warnings[:min(len(report.Warnings), remarksPrinted)] {
		c.sayIn(yellow, "  note %s: %s", warning.Source, warning.Reason)
	}
	if more := len(report.Warnings) - remarksPrinted; more > 0 {
		c.sayIn(yellow, "  and %d more notes; --json lists them", more)
	}
	if len(report.Lessons) > 0 {
		c.sayIn(bold, "\nThe best lessons that no guidance has yet:")
	} else if len(report.Files) > 0 {
		c.say("No lesson to offer: none of these entries states one that guidance and the open proposals lack, or ten wait already.")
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
	case c.Bool("propose") && len(report.Lessons) > 0:
		c.say("Next: hone proposals")
	case len(report.Lessons) > 0:
		c.say("Next: hone promote ID for one of them, or import again with --propose for all")
	}
}
