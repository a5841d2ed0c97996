// Package payload says which Go type each type of event carries. Checking a ledger and
// purging one both go by its table, so neither can miss a type.
package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"sync"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/graph"
	"hone/internal/model/score"
	"hone/internal/model/session"
)

// Format describes the payload of one type of event.
type Format struct {
	// Decode returns a pointer to the payload.
	Decode func(event.Event) (any, error)
}

// FormatOf returns the format of a type, and false for a type from a later release.
func FormatOf(kind event.Type) (Format, bool) {
	format, found := formats()[kind]
	return format, found
}

var formats = sync.OnceValue(func() map[event.Type]Format {
	type none struct{}
	return map[event.Type]Format{
		event.EntryAdded:     withText[entry.Entry](),
		event.EntryRevised:   withText[entry.Entry](),
		event.EntryAmended:   withText[entry.Amendment](),
		event.EntryForgotten: exact[none](),

		event.Run:   withText[session.Activity](),
		event.Turn:  withText[session.Activity](),
		event.Reset: exact[session.Activity](),

		event.ProposalOpened:    exact[change.Proposal](),
		event.ProposalShown:     exact[none](),
		event.ProposalRejected:  withText[change.Closing](),
		event.ProposalWithdrawn: withText[change.Closing](),
		event.ProposalApplied:   exact[change.Approval](),

		event.ChangeUndone:     exact[change.Undoing](),
		event.ChangePinned:     exact[none](),
		event.ChangeRestored:   exact[none](),
		event.ChangeUnpinned:   exact[none](),
		event.ChangeJudged:     withText[change.Finding](),
		event.ChangeOverdue:    exact[change.Reminder](),
		event.ChangeSuperseded: exact[change.Displacement](),
		event.ChangeRepeated:   exact[change.Repeat](),

		event.GuardStopped: withText[change.Attempt](),

		event.NodeAdded:   withText[graph.Note](),
		event.NodeRemoved: exact[none](),
		event.Linked:      exact[graph.Link](),
		event.Unlinked:    exact[graph.Link](),
		event.Merged:      exact[graph.Merge](),
		event.Unmerged:    exact[graph.Merge](),

		event.BriefRead:      exact[Reading](),
		event.DreamPassed:    exact[Passed](),
		event.DreamNoted:     exact[Noted](),
		event.Scored:         withText[score.Score](),
		event.SummaryWritten: exact[Stretch](),
		event.Offered:        exact[none](),
		event.SkillUsed:      exact[SkillUse](),
	}
})

// exact is the format of a payload that is never rewritten.
func exact[T any]() Format {
	return Format{Decode: func(e event.Event) (any, error) {
		value, err := event.Payload[T](e)
		return &value, err
	}}
}

func withText[T any]() Format {
	return exact[T]()
}

// Open returns a pointer to an event's payload. One of a later release's type, or a damaged one, comes as plain JSON values.
func Open(e event.Event) any {
	if format, found := FormatOf(e.Type); found {
		if value, err := format.Decode(e); err == nil {
			return value
		}
	}
	var plain any
	decoder := json.NewDecoder(bytes.NewReader(e.Data))
	decoder.UseNumber()
	_ = decoder.Decode(&plain) // The line was parsed, so this fails only if there is no payload.
	return &plain
}

// Check reports an event of a known type whose payload cannot be read. The folds skip such events.
func Check(e event.Event) error {
	format, found := FormatOf(e.Type)
	if !found {
		return nil
	}
	value, err := format.Decode(e)
	if err != nil {
		return err
	}
	if added, isEntry := value.(*entry.Entry); isEntry && added.ID == "" {
		return errors.New("the entry has no id")
	}
	return nil
}
