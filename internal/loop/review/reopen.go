package review

import (
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/history"
)

// Reopen undoes a rejection or, given the id of a dream's item, its drop. It returns the proposal that then waits.
func (tx *Tx) Reopen(id string) (*change.Record, error) {
	for _, edit := range tx.Records {
		dropped := tx.DroppedBy(edit)
		if at := indexOfItem(dropped, id); at >= 0 {
			return tx.bringBack(dropped[at], indexOfItem(tx.Records.Find(edit.Revises).Items, id))
		}
	}
	record, err := tx.Find(id)
	if err != nil {
		return nil, err
	}
	if record.Rejected == nil || record.Applied != nil || record.Withdrawn != nil {
		return nil, problem.Refused("%s is neither a rejected proposal nor a dropped item", tx.Name(record)).
			Next("`hone revert` undoes an approval, and `hone proposals` shows what waits")
	}
	if err := tx.mustStillApply(record); err != nil {
		return nil, err
	}
	events := []event.Event{tx.Decision(event.ProposalReopened, record.ID, nil)}
	for _, guard := range tx.Records.GuardsOf(record.ID) {
		if guard.Withdrawn != nil && guard.Withdrawn.Reason == ruleNotApproved {
			events = append(events, tx.Decision(event.ProposalReopened, guard.ID, nil))
		}
	}
	err = tx.Record("Reopen "+record.ID, events...)
	return tx.Records.Find(record.ID), err
}

// bringBack puts a dropped item into the open dream, near its old place, or else into a dream of its own.
func (tx *Tx) bringBack(item change.Item, place int) (*change.Record, error) {
	item.Replaces = slices.DeleteFunc(slices.Clone(item.Replaces), func(id string) bool {
		s, _ := tx.ChangeState(id)
		return s.Status != history.Active || s.Pinned || s.Edited || tx.beingReplaced(id)
	})
	if len(item.Replaces) == 0 {
		item.Action = change.Add
	}
	if open := tx.Waiting().Where((*change.Record).HasItems); len(open) > 0 {
		items := slices.Insert(slices.Clone(open[0].Items), min(place, len(open[0].Items)), item)
		return tx.replaceDream(open[0], items, nil, "an item was brought back")
	}
	p, err := tx.DraftDream([]change.Item{item}, change.Requested)
	if err != nil {
		return nil, err
	}
	return tx.Submit(p)
}
