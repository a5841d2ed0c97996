package guards

import (
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/store/workspace"
)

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
