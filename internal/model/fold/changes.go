package fold

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
)

// Changes returns every proposal with the decisions made about it.
func Changes(events []event.Event) (records change.Records) {
	events = InOrder(events)
	byID := map[string]*change.Record{}
	for _, e := range events {
		if e.Type == event.ProposalOpened && byID[e.Subject] == nil {
			withPayload(e, func(proposal change.Proposal) {
				proposal.ID = e.Subject
				byID[e.Subject] = &change.Record{Proposal: proposal, Opened: stamp(e)}
				records = append(records, byID[e.Subject])
			})
		}
	}
	for _, e := range events {
		if record := byID[e.Subject]; record != nil {
			decide(record, e)
		}
	}
	parts := map[string]*change.Record{}
	for _, record := range records {
		record.Split()
		for _, part := range record.Parts {
			parts[part.ID] = cmp.Or(parts[part.ID], part)
		}
	}
	for _, e := range events {
		if part := parts[e.Subject]; part != nil {
			decide(part, e)
		}
		isPin := e.Type == event.ChangePinned || e.Type == event.ChangeUnpinned
		if dream := byID[e.Subject]; dream != nil && isPin {
			for _, part := range dream.Parts {
				decide(part, e)
			}
		}
	}
	return records
}

func stamp(e event.Event) change.Stamp { return change.Stamp{At: e.At, Counter: e.Counter, By: e.By} }

func decide(record *change.Record, e event.Event) {
	switch e.Type {
	case event.ProposalShown:
		if record.Shown.IsZero() {
			record.Shown = e.At
		}
	case event.ProposalRejected:
		withPayload(e, func(c change.Closing) {
			c.Stamp = stamp(e)
			record.Rejected = &c
		})
	case event.ProposalWithdrawn:
		withPayload(e, func(c change.Closing) {
			c.Stamp = stamp(e)
			record.Withdrawn = &c
		})
	case event.ProposalReopened:
		reopen(record)
	case event.ProposalApplied:
		if record.Applied == nil {
			withPayload(e, func(a change.Approval) {
				a.Stamp = stamp(e)
				record.Applied = &a
			})
		}
	case event.ChangeUndone:
		withPayload(e, func(u change.Undoing) {
			u.Stamp = stamp(e)
			record.Undone = &u
		})
	case event.ChangeRestored:
		record.Undone = nil
	case event.ChangeSuperseded:
		withPayload(e, func(d change.Displacement) { record.Displaced = d.By })
	case event.ChangeRepeated:
		withPayload(e, func(r change.Repeat) {
			for _, id := range r.Entries {
				if !slices.Contains(record.Evidence, id) {
					record.Evidence = append(record.Evidence, id)
				}
			}
		})
	case event.ChangePinned, event.ChangeUnpinned:
		record.Pinned = e.Type == event.ChangePinned
	case event.ChangeJudged:
		withPayload(e, func(f change.Finding) {
			f.Stamp = stamp(e)
			record.Findings = append(record.Findings, f)
		})
	case event.ChangeOverdue:
		withPayload(e, func(r change.Reminder) {
			r.Stamp = stamp(e)
			record.Reminders = append(record.Reminders, r)
		})
	}
}

// reopen undoes a rejection, or else a withdrawal. A revert's days of grace start again.
func reopen(record *change.Record) {
	if record.Rejected == nil {
		record.Withdrawn = nil
	}
	record.Rejected = nil
	record.Shown = time.Time{}
}
