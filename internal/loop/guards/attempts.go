package guards

import (
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/workspace"
)

// repeatWithin is how soon a call must run to count as the repeat of one that was stopped.
const repeatWithin = 10 * time.Minute

// Attempts returns the calls that guards stopped from a time on, oldest first.
func Attempts(w *workspace.Workspace, since time.Time) (attempts []change.Attempt, err error) {
	events, err := w.Index.Events(event.Guards)
	for _, e := range events {
		attempt, unreadable := event.Payload[change.Attempt](e)
		if e.Type == event.GuardStopped && unreadable == nil && !attempt.At.Before(since) {
			attempts = append(attempts, attempt)
		}
	}
	slices.SortStableFunc(attempts, func(a, b change.Attempt) int { return a.At.Compare(b.At) })
	return attempts, err
}

// WasRepeated reports whether a stopped call ran after all, later in its conversation.
func WasRepeated(w *workspace.Workspace, attempt change.Attempt) (bool, error) {
	later, err := w.Index.Steps(session.Stream(attempt.Session, attempt.At), attempt.At, attempt.At.Add(repeatWithin))
	return slices.ContainsFunc(later, func(e event.Event) bool {
		run, _ := event.Payload[session.Activity](e) // The index holds only steps that can be read.
		return e.Type == event.Run && run.Command == attempt.Command && run.Input == attempt.Input && run.Tool == attempt.Tool
	}), err
}
