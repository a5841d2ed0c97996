package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"hone/internal/front/runner"
	"hone/internal/loop/capture"
	"hone/internal/model/event"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/recall/check"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

// runAdviceLimit is how many lessons `run` gives, unasked, before a command.
const runAdviceLimit = 3

func runCommands() []command {
	return []command{{
		name: "run", args: "COMMAND...", raw: true, run: runAndRecord, example: "run -- npm install",
		summary: "give the lessons about a command, run it, and record how it went; exits as the command did",
		flags: []cli.Flag{
			text("session", "the conversation that it is part of (default: $HONE_SESSION or the host's own)"),
			text("project", "the project that it runs in (default: the current repository or folder, outside the workspace)"),
		},
	}}
}

// exitStatus is the status of another program, which hone exits with and says nothing about.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type ranCommand struct {
	Exit     int            `json:"exit"`
	Advice   []check.Advice `json:"advice"`
	Recorded bool           `json:"recorded"`
}

// runAndRecord runs the command whatever is wrong with the workspace, and holds nothing of it open meanwhile.
func runAndRecord(c *call) error {
	words := c.Args().Slice()
	ran := step.Step{Kind: step.Call, ID: event.RandomID(), At: c.options.Now, Session: c.session(), Project: c.String("project")}
	ran.Command = shell.Join(words)
	report := ranCommand{Advice: []check.Advice{}}
	trouble := c.use(func(w *workspace.Workspace) error {
		if !c.IsSet("project") {
			ran.Project = w.ProjectAt(".")
		}
		found, _, err := check.Ask(w, check.Query{Command: ran.Command, Project: ran.Project, Limit: runAdviceLimit})
		report.Advice = append(report.Advice, found...)
		return err
	})
	c.closeWorkspace()
	for _, one := range report.Advice {
		fmt.Fprintln(c.App.ErrWriter, sanitize.Terminal(fmt.Sprintf("hone: advice: %s [%s]", one.Text, one.ID)))
	}

	streams := runner.Streams{In: c.App.Reader, Out: c.App.Writer, Err: c.App.ErrWriter}
	if c.asJSON {
		streams.Out = streams.Err
	}
	result := runner.Run(words, streams)
	ran.Exit = result.Exit
	ran.Output = result.Output
	ran.Declined = result.Stopped
	report.Exit = result.Exit
	ran.Unwrapped = true

	var intake capture.Intake
	err := c.use(func(w *workspace.Workspace) error { return capture.Record(w, []step.Step{ran}, &intake) })
	if err = cmp.Or(err, intake.Err()); err != nil {
		c.options.Warn("the run was not recorded: " + problem.Explain(err))
	} else if trouble != nil {
		c.options.Warn("no advice could be given: " + problem.Explain(trouble))
	}
	report.Recorded = intake.Added > 0
	if err := c.result(report, func() {}); err != nil || result.Exit == 0 {
		return err
	}
	return exitStatus(result.Exit)
}
