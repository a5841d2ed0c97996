package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"hone/internal/capture"
	"hone/internal/detect"
	"hone/internal/entry"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/workspace"
)

// fieldFlags are the fields that `log` sets and `edit` changes.
func fieldFlags() []cli.Flag {
	return []cli.Flag{
		text("fix", "what works, or what to do next time; a rule is worded from this"),
		text("command", "the command that was run"),
		text("output", "what it printed"),
		text("details", "what happened, at any length"),
		text("title", "a short name"),
		text("context", "what was attempted, or why a feature is wanted"),
		text("cause", "the root cause"),
		text("pattern-key", "entries with one `KEY` are one pattern"),
		choiceFlag("priority", entry.Priorities),
		text("area", "such as backend, tests or behavior"),
		text("source", "where it came from, such as user_feedback"),
		text("project", "the project that it belongs to"),
		texts("tag", "a tag"),
		texts("file", "a related file"),
		texts("see-also", "a related entry's `ID`"),
		text("reproducible", "for an error: yes, no or unknown"),
		text("complexity", "for a feature: simple, medium or complex"),
		text("frequency", "for a feature: first_time or recurring"),
		texts("related-feature", "for a feature: one that exists"),
	}
}

func captureCommands() []command {
	return []command{
		{
			name: "log", args: "KIND TEXT", summary: "record an entry; KIND is one of " + join(entry.Kinds), run: runLog,
			example: `log error "npm install fails here" --command "npm install" --fix "pnpm install"`,
			flags: append(fieldFlags(),
				text("tool", "the tool that was called, if it was no shell command"),
				text("session", "the session's `ID` (default: $HONE_SESSION, else the day)"),
				text("at", "when it happened (default: now)"),
				choiceFlag("origin", entry.Origins)),
		},
		{name: "ingest", args: "PATH...", summary: "read runs, user turns and entries from event lines; - is standard input", example: "ingest events.jsonl", run: runIngest},
		{name: "import", args: "[SOURCE]", summary: "bring in .learnings/ folders, and list their best lessons", example: "import ~/old-workspace --propose", run: runImport,
			flags: []cli.Flag{toggle("propose", "open a proposal for each of those lessons"), text("project", "the project that the entries belong to"), dryRun()}},
		{name: "detect", args: "TEXT", summary: "say what a user's turn holds; stores nothing", example: `detect "no, use pnpm here"`, run: runDetect},
	}
}

func runLog(c *call) error {
	note := capture.Note{
		Kind: c.arg(0), Text: c.arg(1), At: capture.Word(c.String("at")), Session: capture.Word(c.session()), Project: c.String("project"),
		Origin: c.String("origin"), Title: c.String("title"), Details: c.String("details"), Context: c.String("context"),
		Cause: c.String("cause"), Fix: c.String("fix"), Command: c.String("command"), Tool: c.String("tool"), Output: c.String("output"),
		Reproducible: c.String("reproducible"), Complexity: c.String("complexity"), Frequency: c.String("frequency"),
		Area: c.String("area"), Priority: c.String("priority"), Source: c.String("source"), PatternKey: c.String("pattern-key"),
		Tags: c.list("tag"), Files: c.StringSlice("file"), SeeAlso: c.list("see-also"), RelatedFeatures: c.list("related-feature"),
	}
	return c.use(func(w *workspace.Workspace) error {
		logged, err := capture.Log(w, note)
		if err != nil {
			return err
		}
		return c.result(logged, func() {
			c.say("Logged %s in ledger commit %s (pattern %s)", logged.ID, logged.Commit.Short(), logged.Pattern)
		})
	})
}

// eventFiles expands each folder to the .jsonl files below it.
func eventFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); path != "-" && err != nil {
			return nil, problem.Failed("cannot ingest: %w", err).Next("check the path; nothing was read")
		} else if path == "-" || !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err = filepath.WalkDir(path, func(name string, item fs.DirEntry, err error) error {
			if err == nil && !item.IsDir() && filepath.Ext(name) == ".jsonl" {
				files = append(files, name)
			}
			return err
		})
		if err != nil || len(files) == before {
			return nil, cmp.Or(err, error(problem.Failed("%s holds no .jsonl file", path).Next("a .learnings folder goes to `hone import`")))
		}
	}
	return files, nil
}

func (c *call) ingestFile(w *workspace.Workspace, path string, intake *capture.Intake) error {
	if path == "-" {
		return capture.Ingest(w, "stdin", c.App.Reader, intake)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return capture.Ingest(w, path, file, intake)
}

func runIngest(c *call) error {
	files, err := eventFiles(c.Args().Slice())
	if err != nil {
		return err
	}
	return c.use(func(w *workspace.Workspace) error {
		intake := capture.Intake{Skipped: []capture.Skip{}}
		for _, path := range files {
			if err := c.ingestFile(w, path, &intake); err != nil {
				return err
			}
		}
		return cmp.Or(c.result(intake, func() { c.printIntake(intake, "") }), intake.Err())
	})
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

func (c *call) sayDryRun() { c.say("That was a dry run; nothing was written.") }

func runDetect(c *call) error {
	found := struct {
		Kinds []detect.Kind `json:"kinds"`
	}{detect.Kinds(c.arg(0))}
	return c.result(found, func() { c.say("%s", cmp.Or(join(found.Kinds), "nothing")) })
}
