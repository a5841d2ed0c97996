// Package fold turns a set of events into state. The result depends on the set
// alone: not on the order of arrival, and not on an event arriving twice.
package fold

import (
	"slices"

	"hone/internal/model/event"
	"hone/internal/model/score"
)

// InOrder sorts events and keeps the first of those that share an id.
func InOrder(events []event.Event) []event.Event {
	seen := make(map[string]bool, len(events))
	return slices.DeleteFunc(slices.SortedFunc(slices.Values(events), event.Compare), func(e event.Event) bool {
		repeated := seen[e.ID]
		seen[e.ID] = true
		return repeated
	})
}

// withPayload calls use with the event's payload, if it can be read.
func withPayload[T any](e event.Event, use func(T)) {
	if payload, err := event.Payload[T](e); err == nil {
		use(payload)
	}
}

// Scores returns the recorded scores in order.
func Scores(events []event.Event) (scores []score.Score) {
	for _, e := range InOrder(events) {
		if e.Type == event.Scored {
			withPayload(e, func(s score.Score) { scores = append(scores, s) })
		}
	}
	return scores
}
