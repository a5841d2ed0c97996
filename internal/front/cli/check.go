package cli

import (
	"github.com/urfave/cli/v2"

	"hone/internal/recall/check"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
)

func checkCommand() command {
	return command{
		name: "check", args: "COMMAND...", summary: "give the lessons about a command line, before it runs", run: runCheck,
		example: `check "cd web && npm install sharp"`,
		flags: []cli.Flag{
			text("project", "the project that it runs in (default: the current repository or folder, outside the workspace)"),
			&cli.IntFlag{Name: "limit", Value: check.DefaultLimit, Usage: "give at most `N` lessons"},
		},
	}
}

func runCheck(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		query := check.Query{Command: shell.Join(c.Args().Slice()), Project: c.String("project"), Limit: c.Int("limit")}
		if !c.IsSet("project") {
			query.Project = w.ProjectAt(".")
		}
		found, more, err := check.Ask(w, query)
		if err != nil {
			return err
		}
		return c.result(found, func() {
			for _, one := range found {
				source := one.ID
				if one.Workspace != "" {
					source += ", in the personal workspace"
				} else if one.Project != "" && query.Project == "" {
					source += ", in " + one.Project
				}
				c.say("- %s [%s]", one.Text, source)
			}
			if more {
				c.say("More lessons apply; raise --limit to see them.")
			}
		})
	})
}
