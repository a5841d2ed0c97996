// Package fold turns a set of events into state. The result depends on the set
// alone: not on the order of arrival, and not on an event arriving twice.
package fold

import (
	"errors"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/score"
	"hone/internal/model/session"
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

// Check reports an event of a known type whose payload cannot be read. The folds skip such events.
func Check(e event.Event) error {
	switch e.Type {
	case event.EntryAdded, event.EntryRevised:
		added, err := event.Payload[entry.Entry](e)
		if err == nil && added.ID == "" {
			return errors.New("the entry has no id")
		}
		return err
	case event.EntryAmended:
		return decodes[entry.Amendment](e)
	case event.Run, event.Turn, event.Reset:
		return decodes[session.Activity](e)
	case event.ProposalOpened:
		return decodes[change.Proposal](e)
	case event.ProposalApplied:
		return decodes[change.Approval](e)
	case event.ChangeJudged:
		return decodes[change.Finding](e)
	case event.Scored:
		return decodes[score.Score](e)
	}
	return nil
}

func decodes[T any](e event.Event) error {
	_, err := event.Payload[T](e)
	return err
}

// with calls use with the event's payload, if it can be read.
func with[T any](e event.Event, use func(T)) {
	if payload, err := event.Payload[T](e); err == nil {
		use(payload)
	}
}

// Scores returns the recorded scores in order.
func Scores(events []event.Event) (scores []score.Score) {
	for _, e := range InOrder(events) {
		if e.Type == event.Scored {
			with(e, func(s score.Score) { scores = append(scores, s) })
		}
	}
	return scores
}
