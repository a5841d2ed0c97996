package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/app/cycle"
	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func journalCommands() []command {
	list := command{
		name: "list", summary: "list the summaries, oldest first", example: "session list --since 2026-03-01", run: runSessionList,
		flags: []cli.Flag{text("since", "only those from `DATE` on"), &cli.IntFlag{Name: "limit", Usage: "only the last `N`"}},
	}
	sessions := list
	sessions.name = "session"
	sessions.summary = "write and list the summaries in memory/sessions"
	sessions.subcommands = []command{
		{
			name: "write", aliases: []string{"end"}, summary: "summarise a session from the ledger and from what you pass in", run: runSessionWrite,
			example: `session write --task "Moved the API to port 8443" --open "Renew the certificate"`,
			flags: []cli.Flag{
				text("session", "the session's `ID` (default: $HONE_SESSION or the host's own, else the one last active)"),
				texts("task", "what was done, and how it ended"), texts("learning", "what was learned"), texts("skill", "a skill that was made"),
				texts("feedback", "what the user said of the work"), texts("open", "what is left to do"), dryRun(),
			},
		},
		list,
		{name: "show", args: "[ID]", summary: "print a summary; the latest by default", example: "session show 2026-03-02-001", run: runSessionShow},
	}
	return []command{
		{
			name: "note", args: "TEXT", summary: "append to today's log in memory/; - reads the text from standard input", run: runNote,
			example: `note "Decided to keep the API on port 8443"`,
			flags:   []cli.Flag{text("title", "a heading for the note"), text("at", "when it happened (default: now)"), dryRun()},
		},
		sessions,
		{
			name: "snapshot", summary: "commit the guidance files, skills and memory/ as they are", example: "snapshot --dry-run", run: runSnapshot,
			flags: []cli.Flag{dryRun()},
		},
	}
}

func runNote(c *call) error {
	at, err := c.timeFlag("at", c.options.Now)
	if err != nil {
		return err
	}
	note := c.arg(0)
	if note == "-" {
		if note, err = readText(c.App.Reader); err != nil {
			return err
		}
	}
	return c.use(func(w *workspace.Workspace) error {
		noted, err := journal.Note(w, at, c.String("title"), note)
		if err != nil {
			return err
		}
		return c.result(noted, func() {
			c.say("Noted at %s:%d", noted.Path, noted.Line)
			if noted.DryRun {
				c.sayDryRun()
			}
		})
	})
}

func runSessionWrite(c *call) error {
	given := journal.Sections{
		Tasks: c.StringSlice("task"), Learnings: c.StringSlice("learning"), Skills: c.StringSlice("skill"),
		Feedback: c.StringSlice("feedback"), Open: c.StringSlice("open"),
	}
	return c.decide(func(tx *review.Tx) error {
		summary, err := journal.Write(tx, c.session(), given)
		if err != nil {
			return err
		}
		return c.result(summary, func() {
			if tx.W.IsDryRun() {
				c.say("%s", summary.Markdown())
				c.sayDryRun()
				return
			}
			c.say("Wrote %s, and its digest in %s", summary.Path, journal.DailyLog(summary.Until))
		})
	})
}

func runSessionList(c *call) error {
	since, err := c.timeFlag("since", time.Time{})
	if err != nil {
		return err
	}
	if err := c.atLeast("limit", 1); err != nil {
		return err
	}
	return c.use(func(w *workspace.Workspace) error {
		summaries, err := journal.Summaries(w, since, c.Int("limit"))
		if err != nil {
			return err
		}
		return c.result(summaries, func() {
			if len(summaries) == 0 {
				c.say("There is no summary. `hone session write` writes one, and the cycle those of ended sessions.")
				return
			}
			rows := [][]string{{"SUMMARY", "SESSION", "ABOUT"}}
			for _, s := range summaries {
				rows = append(rows, []string{s.ID, cut(s.Session, 16), shortLine(s.Headline())})
			}
			c.table(rows)
		})
	})
}

func runSessionShow(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		summary, text, err := journal.Show(w, c.arg(0))
		if err != nil {
			return err
		}
		return c.result(summary, func() { c.say("%s", strings.TrimRight(text, "\n")) })
	})
}

func runSnapshot(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		taken, err := journal.Snapshot(tx.W)
		if err != nil {
			return err
		}
		return c.result(taken, func() {
			if len(taken.Files)+len(taken.Held) == 0 {
				c.say("Guidance and memory/ are committed already.")
			}
			printSome(c, taken.Files, func(file string) { c.say("  %s", file) })
			c.printSnapshot(taken)
			if taken.DryRun {
				c.sayDryRun()
			}
		})
	})
}

func (c *call) printSnapshot(taken journal.Snapshotted) {
	files := strutil.Plural(len(taken.Files), "file")
	if taken.Commit != "" {
		c.say("Committed a snapshot of %s as %s.", files, taken.Commit.Short())
	} else if len(taken.Files) > 0 {
		c.say("Would commit a snapshot of %s.", files)
	}
	c.printLosses(taken.Lost)
	var untracked []string
	var others []guidance.Held
	for _, held := range taken.Held {
		if held.Reason == guidance.AwaitsConsent {
			untracked = append(untracked, held.Path)
		} else {
			others = append(others, held)
		}
	}
	if len(untracked) > 0 {
		c.sayIn(yellow, "Held back %s.", awaitingConsent(untracked))
	}
	printSome(c, others, func(held guidance.Held) { c.sayIn(yellow, "Held back %s: %s", held.Path, held.Reason) })
}

// awaitingConsent describes the untracked files that snapshots leave, and how to agree.
func awaitingConsent(files []string) string {
	const named = 3
	list := strings.Join(files[:min(len(files), named)], ", ")
	if len(files) > named {
		list += fmt.Sprintf(" and %d more", len(files)-named)
	}
	return list + ": untracked, and a push would publish them. `hone snapshot` commits them, and new files from then on"
}

func (c *call) printJournal(r *cycle.Report) {
	if written := r.Journal.Summaries.Written; len(written) > 0 {
		c.say("Summarised %s in %s.", strutil.Plural(len(written), "session"), journal.SummaryFolder)
	}
	for _, p := range r.Journal.Skills.Proposals {
		c.sayIn(green, "Proposed #%d for %s: %s", p.Number, p.Target, p.Motivation)
	}
	if skipped := len(r.Journal.Skills.Skipped); skipped > 0 {
		c.say("No skill came of %s; `hone skill suggest --dry-run` says why.", strutil.Plural(skipped, "task"))
	}
	if r.Journal.Snapshot != nil {
		c.printSnapshot(*r.Journal.Snapshot)
	}
}
