package review

import (
	"cmp"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/store/history"
)

// Rules returns what fills a slot now: rules, preferences and the items of dreams.
func (v *View) Rules() []history.ChangeState {
	return slices.DeleteFunc(slices.Concat(v.Changes, v.Items), func(s history.ChangeState) bool {
		_, _, isRule := s.Rule()
		return s.Status != history.Active || !isRule
	})
}

// dreamtFrom returns the items that were worded from an entry, and the dreams that proposed one and were not committed.
func (v *View) dreamtFrom(entryID string) (records change.Records) {
	for _, dream := range v.Records.Where(func(r *change.Record) bool { return r.HasItems() }) {
		if dream.Applied == nil {
			records = append(records, dream)
		}
		records = append(records, dream.Parts...)
	}
	return records.Where(func(r *change.Record) bool { return slices.Contains(r.Evidence, entryID) })
}

// CommitOrder commits an explicit order, which needs no review.
func (tx *Tx) CommitOrder(p *change.Proposal, via change.Via, further ...event.Event) (Outcome, error) {
	if err := cmp.Or(tx.W.Editor.Settled(), tx.complete(p)); err != nil {
		return Outcome{}, err
	}
	request, err := tx.request(p)
	if err != nil {
		return Outcome{}, err
	}
	record := &change.Record{Proposal: *p}
	plan, err := tx.commit(record, request, via, append(further, opening(p)))
	if err != nil {
		return Outcome{}, err
	}
	return tx.outcome(record, plan), nil
}

// spentItems names the items whose empty markers may go. While the rest of their dream is
// in force they stay, so that git can still revert it whole, unless a dream needs their room.
func (v *View) spentItems(p *change.Proposal) (ids []string) {
	for _, dream := range v.Changes {
		if dream.Status == history.Active && !p.Tidies {
			continue
		}
		for _, s := range dream.Items {
			if later, _ := v.ChangeState(s.SupersededBy); s.Status == history.Reverted || later.Status == history.Superseded || later.Status == history.Reverted {
				ids = append(ids, s.ID)
			}
		}
	}
	return ids
}

// undoItems is the inverse of the items that a dream still has in force.
func (v *View) undoItems(dream history.ChangeState, force bool) ([]change.Edit, error) {
	var edits []change.Edit
	for _, s := range dream.Items {
		if s.Status != history.Active {
			continue
		}
		undone := s.Inverse("")[0]
		if s.Edited && !force {
			return nil, v.editedByHand(s, undone.Path)
		}
		undone.Slots[slices.IndexFunc(undone.Slots, func(rule slot.Edit) bool { return rule.ID == s.ID })].From = s.Body
		if at := slices.IndexFunc(edits, func(edit change.Edit) bool { return edit.Path == undone.Path }); at >= 0 {
			edits[at].Slots = append(edits[at].Slots, undone.Slots...)
		} else {
			edits = append(edits, undone)
		}
	}
	return edits, nil
}
