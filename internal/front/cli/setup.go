package cli

import (
	"cmp"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"hone/internal/app/setup"
	"hone/internal/model/config"
	"hone/internal/transfer/importer"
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
		{name: "status", summary: "show what the workspace holds, and what to do next", example: "status", run: afterFlush(runStatus)},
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
		Importable []importer.Find `json:"importable"`
	}{result, []importer.Find{}}
	if result.Created {
		report.Importable = importer.FindOldData(result.Workspace, result.Kind == config.Personal)
	}
	var offerErr error
	err = c.result(report, func() {
		if !result.Created {
			c.say("%s is a workspace already; its ledger is the branch %s.", result.Workspace, result.Ledger)
			return
		}
		c.say("Made %s a %s workspace; its ledger is the branch %s.", result.Workspace, result.Kind, result.Ledger)
		if result.Snapshots != "" {
			c.say("%s", result.Snapshots)
		}
		offerErr = c.offerImports(result.Workspace, report.Importable)
		if len(report.Importable) == 0 {
			c.say(`Next: hone log error "what went wrong" --fix "what works", or hone import DIR to bring in an older system's data`)
		}
	})
	return cmp.Or(err, offerErr)
}

func runVersion(c *call) error {
	build := currentBuild()
	return c.result(build, func() {
		c.say("hone %s, storage format %d, built with %s for %s", build.Version, build.Format, build.Go, build.Platform)
		switch {
		case build.Commit == "":
		case build.Modified:
			c.say("from commit %.10s of %s, with uncommitted changes", build.Commit, build.Date)
		default:
			c.say("from commit %.10s of %s", build.Commit, build.Date)
		}
	})
}
