package hook

import (
	"errors"
	"maps"
	"slices"

	"hone/internal/external/host/known"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/store/spool"
)

const (
	// batchItems bounds the memory of a drain, and the size of one ledger commit.
	batchItems = 1000
)

// Drain moves the spool to the ledger. An item goes only once the ledger
// has it, and a step has the same id each time that it is read, so a crash neither loses nor doubles one.
func Drain(tx *review.Tx, intake *capture.Intake) error {
	queue := Spool(tx.W)
	names, err := queue.Waiting()
	if err != nil {
		return err
	}
	before := *intake
	before.LeftOut = maps.Clone(intake.LeftOut)
	for part := range slices.Chunk(names, batchItems) {
		b := batch{tx: tx, queue: queue, intake: intake, seen: map[string]bool{}, listed: map[string][]listedCall{}}
		for _, name := range part {
			if err := b.take(name); err != nil {
				return err
			}
		}
		if err := b.commit(); err != nil {
			return err
		}
	}
	if tx.W.IsDryRun() {
		return nil
	}
	return errors.Join(tallySince(before, *intake).save(tx.W), queue.Sweep())
}

type batch struct {
	tx     *review.Tx
	queue  spool.Queue
	intake *capture.Intake

	names    []string
	steps    []step.Step
	seen     map[string]bool
	shown    []string
	endings  []*spool.Ending
	attempts []event.Event
	// listed holds the calls of each transcript that name has read.
	listed map[string][]listedCall
}

func (b *batch) skip(source, reason string) {
	b.intake.Skipped = append(b.intake.Skipped, problem.Skip{Source: source, Reason: reason})
}

func (b *batch) take(name string) error {
	item, err := b.queue.Read(name)
	if errors.Is(err, spool.ErrDamaged) {
		b.skip(name, "it is damaged, and is kept in "+string(b.queue.Damaged()))
		if b.tx.W.IsDryRun() {
			return nil
		}
		return b.queue.SetAside(name)
	} else if err != nil {
		return err
	}
	if item.NamedIn != nil && item.Step != nil {
		named, err := b.name(item.Step, *item.NamedIn)
		switch {
		case named:
		case b.queue.Age(name) < transcriptLag:
			return nil // It waits for the next flush.
		case err == nil:
			item.Step = nil // CatchUp reads it if the host ever writes it. With no transcript, only the hook's word is there.
		}
	}
	b.names = append(b.names, name)
	b.shown = append(b.shown, item.Shown...)
	if item.Ended != nil {
		b.endings = append(b.endings, item.Ended)
	}
	if item.Stopped != nil {
		return b.takeAttempt(item.Stopped)
	}
	s := item.Step
	if s == nil {
		return nil
	}
	if item.Rollout != "" {
		var found bool
		// To guess would also keep `ingest` from ever adding the truth.
		if s.Exit, found = lateExit(item.Rollout, s.ID); !found {
			b.skip(s.ID, "its exit status is not in "+item.Rollout)
			return nil
		}
	}
	// OpenClaw reports a call twice, and a hook may be set up in two settings files.
	if id := s.EventID(); !b.seen[id] {
		b.steps = append(b.steps, *s)
		b.seen[id] = true
	}
	return nil
}

func (b *batch) takeAttempt(stopped *spool.Stopped) error {
	known, err := b.tx.W.Index.Knows(stopped.Event)
	if err != nil || known || b.seen[stopped.Event] {
		return err
	}
	b.seen[stopped.Event] = true
	attempt := event.New(event.GuardStopped, stopped.Guard, entry.FromTool, stopped.Attempt)
	attempt.ID = stopped.Event
	b.attempts = append(b.attempts, attempt)
	return nil
}

func (b *batch) commit() error {
	w := b.tx.W
	if err := b.tx.Record("Record the calls that guards stopped", b.attempts...); err != nil {
		return err
	}
	if err := capture.Record(w, b.steps, b.intake); err != nil {
		return err
	}
	if _, err := b.tx.Show(b.tx.Waiting().Where(func(p *change.Record) bool { return slices.Contains(b.shown, p.ID) })...); err != nil {
		return err
	}
	if w.IsDryRun() {
		return nil
	}
	if err := b.queue.Remove(b.names...); err != nil {
		return err
	}
	for _, ending := range b.endings {
		usercmd.Notify(w, usercmd.OnSessionEnd, ending)
	}
	return nil
}

// lateExit finds a call's exit status in a transcript, whichever host wrote it.
func lateExit(transcript, call string) (exit int, found bool) {
	for _, agent := range known.Hosts() {
		if agent.LateExit != nil && !found {
			exit, found = agent.LateExit(transcript, call)
		}
	}
	return exit, found
}
