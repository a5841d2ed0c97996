package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/app/forget"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func entryCommands() []command {
	return []command{
		{name: "list", summary: "list entries, oldest first", example: "list --kind error --status pending", run: afterFlush(runList), flags: []cli.Flag{
			choiceFlag("kind", entry.Kinds), choiceFlag("status", entry.Statuses), choiceFlag("priority", entry.Priorities),
			text("area", "only this area"), text("tag", "only this tag"), text("project", "only this project"), text("session", "only this session"),
			&cli.StringFlag{Name: "pattern", Aliases: []string{"pattern-key"}, Usage: "only this pattern id, key or label"},
			text("search", "only entries that hold this `TEXT`"), text("since", "from this `DATE` on"), text("until", "up to this `DATE`"),
			&cli.IntFlag{Name: "limit", Usage: "only the newest `N`", DefaultText: "all"}, toggle("forgotten", "the forgotten entries instead"),
		}},
		{name: "show", args: "ID", summary: "show an entry, a pattern, a proposal or a change in full", example: "show ERR-20261225-7K3Q9F", run: runShow},
		{name: "edit", args: "ID", summary: "change an entry, or all of a pattern's; a key merges or splits patterns", run: runEdit,
			example: "edit PAT-4M2X --pattern-key deps.use-pnpm",
			flags: append(fieldFlags(), text("text", "the entry's text"), choiceFlag("kind", entry.Kinds), choiceFlag("status", entry.Statuses),
				texts("remove", "a tag, file or link to take out"))},
		{name: "resolve", args: "ID", summary: "close an entry, or all of a pattern's", example: `resolve ERR-20261225-7K3Q9F --pr 42 --notes "pinned the version"`, run: runResolve,
			flags: []cli.Flag{
				choiceFlag("status", entry.Statuses), text("commit", "the commit that dealt with it"), text("pr", "the pull request that dealt with it"),
				&cli.StringFlag{Name: "notes", Aliases: []string{"note"}, Usage: "what was done"},
			}},
		{name: "forget", args: "[ID]", summary: "hide an entry, or a typed turn that a brief names, from every list and count", example: "forget ERR-20261225-7K3Q9F", run: afterFlush(runForget),
			flags: []cli.Flag{
				toggle("purge", "also rewrite the ledger and hone's unpushed commits without it, and run git gc --prune=now"),
				toggle("secrets", "with no ID: purge whatever today's secret patterns find in any stored text"),
			}},
		{name: "patterns", summary: "list the entries that are the same lesson", example: "patterns --all", run: afterFlush(runPatterns),
			flags: []cli.Flag{toggle("all", "patterns of one occurrence too")}},
	}
}

func rowsOf(records []*entry.Record) []capture.Row {
	rows := make([]capture.Row, len(records))
	for i, record := range records {
		rows[i] = capture.RowOf(record)
	}
	return rows
}

func runList(c *call) error {
	filter := capture.Filter{
		Kind: choice(c, "kind", entry.Kinds), Status: choice(c, "status", entry.Statuses), Priority: choice(c, "priority", entry.Priorities),
		Area: c.String("area"), Tag: c.String("tag"), Project: c.String("project"), Session: c.String("session"), Pattern: c.String("pattern"),
		Text: c.String("search"), Since: c.moment("since"), Until: c.moment("until"), Limit: c.Int("limit"), Forgotten: c.Bool("forgotten"),
	}
	if wholeDay := !strings.Contains(c.String("until"), ":"); wholeDay && !filter.Until.IsZero() {
		filter.Until = filter.Until.AddDate(0, 0, 1).Add(-time.Nanosecond)
	}
	if filter.Limit < 0 {
		return problem.Usage("--limit cannot be negative").Next("leave it out to list every entry")
	}
	return c.read(func(w *workspace.Workspace) error {
		records, err := capture.List(w, filter)
		if err != nil {
			return err
		}
		rows := rowsOf(records)
		return c.result(rows, func() { c.printEntries(rows) })
	})
}

func (c *call) printEntries(entries []capture.Row) {
	if len(entries) == 0 {
		c.say("No entries.")
		return
	}
	rows := [][]string{{"ID", "KIND", "STATUS", "PRIORITY", "TEXT"}}
	for _, e := range entries {
		rows = append(rows, []string{e.ID, string(e.Kind), string(e.Status), string(e.Priority), shortLine(e.Text)})
	}
	c.table(rows)
}

func runShow(c *call) error {
	return c.look(func(view *review.View) error {
		id := c.arg(0)
		if workspace.IsPatternID(id) {
			p, _, err := view.W.Pattern(id)
			if err != nil {
				return err
			}
			view := view.ViewPattern(p)
			return c.result(view, func() {
				c.printPattern(view)
				c.printEntries(rowsOf(p.Entries))
			})
		}
		record, err := view.W.Entry(id)
		if err == nil {
			return c.result(capture.RowOf(record), func() { c.printEntry(capture.RowOf(record)) })
		}
		decided, notFound := view.Find(id)
		if errors.Is(notFound, review.ErrUnknown) {
			return err
		} else if notFound != nil {
			return notFound
		}
		if s, isChange := view.ChangeState(decided.ID); isChange {
			return c.result(review.ViewChange(s), func() {
				c.printChange(review.ViewChange(s))
				c.diff(s.Patch)
			})
		}
		return c.showProposal(view, decided)
	})
}

func (c *call) printEntry(e capture.Row) {
	c.sayIn(bold, "%s  %s, %s, %s priority", e.ID, e.Kind, e.Status, e.Priority)
	for _, field := range slices.Concat(e.Content(), e.Facts()) {
		c.field(field.Name, field.Value)
	}
	c.printClaims(e.Claims)
}

func runEdit(c *call) error {
	return c.amend(entry.Amendment{
		Kind: optionalChoice(c, "kind", entry.Kinds), Status: optionalChoice(c, "status", entry.Statuses), Priority: optionalChoice(c, "priority", entry.Priorities),
		Text: c.optional("text"), Title: c.optional("title"), Details: c.optional("details"), Context: c.optional("context"), Cause: c.optional("cause"),
		Fix: c.optional("fix"), Command: c.optional("command"), Output: c.optional("output"), Area: c.optional("area"), Source: c.optional("source"),
		Project: c.optional("project"), PatternKey: c.optional("pattern-key"), Reproducible: c.optional("reproducible"),
		Complexity: c.optional("complexity"), Frequency: c.optional("frequency"),
		Tags: c.list("tag"), Files: c.StringSlice("file"), SeeAlso: c.list("see-also"), RelatedFeatures: c.list("related-feature"), Remove: c.StringSlice("remove"),
	})
}

func runResolve(c *call) error {
	resolution := entry.Resolution{At: c.options.Now, Ref: strings.TrimSpace(c.String("commit") + " " + c.String("pr")), Notes: c.String("notes")}
	return c.amend(entry.Amendment{Status: new(cmp.Or(choice(c, "status", entry.Statuses), entry.Resolved)), Resolution: &resolution})
}

// amend prints the entry, or for a pattern all its entries.
func (c *call) amend(amendment entry.Amendment) error {
	return c.use(func(w *workspace.Workspace) error {
		records, err := capture.Amend(w, c.arg(0), amendment)
		if err != nil {
			return err
		}
		rows := rowsOf(records)
		if workspace.IsPatternID(c.arg(0)) {
			return c.result(rows, func() { c.printEntries(rows) })
		}
		return c.result(rows[0], func() { c.printEntry(rows[0]) })
	})
}

func runForget(c *call) error {
	if c.Bool("secrets") && c.NArg() > 0 {
		return problem.Usage("--secrets takes no ID").Next("`hone forget --purge ID` purges the secrets too")
	}
	if !c.Bool("secrets") && c.NArg() == 0 {
		return problem.Usage("ID is missing").Next("usage: hone forget ID")
	}
	if workspace.IsPatternID(c.arg(0)) {
		return problem.Usage("forget takes an entry, not a pattern").Next("list its entries with `hone show %s`", c.arg(0))
	}
	return c.decide(func(tx *review.Tx) error {
		hide := forget.Forget
		if c.Bool("purge") {
			hide = forget.Purge
		}
		if c.Bool("secrets") {
			hide = func(tx *review.Tx, _ string) (forget.Result, error) { return forget.Secrets(tx) }
		}
		result, err := hide(tx, c.arg(0))
		if err != nil {
			return err
		}
		return c.result(result, func() {
			purged := cmp.Or(result.ID, "what the secret patterns find")
			switch {
			case len(result.InHistory) > 0:
				c.sayIn(yellow, "Purged %s from this clone's ledger, but other commits still quote it.", purged)
			case result.LocalOnly:
				c.say("Purged %s from this machine. Git holds none of its words.", purged)
			case result.Purged:
				c.say("Purged %s from this clone's ledger and its history.", purged)
			default:
				c.say("Forgot %s. It is hidden, not erased; for a secret, add --purge.", result.ID)
			}
			c.field("Withdrawn", strings.Join(result.Withdrawn, ", "))
			c.field("Struck from", strings.Join(result.Edited, ", "))
			if result.Rewritten > 0 {
				c.field("Rewritten", strutil.Plural(result.Rewritten, "commit")+" of hone's on this branch")
			}
			for _, advice := range result.Advice {
				c.say("  - %s", advice)
			}
		})
	})
}

func runPatterns(c *call) error {
	return c.look(func(view *review.View) error {
		least := 2
		if c.Bool("all") {
			least = 1
		}
		patterns, err := view.W.Patterns(least)
		if err != nil {
			return err
		}
		views := make([]review.PatternView, len(patterns))
		rows := [][]string{{"ID", "COUNT", "SESSIONS", "STATE", "TEXT"}}
		for i, p := range patterns {
			views[i] = view.ViewPattern(p)
			state := strings.NewReplacer("needs_", "needs a ", "_", " ").Replace(string(cmp.Or(views[i].Hold, "ready")))
			rows = append(rows, []string{p.ID, fmt.Sprint(views[i].Count), fmt.Sprint(views[i].Sessions), state, shortLine(views[i].Text)})
		}
		return c.result(views, func() {
			if len(views) == 0 {
				c.say("Nothing has recurred yet.")
				return
			}
			c.table(rows)
		})
	})
}

func (c *call) printPattern(p review.PatternView) {
	c.sayIn(bold, "%s  %s in %s, score %d", p.ID, strutil.Plural(p.Count, "occurrence"), strutil.Plural(p.Sessions, "session"), p.Score)
	c.field("Lesson", p.Lesson)
	c.field("Projects", strings.Join(p.Projects, ", "))
	c.field("Key", p.Key)
	c.field("State", cmp.Or(p.Reason, "ready: the next cycle proposes it"))
}
