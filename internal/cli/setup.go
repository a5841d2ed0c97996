package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/config"
	"hone/internal/cycle"
	"hone/internal/doctor"
	"hone/internal/movein"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/setup"
	"hone/internal/version"
	"hone/internal/workspace"
)

func setupCommands() []command {
	return []command{
		{name: "init", args: "[DIR]", summary: "make a folder a workspace", example: "init ~/agent", run: runInit, flags: []cli.Flag{
			toggle("auto", "let small additions to notes apply without approval"),
			toggle("new-ledger", "start an empty ledger if the one that the settings name is gone for good"),
		}},
		{name: "config", summary: "read and change the settings", subcommands: []command{
			{name: "get", args: "KEY", summary: "print one setting", example: "config get apply", run: runConfigGet},
			{name: "set", args: "KEY VALUE", summary: "change one setting, and commit it", example: "config set promote.occurrences 2", run: runConfigSet},
			{name: "list", summary: "print every setting", example: "config list", run: runConfigList},
		}},
		{name: "status", summary: "show what the workspace holds, and what to do next", example: "status", run: runStatus},
		{name: "doctor", summary: "check the workspace, and say how to mend it", example: "doctor --fix", run: runDoctor,
			flags: []cli.Flag{toggle("fix", "apply the remedies that are safe")}},
		demoCommand(),
		completionCommand(),
		{name: "version", summary: "print the version", example: "version", run: runVersion},
	}
}

func runInit(c *call) error {
	dir := c.arg(0)
	if !filepath.IsAbs(dir) && (dir == "" || c.IsSet("C")) {
		dir = filepath.Join(c.namedWorkspace(), dir)
	}
	result, err := setup.Init(setup.Request{Dir: dir, Auto: c.Bool("auto"), NewLedger: c.Bool("new-ledger")}, c.options)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		c.options.Warn(warning)
	}
	report := struct {
		setup.Result
		Importable []movein.Find `json:"importable"`
	}{result, []movein.Find{}}
	if result.Created {
		report.Importable = movein.Survey(result.Workspace, result.Kind == config.Personal)
	}
	var offerErr error
	err = c.result(report, func() {
		if !result.Created {
			c.say("%s is a workspace already; its ledger is the branch %s.", result.Workspace, result.Ledger)
			return
		}
		c.say("Made %s a %s workspace; its ledger is the branch %s.", result.Workspace, result.Kind, result.Ledger)
		if offerErr = c.offerImports(result.Workspace, report.Importable); len(report.Importable) == 0 {
			c.say(`Next: hone log error "what went wrong" --fix "what works", or hone import DIR to bring in an older system's data`)
		}
	})
	return cmp.Or(err, offerErr)
}

func (c *call) printSetting(w *workspace.Workspace, forPeople func(config.Key)) error {
	keys, err := setup.Keys(w)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(keys, func(key config.Key) bool { return key.Name == c.arg(0) })
	if at < 0 {
		return config.Settable(c.arg(0))
	}
	return c.result(keys[at], func() { forPeople(keys[at]) })
}

func runConfigGet(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		return c.printSetting(w, func(key config.Key) { c.say("%s", key) })
	})
}

func runConfigSet(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		warning, err := setup.Set(w, c.arg(0), c.arg(1))
		if err != nil {
			return err
		}
		if warning != "" {
			w.Warn(warning)
		}
		return c.printSetting(w, func(key config.Key) { c.say("%s: %s", key.Name, key) })
	})
}

func runConfigList(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		keys, err := setup.Keys(w)
		if err != nil {
			return err
		}
		return c.result(keys, func() {
			rows := [][]string{{"KEY", "VALUE", "MEANING"}}
			for _, key := range keys {
				rows = append(rows, []string{key.Name, cut(key.String(), 24), key.Help})
			}
			c.table(rows)
		})
	})
}

// tally writes counts as "2 active, 1 reverted".
func tally[K ~string](counts map[K]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[name], " ", name))
	}
	return strings.Join(parts, ", ")
}

func runStatus(c *call) error {
	return c.look(func(d *review.Desk) error {
		s, err := cycle.StatusOf(d)
		if err != nil {
			return err
		}
		return c.result(s, func() {
			c.sayIn(bold, "%s, on %s (apply: %s)", s.Workspace, cmp.Or(s.Branch, "a detached HEAD"), s.Apply)
			c.field("Entries", cmp.Or(tally(s.Kinds), "none"))
			c.field("Open", fmt.Sprintf("%d, of which %d critical", s.Pending, s.Urgent))
			c.field("Patterns", fmt.Sprintf("%d recurring, %d ready to propose", s.Recurring, s.Ready))
			c.field("Proposals", fmt.Sprint(s.Proposals, " waiting"))
			c.field("Changes", cmp.Or(tally(s.Changes), "none"))
			c.field("Verdicts", tally(s.Verdicts))
			if s.ClaimsDue > 0 {
				c.field("Claims", fmt.Sprint(s.ClaimsDue, " due"))
			}
			if s.Spooled > 0 {
				c.field("Hooks", review.Plural(s.Spooled, "item")+" not yet in the ledger")
			}
			if s.UnsyncedSince != nil {
				c.field("Unsynced", "since "+date(*s.UnsyncedSince))
			}
			if s.LastCycle != nil {
				c.field("Last cycle", date(*s.LastCycle))
			}
			c.say("Next: %s", s.Next)
		})
	})
}

func runDoctor(c *call) error {
	var findings []doctor.Finding
	if w, err := c.open(c.namedWorkspace()); err != nil {
		findings = doctor.Unopened(err)
	} else {
		findings = doctor.Run(w, c.Bool("fix"))
	}
	colours := map[doctor.Level]style{doctor.Problem: red, doctor.Warning: yellow, doctor.Unchecked: yellow, doctor.Fixed: green}
	err := c.result(findings, func() {
		for _, f := range findings {
			c.sayIn(colours[f.Status], "%-9s %-10s %s", f.Status, f.Check, f.Detail)
			if f.Remedy != "" {
				c.say("%-20s remedy: %s", "", f.Remedy)
			}
		}
	})
	if problems := slices.DeleteFunc(findings, func(f doctor.Finding) bool { return f.Status != doctor.Problem }); len(problems) > 0 {
		return problem.Failed("doctor found %s; the first: %s", review.Plural(len(problems), "problem"), problems[0].Detail).Next("%s", problems[0].Remedy)
	}
	return err
}

func runVersion(c *call) error {
	build := version.Current()
	return c.result(build, func() {
		c.say("hone %s, storage format %d, built with %s for %s", build.Version, build.Format, build.Go, build.Platform)
		if build.Commit != "" {
			c.say("from commit %.10s of %s%s", build.Commit, build.Date, map[bool]string{true: ", with uncommitted changes"}[build.Modified])
		}
	})
}
