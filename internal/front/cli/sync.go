package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/model/merge"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
	"hone/internal/transfer/gitsync"
)

func syncCommands() []command {
	return []command{
		{name: "sync", args: "[REMOTE]", summary: "fetch, merge and push the ledger, the proposals and the workspace's branch", example: "sync origin --dry-run", run: runSync,
			flags: []cli.Flag{text("keep", "where both sides changed the same text, keep: "+join(merge.Choices())),
				toggle("follow", "take the remote's rewritten ledger, and keep only the events that this clone has not sent"), dryRun()}},
		{name: "clone", args: "URL DIR", summary: "copy a workspace from a repository or a bundle", example: "clone git@example.com:me/agent.git ~/agent", run: runClone},
		{name: "export", args: "DEST", summary: "push the workspace to a URL or a path, or write it to a .bundle file", example: "export ~/backups/agent.bundle", run: runExport,
			flags: []cli.Flag{exportFormatFlag(), dryRun()}},
		{name: "migrate", summary: "check that this release reads the workspace's format", example: "migrate", run: runMigrate, flags: []cli.Flag{dryRun()}},
	}
}

// gitMayPrompt reports whether someone is there to type a password.
func (c *call) gitMayPrompt() bool {
	return !c.asJSON && terminalOf(c.App.Reader) != nil
}

func runSync(c *call) error {
	request := gitsync.Request{Remote: c.arg(0), Keep: choice(c, "keep", merge.Choices()), Follow: c.Bool("follow"), Attended: c.gitMayPrompt()}
	request.Announce = func(remote string, cargo gitsync.TransferCounts) {
		fmt.Fprintln(c.App.ErrWriter, sanitize.Terminal("hone: first push to "+remote+": sending "+cargo.Disclosure()+"."))
	}
	c.options.FetchesLedger = true
	return c.use(func(w *workspace.Workspace) error {
		report, err := gitsync.Sync(w, request)
		if report == nil || (err != nil && !report.Eventful()) {
			return err
		}
		return cmp.Or(c.result(report, func() {
			c.printExchange(report)
			if err == nil && report.Received.Empty() && report.Sent.Empty() && len(report.Snapshot.Files) == 0 && !report.FirstPush {
				c.say("Already level with %s.", report.Remote)
			}
			if report.DryRun {
				c.sayDryRun()
			}
		}), err)
	})
}

func (c *call) printExchange(r *gitsync.Report) {
	c.printSnapshot(r.Snapshot)
	if !r.Received.Empty() {
		c.say("%s from %s: %s.", c.tense("Received", "Would receive"), r.Remote, r.Received)
	}
	printSome(c, r.Decisions, func(d gitsync.Decision) {
		name, _, _ := strings.Cut(cmp.Or(d.By, "someone"), " <")
		c.say("  %s %s %s for %s, by %s: %s", d.Action, d.Kind, d.ID, d.Target, name, shortLine(d.Text))
	})
	if r.Branch == "" && slices.ContainsFunc(r.Decisions, func(d gitsync.Decision) bool { return d.Action == "approved" }) {
		c.say("Approved changes arrive with the branch that they were committed to: git pull")
	}
	printSome(c, r.Commits, func(commit gitsync.Commit) {
		c.say("  %s %s (%s)", commit.Hash.Short(), shortLine(commit.Subject), commit.Author)
	})
	var others []string
	for _, file := range r.Incoming {
		if file.Guidance && file.Diff != "" {
			c.diff(file.Diff)
		} else {
			others = append(others, file.Path)
		}
	}
	printSome(c, others, func(path string) { c.say("  %s %s", c.tense("changed", "would change"), path) })
	for _, resolution := range r.Settled {
		if resolution.Waiting != "" {
			c.sayIn(yellow, "%s should be %s: %s. It waits: %s.", resolution.Change, resolution.Remedy, resolution.Reason, resolution.Waiting)
		} else {
			c.sayIn(yellow, "%s %s %s: %s.", resolution.Change, c.tense("was", "would be"), resolution.Remedy, resolution.Reason)
		}
	}
	switch {
	case r.FirstPush && r.DryRun:
		c.say("Would make a first push to %s, if it is named: %s.", r.Remote, r.Sent.Disclosure())
	case !r.Sent.Empty():
		c.say("%s to %s: %s.", c.tense("Sent", "Would send"), r.Remote, r.Sent)
	}
	for _, note := range r.Notes {
		c.sayIn(yellow, "Note: %s.", note)
	}
	printSome(c, r.Skipped, func(skip problem.Skip) { c.say("Passed over %s: %s", skip.Source, skip.Reason) })
}

func (c *call) printSynced(report *gitsync.Report) {
	if report != nil {
		c.printExchange(report)
	}
}

func runExport(c *call) error {
	if handled, err := c.exportFormatted(); handled {
		return err
	}
	return c.use(func(w *workspace.Workspace) error {
		report, err := gitsync.Export(w, gitsync.Request{Remote: c.arg(0), Attended: c.gitMayPrompt()})
		if err != nil {
			return err
		}
		return c.result(report, func() {
			c.printSnapshot(report.Snapshot)
			if report.Sent.Empty() && !report.FirstPush {
				c.say("%s has everything already.", report.Remote)
			} else {
				c.say("%s to %s: %s.", c.tense("Exported", "Would export"), report.Remote, report.Sent.Disclosure())
			}
			printSome(c, report.Skipped, func(skip problem.Skip) { c.say("Passed over %s: %s", skip.Source, skip.Reason) })
			if report.DryRun {
				c.sayDryRun()
			} else {
				c.say("On another machine: hone clone %s DIR", report.Address)
			}
		})
	})
}

func runClone(c *call) error {
	cloned, err := gitsync.Clone(c.arg(0), c.arg(1), c.gitMayPrompt(), c.options)
	if err != nil {
		return err
	}
	return c.result(cloned, func() {
		c.say("Cloned %s into %s: %s, %s in force, %s waiting.", cloned.Remote, cloned.Workspace,
			strutil.Plural(cloned.Entries, "entry"), strutil.Plural(cloned.Changes, "change"), strutil.Plural(cloned.Proposals, "proposal"))
		c.say("Next: in that folder, hone install HOST connects your agent, and hone sync keeps it level")
	})
}

func runMigrate(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		formats, err := gitsync.Migrate(w)
		if err != nil {
			return err
		}
		return c.result(formats, func() {
			c.say("The workspace is in format %d, which is the latest. There is nothing to migrate.", formats.Format)
		})
	})
}

// importFromGit runs an import from a repository or a bundle, and reports whether the source is one.
func (c *call) importFromGit(source string) (handled bool, err error) {
	err = c.use(func(w *workspace.Workspace) error {
		imported, err := gitsync.Import(w, gitsync.Request{Remote: source, Attended: c.gitMayPrompt()})
		if handled = imported != nil; err != nil || !handled {
			return err
		}
		return c.result(imported, func() { c.printImportFromGit(imported) })
	})
	c.closeWorkspace()
	return handled || err != nil, err
}

func (c *call) printImportFromGit(imported *gitsync.Imported) {
	c.printIntake(imported.Intake, "")
	if imported.Merged != nil {
		c.printExchange(imported.Merged)
	}
	for _, p := range imported.Proposed {
		c.sayIn(green, "%s #%d for %s: %s", c.tense("Proposed", "Would propose"), p.Number, p.Target, strings.TrimSpace(p.Text))
	}
	if imported.DryRun {
		c.sayDryRun()
	} else if len(imported.Proposed) > 0 {
		c.say("Nothing steers your agent until you approve it. Next: hone proposals")
	}
}
