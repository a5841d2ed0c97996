package capture

import (
	"fmt"

	"hone/internal/loop/usercmd"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/model/step"
	"hone/internal/store/future"
	"hone/internal/store/workspace"
)

const (
	// Reading is committed in parts, which bounds memory and lets other writers in.
	partSteps = 5000
	partBytes = 8 << 20
)

// Feed gathers steps, and commits them to the ledger a part at a time.
type Feed struct {
	W      *workspace.Workspace
	Intake *Intake

	// queue holds the steps that follow those in part, until they have been examined. count and size cover both.
	queue       stepQueue
	part        []reading
	count, size int
	// committing waits for the last commit that StartCommit began.
	committing func() error
	// live means that the steps come straight from a hook or a command, and not from history.
	live    bool
	notices map[usercmd.Name]int
	// stored holds the ids in the store of turns. It is read only when a turn comes that the ledger has already.
	stored map[string]bool
}

// Add takes the next step of a conversation, and reports whether it is of a sort that the ledger keeps.
func (f *Feed) Add(s step.Step) (kept bool) {
	unwrap(&s)
	if omission := omissionOf(s); omission != "" {
		f.Intake.Omit(omission, 1)
		return false
	}
	f.enqueue(s)
	f.count++
	f.size += min(len(s.Command), keptWhole) + min(len(s.Output), keptWhole) + min(len(s.Text), keptWhole)
	return true
}

func (f *Feed) add(r reading, size int) {
	f.finishQueue()
	f.part = append(f.part, r)
	f.count++
	f.size += size
}

// Full reports whether it is time to commit.
func (f *Feed) Full() bool { return f.count >= partSteps || f.size > partBytes }

// Commit writes what was added since the last commit, less what the ledger has.
func (f *Feed) Commit() error {
	if err := f.Wait(); err != nil {
		return err
	}
	return f.write(f.takePart())
}

// StartCommit is Commit on another core, after which it calls then. The caller may add steps meanwhile, but until Wait or
// Commit has returned it must leave the ledger and the index alone, and the intake's counts of what was added or known.
func (f *Feed) StartCommit(then func()) error {
	if err := f.Wait(); err != nil {
		return err
	}
	part := f.takePart()
	f.committing = future.Start(func() error {
		err := f.write(part)
		if err == nil {
			then()
		}
		return err
	})
	return nil
}

// Wait returns when the commit that was started has ended, with its error.
func (f *Feed) Wait() error {
	if f.committing == nil {
		return nil
	}
	return f.committing()
}

func (f *Feed) takePart() []reading {
	f.finishQueue()
	part := f.part
	f.part = nil
	f.count = 0
	f.size = 0
	return part
}

func (f *Feed) write(part []reading) error {
	return f.W.Write(func() error {
		fresh, err := unknown(f.W, part)
		if err != nil {
			return err
		}
		settled, err := settle(f.W, fresh)
		if err != nil {
			return err
		}
		b := newBatch(f.W)
		for _, r := range fresh {
			if err := b.addReading(r); err != nil {
				return err
			}
		}
		if _, err := f.W.Append(fmt.Sprintf("Record %d steps", len(fresh)), append(b.events, settled.amendments...)...); err != nil {
			return err
		}
		f.Intake.countAdded(fresh)
		f.Intake.Known += len(part) - len(fresh)
		f.notify(fresh, settled.recoveries)
		return f.keepTurns(part)
	})
}

var eventTypes = [...]struct {
	kind   step.Kind
	stored event.Type
	origin entry.Origin
}{{step.Call, event.Run, entry.FromTool}, {step.Turn, event.Turn, entry.FromUser}, {step.Reset, event.Reset, entry.FromUser}}

func (b *batch) addReading(r *reading) error {
	s := r.step
	activity := session.Activity{At: s.At, Session: s.Session, Project: s.Project, Command: s.Command, Tool: s.Tool, Exit: s.Exit, Input: s.Input, Purpose: s.Purpose}
	if s.Kind == step.Call && r.entry != nil {
		activity.Failure = r.entryEvent()
	}
	for _, t := range eventTypes {
		if t.kind == s.Kind {
			happened := event.New(t.stored, r.likeness, t.origin, activity)
			happened.ID = r.source
			b.events = append(b.events, happened)
		}
	}
	if r.entry == nil {
		return nil
	}
	return b.addEntry(r.entryEvent(), r.entry)
}

// storedStep reads a step back from the ledger, with the id of the event that added its error.
func storedStep(e event.Event) (s step.Step, failure string) {
	a, _ := event.Payload[session.Activity](e) // The index holds only steps that can be read.
	s = step.Step{At: a.At, Project: a.Project, Exit: a.Exit, Action: step.Action{Command: a.Command, Tool: a.Tool, Input: a.Input}}
	for _, t := range eventTypes {
		if t.stored == e.Type {
			s.Kind = t.kind
		}
	}
	return s, a.Failure
}
