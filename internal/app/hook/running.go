package hook

import (
	"errors"
	"slices"

	"hone/internal/external/hookio"
	"hone/internal/loop/capture"
	"hone/internal/model/step"
	"hone/internal/store/spool"
)

// mostRunning bounds what a conversation remembers, since a server never ends.
const mostRunning = 32

// runningCommand is a call whose command the host has moved to the background.
type runningCommand struct {
	Process string    `json:"process"`
	Call    step.Step `json:"call"`
	// Scheduled means that a cron job or a heartbeat started it.
	Scheduled bool `json:"scheduled,omitempty"`
}

// leaveRunning keeps a call until a later event gives its outcome.
func (r *run) leaveRunning(call step.Step) error {
	call.Output = ""
	started := runningCommand{Process: r.event.Process, Call: call, Scheduled: r.scheduled()}
	return r.remember(func(c *conversation) {
		others := slices.DeleteFunc(c.Running, func(other runningCommand) bool { return other.Process == started.Process })
		others = append(others, started)
		c.Running = others[max(len(others)-mostRunning, 0):]
	})
}

// joinOutcomes queues the commands whose end the event reports, each under the id of the call that started it.
func (r *run) joinOutcomes() error {
	if len(r.event.Outcomes) == 0 || len(r.conversation.Running) == 0 {
		return nil
	}
	var ended []runningCommand
	err := r.remember(func(c *conversation) {
		for _, outcome := range r.event.Outcomes {
			at := slices.IndexFunc(c.Running, func(command runningCommand) bool { return outcome.Ends(command.Process) })
			if at < 0 {
				continue
			}
			command := c.Running[at]
			command.Call = outcome.Complete(command.Call)
			ended = append(ended, command)
			c.Running = slices.Delete(c.Running, at, at+1)
		}
	})
	for _, command := range ended {
		err = errors.Join(err, r.recordEnded(command))
	}
	return err
}

func (r *run) recordEnded(command runningCommand) error {
	call := command.Call
	call.At = r.Options.Now
	if err := capture.Trim(r.home().Workspace, &call); err != nil {
		return err
	}
	if r.event.Moment == hookio.AfterCall {
		// The event is a poll. The command takes its place, so that the advice is about the command.
		r.polled = true
		r.locked(func() { r.event.Step = call })
	}
	if command.Scheduled {
		if call.Exit == 0 {
			return r.leaveOut(capture.Scheduled)
		}
		call.Session = step.ScheduledSession(call.Session)
	}
	return r.queue(spool.Item{Step: &call})
}
