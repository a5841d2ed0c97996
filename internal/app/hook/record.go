package hook

import (
	"errors"

	"hone/internal/external/hookio"
	"hone/internal/loop/capture"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/store/spool"
)

const (
	// flushAt is how many items may wait for the end of a turn.
	flushAt = 64
	// MaxSpooled bounds the spool where nothing can drain it.
	MaxSpooled = 20_000
)

// trim cuts the event's text to size and redacts it. That is how the spool must have it, and how the index knows it.
func (r *run) trim() error {
	s := r.event.Step
	said := step.Step{Before: r.event.Said}
	if r.event.Rollout != "" {
		s.Exit = 1 // Keeps the output until the status is known.
	}
	err := errors.Join(capture.Trim(r.home().Workspace, &s), capture.Trim(r.home().Workspace, &said))
	r.locked(func() {
		r.event.Step = s
		r.event.Said = said.Before
	})
	return err
}

// record queues what the event adds to the evidence. It comes before any advice, which may run out of time.
func (r *run) record() (err error) {
	e := r.event
	home := r.home()
	s := e.Step
	s.At = r.Options.Now
	s.Project = home.project
	s.Folder = r.folder()
	s.Dir = ""
	switch {
	case e.Moment == hookio.End:
		ended := spool.Ending{Host: r.Host, Project: s.Project, Reason: e.Reason, At: s.At}
		if err = home.Clean(&ended); err == nil {
			ended.Session = s.Session
			err = r.queue(spool.Item{Ended: &ended})
		}
	case r.polled:
	case e.Process != "":
		err = r.leaveRunning(s)
	case r.scheduled():
		err = r.recordScheduled(s)
	case e.Moment == hookio.Prompt && r.typedByUser() && !r.scripted():
		s.Before = r.conversation.Said
		err = r.queue(spool.Item{Step: &s})
	case e.Unnamed && r.finishedCall():
		err = r.queue(spool.Item{Step: &s, NamedIn: &spool.Transcript{Host: r.Host, Path: e.Transcript}})
	case e.Moment == hookio.Remark && s.Text != "", e.Moment == hookio.Reset, r.finishedCall():
		err = r.queue(spool.Item{Step: &s, Rollout: e.Rollout})
	case e.Moment == hookio.Prompt || e.Moment == hookio.AfterCall:
		err = r.leaveOut(r.omission())
	}
	if e.Moment == hookio.End || e.Moment == hookio.TurnEnd || e.Moment == hookio.Start {
		home.ending.Store(Spool(home.Workspace).Holds(1))
	}
	return err
}

// recordScheduled queues the calls of a cron or heartbeat turn from its first failure on, as the reader of transcripts does.
func (r *run) recordScheduled(s step.Step) error {
	run := r.event.Run
	followsFailure := run != "" && run == r.conversation.FailedRun
	if !r.finishedCall() {
		return nil
	}
	if s.Exit == 0 && !followsFailure {
		return r.leaveOut(capture.Scheduled)
	}
	s.Session = step.ScheduledSession(s.Session)
	if err := r.queue(spool.Item{Step: &s}); err != nil || followsFailure {
		return err
	}
	return r.remember(func(c *conversation) { c.FailedRun = run })
}

// omission says why a prompt or a call is not queued.
func (r *run) omission() capture.Omission {
	switch e := r.event; {
	case e.Step.Declined:
		return capture.Declined
	case e.Moment == hookio.AfterCall:
		return noOutcome
	case e.Step.Text == "":
		return capture.NotTyped
	case r.typedByUser():
		return capture.Scripted
	}
	return capture.Foreign
}

func (r *run) finishedCall() bool {
	e := r.event
	return e.Moment == hookio.AfterCall && !e.Unfinished && !e.Step.Declined && e.Step.String() != ""
}

// scripted reports whether a program gave the prompt.
func (r *run) scripted() bool {
	return r.event.Scripted || (r.event.ScriptedIfFirst && !r.conversation.Prompted)
}

// typedByUser keeps a stranger in a chat from teaching the agent.
func (r *run) typedByUser() bool {
	return !r.event.Unattended && (r.private() || r.event.FromOwner) && r.event.Step.Text != ""
}

func (r *run) queue(item spool.Item) error { return r.queueIn(r.home(), item) }

func (r *run) queueIn(p *place, item spool.Item) error {
	queue := Spool(p.Workspace)
	if queue.Holds(flushAt) {
		p.behind.Store(true)
		if queue.Holds(MaxSpooled) {
			return problem.Refused("the spool is full, at %d items", MaxSpooled).Next("run `hone cycle`; `hone ingest --host %s` reads what was missed", r.Host)
		}
	}
	return queue.Add(item)
}
