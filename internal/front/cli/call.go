package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/external/host/known"
	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// call is one invocation of a command.
type call struct {
	*cli.Context
	*printer
	options workspace.Options
	opened  *workspace.Workspace
	// badFlag is the first flag value that could not be read.
	badFlag error
	// flushFirst has the hooks' queued steps recorded when the workspace is opened.
	flushFirst bool
}

func (c command) invoke(ctx *cli.Context) error {
	run := &call{Context: ctx, printer: newPrinter(ctx.App.Writer, ctx.Bool("json"))}
	if err := run.readEnvironment(); err != nil {
		return err
	}
	defer run.closeWorkspace()
	return errors.Join(c.run(run), run.finish())
}

func (c *call) readEnvironment() (err error) {
	warned := map[string]bool{}
	c.options.Warn = func(message string) {
		if !warned[message] {
			warned[message] = true
			fmt.Fprintln(c.App.ErrWriter, "hone: warning: "+sanitize.Terminal(message))
		}
	}
	c.options.Now = time.Now().Truncate(time.Second)
	if value := os.Getenv("HONE_NOW"); value != "" {
		if c.options.Now, err = time.Parse(time.RFC3339, value); err != nil || c.options.Now.Unix() < 0 {
			return problem.Usage("cannot read HONE_NOW=%.40q", value).Next("write it as 2026-03-02T09:00:00Z")
		}
	}
	if value := os.Getenv("HONE_LOCK_TIMEOUT"); value != "" {
		if c.options.Wait, err = time.ParseDuration(value); err != nil || c.options.Wait <= 0 {
			return problem.Usage("cannot read HONE_LOCK_TIMEOUT=%.40q", value).Next("write it as 30s or 2m")
		}
	}
	return nil
}

func (c *call) namedWorkspace() string { return cmp.Or(c.String("C"), os.Getenv("HONE_WORKSPACE")) }

// open opens the workspace in dir, for a dry run under --dry-run.
func (c *call) open(dir string) (w *workspace.Workspace, err error) {
	if c.badFlag != nil {
		return nil, c.badFlag
	}
	if c.opened, err = workspace.Open(dir, c.options); err != nil {
		return nil, err
	}
	if c.Bool("dry-run") {
		err = c.opened.StartDryRun()
	}
	return c.opened, err
}

func (c *call) closeWorkspace() {
	if c.opened != nil {
		c.opened.Close()
		c.opened = nil
	}
}

// use runs work on the workspace.
func (c *call) use(work func(*workspace.Workspace) error) error {
	w, err := c.open(c.namedWorkspace())
	if err == nil && c.flushFirst {
		w, err = c.flushed(w)
	}
	if err != nil {
		return err
	}
	return work(w)
}

// read runs work on the workspace's entries.
func (c *call) read(work func(*workspace.Workspace) error) error {
	return c.use(func(w *workspace.Workspace) error {
		if err := w.Read(); err != nil {
			return err
		}
		return work(w)
	})
}

// look runs work that only asks about proposals and changes.
func (c *call) look(work func(*review.View) error) error {
	return c.use(func(w *workspace.Workspace) error {
		view, err := review.Open(w)
		if err != nil {
			return err
		}
		return work(view)
	})
}

// decide runs work that changes them.
func (c *call) decide(work func(*review.Tx) error) error {
	return c.use(func(w *workspace.Workspace) error {
		w.ExpectAuthor() // Nearly every decision names its person.
		return review.Update(w, work)
	})
}

func (c *call) arg(i int) string { return c.Args().Get(i) }

func (c *call) session() string { return cmp.Or(c.String("session"), ambientSession()) }

// ambientSession is the conversation that started this process, or "".
func ambientSession() string {
	_, session := known.Running()
	return cmp.Or(os.Getenv("HONE_SESSION"), session)
}
