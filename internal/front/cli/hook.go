package cli

import (
	"cmp"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/app/cycle"
	"hone/internal/app/hook"
	"hone/internal/external/hookio"
	"hone/internal/external/host/known"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func hookCommands() []command {
	return []command{{
		name: "hook", args: "HOST", run: runHook, example: "hook claude-code < payload.json",
		summary: "answer one event from " + strings.Join(known.Names(), ", ") + ", given as JSON on standard input",
		flags: []cli.Flag{
			toggle("flush", "read no event; move what hooks have queued to the ledger now"),
			toggle("unless-waiting", "with --flush, do nothing if another such flush is waiting for the workspace"),
		},
	}}
}

// callsHook reports whether a command line is a hook's, however wrong the rest of it is.
// To a host, an exit status of 2 means "block the call", and any other but 0 is shown as an error.
func callsHook(args []string) bool {
	for i := 0; i < len(args); i++ {
		if name, isFlag := flagName(args[i]); !isFlag {
			return args[i] == "hook"
		} else if name == "C" && !strings.Contains(args[i], "=") {
			i++
		}
	}
	return false
}

func runHook(c *call) error {
	// Go would die of the signal if the host has stopped listening.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	call := hook.Call{
		Host: c.arg(0), Workspace: c.namedWorkspace(), Options: c.options,
		Limit: hook.DefaultLimit, Background: flushesUnasked(),
	}
	if c.Bool("flush") {
		return runFlush(c, call)
	}
	// hone never learns from its own call of a model. The payload is read so that the host can finish writing it.
	if os.Getenv("HONE_MODEL_CALL") == "1" {
		_ = hookio.Decode(c.App.Reader, new(struct{}))
		return nil
	}
	if value := os.Getenv("HONE_HOOK_TIMEOUT"); value != "" {
		if limit, err := time.ParseDuration(value); err == nil && limit > 0 {
			call.Limit = limit
		} else {
			call.NoteFault("", "", problem.Usage("cannot read HONE_HOOK_TIMEOUT=%.40q", value).Next("write it as 500ms or 2s"))
		}
	}
	call.Answer(c.App.Reader, c.App.Writer)
	return nil
}

// runFlush mostly runs with nobody watching, so all that it would warn of is kept for `doctor`.
func runFlush(c *call, call hook.Call) error {
	inBackground := c.Bool("unless-waiting")
	if inBackground {
		c.options.Wait = cmp.Or(c.options.Wait, hook.FlushWait)
	}
	dir := ""
	err := c.use(func(w *workspace.Workspace) error {
		dir = w.Dir
		w.Warn = func(message string) { call.NoteFault(dir, "flush", problem.Failed("%s", message)) }
		if inBackground {
			return hook.UnlessWaiting(w, func() error { return c.flushSpool(w) })
		}
		return c.flushSpool(w)
	})
	call.NoteFault(dir, "flush", err)
	return nil
}

func (c *call) flushSpool(w *workspace.Workspace) error {
	report, err := cycle.Flush(w)
	for _, skip := range report.Drained.Skipped {
		w.Warn("a step was left out: " + skip.Reason)
	}
	if err != nil {
		return err
	}
	flushed := struct {
		capture.Intake
		CaughtUp int                   `json:"caught_up,omitempty"`
		Proposed []review.ProposalView `json:"proposed"`
	}{report.Drained, report.CaughtUp, report.Proposed}
	return c.result(flushed, func() {
		recorded := strutil.Plural(flushed.Added+flushed.CaughtUp, "step")
		c.say("Recorded %s, and opened %s.", recorded, strutil.Plural(len(flushed.Proposed), "proposal"))
	})
}

func flushesUnasked() bool { return os.Getenv("HONE_HOOK_BACKGROUND") != "off" }

// afterFlush makes a command's answer include the turn that is under way, or has only just ended.
func afterFlush(run func(*call) error) func(*call) error {
	return func(c *call) error {
		c.flushFirst = flushesUnasked()
		return run(c)
	}
}

// flushed opens the workspace anew once its spool is empty. If it cannot be emptied, the command goes on without it.
func (c *call) flushed(w *workspace.Workspace) (*workspace.Workspace, error) {
	c.flushFirst = false
	if waiting, _ := hook.Spool(w).Waiting(); len(waiting) == 0 {
		return w, nil
	}
	report, err := cycle.Flush(w)
	for _, skip := range report.Drained.Skipped {
		w.Warn("a queued step was left out: " + skip.Reason)
	}
	if err != nil {
		w.Warn("the steps that hooks have queued may be missing here: " + err.Error())
	}
	c.closeWorkspace()
	return c.open(w.Dir)
}

func (c *call) printDrained(r *cycle.Report) {
	if r.Drained.Added > 0 {
		c.say("Recorded %s that hooks had queued.", strutil.Plural(r.Drained.Added, "step"))
	}
	if r.CaughtUp > 0 {
		c.say("Recorded %s that hooks had missed, from the transcripts.", strutil.Plural(r.CaughtUp, "step"))
	}
	printSome(c, r.Drained.Skipped, func(skip problem.Skip) { c.say("Left out the queued step %s: %s", skip.Source, skip.Reason) })
}
