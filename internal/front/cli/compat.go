package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/front/compat"
	"hone/internal/store/workspace"
)

func compatCommands() []command {
	return []command{{
		name: "compat", args: "SCRIPT [ARG...]", raw: true, summary: "run a command line of an older system", run: runCompat,
		example: `compat learn.py --log correction "Answer in Chinese" --area behavior`, flags: []cli.Flag{dryRun()},
		subcommands: []command{{
			name: "install", args: "DIR", summary: "write shims under the old scripts' names", run: runCompatInstall,
			example: "compat install ~/.openclaw/workspace/skills/self-improvement/scripts", flags: []cli.Flag{dryRun()},
		}},
	}}
}

func runCompat(c *call) error {
	plan, err := compat.Translate(c.Args().Slice(), c.options.Now)
	if err != nil {
		return err
	}
	if plan.Help != "" {
		c.say("%s", plan.Help)
		return nil
	}
	c.asJSON = c.asJSON || plan.JSON
	if err = c.Set("C", cmp.Or(plan.Workspace, c.namedWorkspace(), compat.NamedWorkspace())); err == nil && plan.DryRun {
		err = c.Set("dry-run", "true")
	}
	if err != nil {
		return err
	}
	for i, step := range plan.Steps {
		// One JSON value is promised, so it is the last step's.
		c.destination = c.App.Writer
		if c.asJSON && i < len(plan.Steps)-1 {
			c.destination = io.Discard
		}
		switch {
		case step.Action != "":
			err = compatActions()[step.Action](c, step.Args)
		case step.Optional:
			var complaint strings.Builder
			if c.runNested(&complaint, step.Args...) != nil {
				cause, _, _ := strings.Cut(complaint.String(), "\nnext: ")
				c.options.Warn(strings.TrimPrefix(cause, "hone: "))
			} else {
				fmt.Fprint(c.App.ErrWriter, complaint.String())
			}
		default:
			err = c.runNested(c.App.ErrWriter, step.Args...)
		}
		c.closeWorkspace()
		if err := cmp.Or(err, c.flush()); err != nil {
			return err
		}
	}
	return nil
}

// runNested runs another command with this one's workspace and common flags.
func (c *call) runNested(stderr io.Writer, args ...string) error {
	var flags []string
	if dir := c.namedWorkspace(); dir != "" {
		flags = append(flags, "-C", dir)
	}
	if c.asJSON {
		flags = append(flags, "--json")
	}
	if c.Bool("dry-run") {
		flags = append(flags, "--dry-run")
	}
	if code := Run(slices.Concat(flags, args), c.App.Reader, c.destination, stderr); code != 0 {
		return exitStatus(code)
	}
	return nil
}

func runCompatInstall(c *call) (err error) {
	shims := compat.Shims{Dir: c.arg(0), DryRun: c.Bool("dry-run")}
	if shims.Binary, err = os.Executable(); err != nil {
		return err
	}
	// The scripts mostly lie inside the workspace that they serve.
	dir, _ := filepath.Abs(shims.Dir)
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	for _, start := range []string{cmp.Or(c.namedWorkspace(), dir), c.namedWorkspace()} {
		if w, err := workspace.Open(start, c.options); err == nil {
			shims.Workspace = w.Dir
			w.Close()
			break
		}
	}
	written, err := shims.Install()
	if len(written) == 0 {
		return err
	}
	return cmp.Or(err, c.result(written, func() {
		for _, shim := range written {
			switch {
			case shim.Original != "":
				c.say("%-8s %s; the old script is now %s", shim.Status, shim.Path, filepath.Base(shim.Original))
			case shim.Reason != "":
				c.say("%-8s %s: %s", shim.Status, shim.Path, shim.Reason)
			default:
				c.say("%-8s %s", shim.Status, shim.Path)
			}
		}
		c.say("%s", shims.ModuleHint())
		if shims.Workspace == "" {
			c.say("There is no workspace here yet. Next: hone init, then run this again.")
		} else {
			c.say("The shims use the workspace %s. To bring in the old data: hone import", shims.Workspace)
		}
		if shims.DryRun {
			c.sayDryRun()
		}
	}))
}
