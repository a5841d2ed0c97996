// Package hook answers a host at each point of a conversation. It must be quick and must never get in the
// agent's way, so it only queues what it sees, and reads the index and the files as they stand: it opens
// no git object and takes no workspace lock. A process in the background does the rest.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/external/host/openclaw"
	"hone/internal/model/config"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

const (
	// DefaultLimit leaves room, within 200 ms, for the process to start, to record and to end.
	DefaultLimit = 160 * time.Millisecond
	// stallLimit bounds the wait for the payload, and then the work that must not be dropped on a busy machine.
	// Twice this is still less than a host allows a hook.
	stallLimit = 2 * time.Second
)

// stage is a part of a call that has a time limit of its own.
type stage int

const (
	reading   stage = iota // waiting for the payload
	recording              // queueing the step, giving the rules and applying the guards
	advising
)

// Call is one call from a host.
type Call struct {
	Host string
	// Workspace is the folder that was named, if any.
	Workspace string
	Options   workspace.Options
	// Limit is how long the search for advice may take.
	Limit time.Duration
	// Background lets the call start a flush.
	Background bool
}

// run is a call under way. It is abandoned where it stands when its time is up.
type run struct {
	Call
	agent *host.Profile
	// places has the workspace that takes the evidence, then the personal one if that is another.
	places []*place
	// conversation is as it was when the event arrived.
	conversation conversation
	// untrimmed is the call before it was cut and redacted. Only guards see it, and it is never stored.
	untrimmed step.Action

	// polled means that the event's step is now that of a background command, which has been recorded.
	polled bool
	// begun is told of each stage after the first.
	begun chan stage

	// mutex guards the rest, and places. The working goroutine reads without it what only it writes.
	mutex sync.Mutex
	event hookio.Event
	// guidance and the project's rules come before what is said, and are outside its budget.
	guidance, rules string
	said            []string
	stop            bool
	faults          []error
}

// Answer reads a payload and prints the answer, or as much of it as is ready within the limit.
// Whatever goes wrong is noted for `doctor`.
func (c Call) Answer(input io.Reader, output io.Writer) {
	agent, err := known.Host(c.Host)
	if err != nil {
		c.NoteFault("", "", err)
		return
	}
	r := &run{Call: c, agent: agent, begun: make(chan stage, advising)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if failure := recover(); failure != nil {
				r.fail(problem.Failed("internal error: %v", failure).Next("please report it"))
			}
		}()
		r.fail(r.handle(input))
	}()
	r.await(done)
	r.mutex.Lock() // Never released, so that late work stops at its next word.
	parts := slices.DeleteFunc(slices.Concat([]string{r.guidance, r.rules}, r.said), func(part string) bool { return part == "" })
	answer := hookio.Answer{Text: enclose(parts), Stop: r.stop}
	if answer.Text != "" {
		r.faults = append(r.faults, hookio.Write(output, agent.Answer(r.event, answer)))
	}
	dir := ""
	for _, p := range slices.Backward(r.places) {
		dir = p.Dir
		r.faults = append(r.faults, c.startFlush(p))
	}
	r.faults = append(r.faults, c.startOverdueCycle(r.event.Moment))
	for _, err := range r.faults {
		c.NoteFault(dir, r.event.Name, err)
	}
}

func (r *run) locked(change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
}

func (r *run) fail(err error) { r.locked(func() { r.faults = append(r.faults, err) }) }

// await returns when the work is done, or when a stage has run out of time.
func (r *run) await(done <-chan struct{}) {
	for current := reading; ; {
		limit := max(r.Limit, stallLimit)
		if current == advising {
			limit = r.Limit
		}
		select {
		case <-done:
			return
		case current = <-r.begun:
		case <-time.After(limit):
			r.overrun(current, limit)
			return
		}
	}
}

func (r *run) overrun(during stage, limit time.Duration) {
	const allowMore = "on a slow machine, allow more with HONE_HOOK_TIMEOUT"
	r.locked(func() {
		late := problem.Failed("its advice was not ready within %s; nothing else was lost", limit).Next(allowMore)
		switch {
		case during == reading:
			late = problem.Failed("no whole payload came on standard input within %s", limit).
				Next("%s; if it happens every time, run `hone install %s`", allowMore, r.Host)
		case during == recording && r.event.Moment == hookio.BeforeCall && !r.stop:
			late = problem.Failed("the answer was not ready within %s, so the call went ahead, whatever a guard says of it", limit).Next(allowMore)
		case during == recording:
			late = problem.Failed("the step was not recorded within %s", limit).Next("`hone cycle` reads it from the transcript")
		}
		r.faults = append(r.faults, late)
		for _, p := range r.places {
			p.behind.Store(true)
		}
	})
}

func (r *run) handle(input io.Reader) error {
	e, err := r.agent.ReadEvent(input)
	r.locked(func() { r.event = e })
	if err != nil || e.Moment == "" {
		return err
	}
	r.begun <- recording
	if e.Moment == hookio.Start {
		r.loadPersonal()
	}
	if err := r.locate(); err != nil {
		return err
	}
	defer r.release()
	r.untrimmed = e.Step.Action
	if err := r.trim(); err != nil {
		return err
	}
	r.fail(r.followTranscript())
	r.fail(r.join())
	r.fail(r.joinOutcomes())
	r.fail(r.record())
	r.fail(r.giveProjectRules())
	switch e.Moment {
	case hookio.Start:
		return r.advise(r.open)
	case hookio.Prompt:
		return r.advise(r.prompt)
	case hookio.BeforeCall:
		stopped, err := r.enforceGuards()
		if stopped {
			return err
		}
		r.fail(err)
		return r.advise(r.beforeCall)
	case hookio.AfterCall:
		r.fail(r.noteWork())
		return r.advise(r.afterCall)
	}
	return nil
}

// advise runs the part of a call that may be cut short.
func (r *run) advise(work func() error) error {
	r.begun <- advising
	return work()
}

// locate finds the workspace that the agent is in, or else the user's own.
func (r *run) locate() error {
	start := cmp.Or(r.Workspace, r.event.Step.Dir, ".")
	dirs := []string{start, workspace.PersonalDir(), openclaw.WorkspaceDir()}
	if r.agent.IsChat() { // Its commands may run anywhere, and all of them are its own.
		dirs = []string{r.Workspace}
		if r.Workspace == "" {
			dirs = []string{r.event.Home, r.agent.OwnWorkspace(), start}
		}
	}
	options := r.Options
	options.Warn = func(string) {} // `doctor` reports unknown settings by itself.
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		w, err := workspace.Peek(dir, options)
		if err != nil && len(r.places) > 0 {
			r.fail(err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		if w != nil && (len(r.places) == 0 || r.places[0].Dir != w.Dir) {
			w.Warn = func(message string) { r.fail(errors.New(message)) }
			p := newPlace(w, cmp.Or(r.event.Step.Dir, w.Dir))
			r.locked(func() { r.places = append(r.places, p) })
		}
		isLast := w != nil && (w.Config.Kind != config.Project || len(r.places) == 2)
		namedIsMissing := w == nil && dir == r.Workspace
		if isLast || namedIsMissing {
			break
		}
	}
	if len(r.places) == 0 {
		return problem.Failed("there is no hone workspace for %s", start).Next("run `hone install %s`, or `hone init` there", r.Host)
	}
	return nil
}

func (r *run) home() *place { return r.places[0] }

func (r *run) release() {
	for _, p := range r.places {
		p.Close()
	}
}
