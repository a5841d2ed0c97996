package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/capture"
	"hone/internal/model/entry"
	"hone/internal/store/workspace"
	"hone/internal/text/detect"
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
				text("session", "the session's `ID` (default: $HONE_SESSION or the host's own, else the day)"),
				text("at", "when it happened (default: now)"),
				choiceFlag("origin", entry.Origins)),
		},
		ingestCommand(),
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
		if !c.IsSet("project") && c.namedWorkspace() == "" {
			note.Project = w.CurrentProject()
		}
		logged, err := capture.Log(w, note)
		if err != nil {
			return err
		}
		return c.result(logged, func() {
			c.say("Logged %s in ledger commit %s (pattern %s)", logged.ID, logged.Commit.Short(), logged.Pattern)
		})
	})
}

func runDetect(c *call) error {
	found := struct {
		Kinds []detect.Kind `json:"kinds"`
	}{detect.Kinds(c.arg(0))}
	return c.result(found, func() { c.say("%s", cmp.Or(join(found.Kinds), "nothing")) })
}
