package review

import (
	"cmp"
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/history"
)

// notice returns the events that bring the ledger level with what people did with plain git.
func (v *View) notice() (events []event.Event, err error) {
	for _, record := range v.Records {
		noticed, err := v.noticeMerge(record)
		if err != nil {
			return nil, err
		}
		events = append(events, noticed...)
	}
	for _, s := range slices.Concat(v.Changes, v.Items) {
		if s.Status != history.Reverted || s.Removal == "" {
			continue
		}
		if known, _ := s.LedgerRevert(v.Records); known != "" {
			continue
		}
		// The revert of a whole dream speaks for its items.
		if dream, _ := v.ChangeState(s.PartOf); dream.Removal == s.Removal && dream.Status == history.Reverted {
			continue
		}
		// git's clock may not be hone's.
		at := s.RemovedAt
		if at.After(v.W.Now) || at.Before(s.Applied.Committed) {
			at = v.W.Now
		}
		undoing := change.Undoing{Commit: string(s.Removal), Committed: at}
		restored, err := v.markEvidence(&s.Proposal, false)
		if err != nil {
			return nil, err
		}
		events = append(append(events, Observation(event.ChangeUndone, s.ID, undoing)), restored...)
	}
	return append(events, v.withdrawGuardsWithoutRule()...), nil
}

// noticeMerge counts a proposal whose branch was merged as approved.
func (v *View) noticeMerge(record *change.Record) ([]event.Event, error) {
	if record.Applied != nil {
		return nil, nil
	}
	commit := v.makerOf(record)
	if record.Kind == change.Revert && commit == "" {
		if s, _ := v.ChangeState(record.Reverts); record.Open() && (s.Status == history.Reverted || s.Status == history.Superseded) {
			return []event.Event{Withdrawal(record.ID, "the rule is gone already")}, nil
		}
		return nil, nil
	}
	if record.Kind != change.Revert {
		s, err := v.readState(record)
		if err != nil || s.Commit == "" {
			return nil, err
		}
		commit = s.Commit
	}
	return v.approvedByMerge(record, commit)
}

// markEvidence sets the open entries behind a rule to promoted, or back to pending when the rule goes.
func (v *View) markEvidence(p *change.Proposal, promoted bool) (events []event.Event, err error) {
	if !p.Promotes() {
		return nil, nil
	}
	// The entries name the file that the rule first went to, wherever it has moved since.
	target := p.Target
	if original := v.Records.Find(cmp.Or(p.Reverts, p.ID)); original != nil {
		target = original.Target
	}
	for _, id := range p.Evidence {
		records, err := v.W.Index.EntriesWithID(id, 1)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			switch {
			case record.ID != id || record.Forgotten:
			case promoted && (record.Status.Open() || record.Status == entry.Unknown):
				events = append(events, capture.Amending(record, entry.Amendment{Status: new(entry.Promoted), PromotedTo: &target}))
			case !promoted && record.Status == entry.Promoted && record.PromotedTo == target:
				events = append(events, capture.Amending(record, entry.Amendment{Status: new(entry.Pending), PromotedTo: new("")}))
			}
		}
	}
	return events, nil
}
