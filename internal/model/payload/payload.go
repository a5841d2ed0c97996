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
		event.EntryAdded:     of[entry.Entry](),
		event.EntryRevised:   of[entry.Entry](),
		event.EntryAmended:   of[entry.Amendment](),
		event.EntryForgotten: of[none](),

		event.Run:   of[session.Activity](),
		event.Turn:  of[session.Activity](),
		event.Reset: of[session.Activity](),

		event.ProposalOpened:    of[change.Proposal](),
		event.ProposalShown:     of[none](),
		event.ProposalRejected:  of[change.Closing](),
		event.ProposalWithdrawn: of[change.Closing](),
		event.ProposalReopened:  of[none](),
		event.ProposalApplied:   of[change.Approval](),

		event.ChangeUndone:     of[change.Undoing](),
		event.ChangePinned:     of[none](),
		event.ChangeRestored:   of[none](),
		event.ChangeUnpinned:   of[none](),
		event.ChangeJudged:     of[change.Finding](),
		event.ChangeOverdue:    of[change.Reminder](),
		event.ChangeSuperseded: of[change.Displacement](),
		event.ChangeRepeated:   of[change.Repeat](),

		event.GuardStopped: of[change.Attempt](),

		event.NodeAdded:   of[graph.Note](),
		event.NodeRemoved: of[none](),
		event.Linked:      of[graph.Link](),
		event.Unlinked:    of[graph.Link](),
		event.Merged:      of[graph.Merge](),
		event.Unmerged:    of[graph.Merge](),

		event.BriefRead:      of[Reading](),
		event.DreamPassed:    of[Passed](),
		event.DreamNoted:     of[Noted](),
		event.Scored:         of[score.Score](),
		event.SummaryWritten: of[Stretch](),
		event.Offered:        of[none](),
		event.SkillUsed:      of[SkillUse](),
	}
})

// of is the format of a payload with a Go type.
func of[T any]() Format {
	return Format{Decode: func(e event.Event) (any, error) {
		value, err := event.Payload[T](e)
		return &value, err
	}}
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
