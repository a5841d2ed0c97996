package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/text/strutil"
)

// ParseRange reads "3" or "3-5".
func ParseRange(given string) (from, to int, ok bool) {
	first, last, isRange := strings.Cut(given, "-")
	if !isRange {
		last = first
	}
	from, firstErr := strconv.Atoi(first)
	to, lastErr := strconv.Atoi(last)
	return from, to, firstErr == nil && lastErr == nil && from <= to
}

// itemsNamed returns the ids of the items that numbers, ranges or ids name.
func (v *View) itemsNamed(dream *change.Record, names []string) (ids []string, err error) {
	for _, given := range names {
		from, to, isNumber := ParseRange(given)
		if !isNumber {
			from = 1 + indexOfItem(dream.Items, given)
			to = from
		}
		if from < 1 || to > len(dream.Items) {
			return nil, problem.Usage("%s has no item %.20q", v.Name(dream), given).
				Next("its items are 1 to %d; see `hone diff %s`", len(dream.Items), dream.ID)
		}
		for _, item := range dream.Items[from-1 : to] {
			ids = append(ids, item.ID)
		}
	}
	return ids, nil
}

// reviseItems rewords or drops items of an open dream. What is dropped is not dreamt again.
func (tx *Tx) reviseItems(old *change.Record, amendment Amendment) (*change.Record, error) {
	if len(old.Items) == 0 {
		return nil, problem.Refused("%s is a %s, and only a dream has items", tx.Name(old), old.Kind).Next("approve or reject it whole")
	}
	items, err := tx.rewordItem(old, amendment)
	if err != nil {
		return nil, err
	}
	dropped, err := tx.itemsToDrop(old, amendment)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item change.Item) bool { return slices.Contains(dropped, item.ID) })
	switch {
	case len(items) == 0:
		return nil, problem.Refused("that would drop every item of %s", tx.Name(old)).Next("reject it instead: hone reject %s", old.ID)
	case slices.EqualFunc(items, old.Items, func(a, b change.Item) bool { return a.Text == b.Text }):
		return old, nil
	case len(dropped) > 0:
		return tx.replaceDream(old, items, dropped, strutil.Plural(len(dropped), "item")+" dropped")
	}
	return tx.replaceDream(old, items, nil, "an item was reworded")
}

func (v *View) itemsToDrop(dream *change.Record, amendment Amendment) (dropped []string, err error) {
	toDrop, dropErr := v.itemsNamed(dream, amendment.Drop)
	toKeep, keepErr := v.itemsNamed(dream, amendment.Keep)
	if len(toDrop) > 0 && len(toKeep) > 0 {
		return nil, problem.Usage("--keep and --drop cannot go together").Next("give one of them")
	}
	for _, item := range dream.Items {
		isNotKept := len(toKeep) > 0 && !slices.Contains(toKeep, item.ID)
		if isNotKept || slices.Contains(toDrop, item.ID) {
			dropped = append(dropped, item.ID)
		}
	}
	return dropped, cmp.Or(dropErr, keepErr)
}

// rewordItem returns a copy of a dream's items, in which the one that the amendment names has its wording.
func (v *View) rewordItem(dream *change.Record, amendment Amendment) ([]change.Item, error) {
	items := slices.Clone(dream.Items)
	if amendment.Item == "" {
		return items, nil
	}
	named, err := v.itemsNamed(dream, []string{amendment.Item})
	if err := cmp.Or(err, v.W.Clean(&amendment.Text)); err != nil {
		return nil, err
	}
	text := ruleText(amendment.Text)
	if len(named) != 1 || text == "" {
		return nil, problem.Usage("rewording takes one item and its text").Next(`for example: --item 2 --text "..."; or drop the item`)
	}
	item := &items[indexOfItem(items, named[0])]
	if text == item.Text {
		return items, nil
	}
	item.Text = text
	item.Worded = true
	item.Reworded = true
	item.Doubt = ""
	item.Origin = amendment.Origin()
	if !strings.HasPrefix(text, item.Topic+": ") {
		item.Topic = ""
	}
	return items, nil
}

// replaceDream opens a dream of some items in place of another.
func (tx *Tx) replaceDream(old *change.Record, items []change.Item, dropped []string, why string) (*change.Record, error) {
	if err := tx.mustStillApply(old); err != nil {
		return nil, err
	}
	p, err := tx.DraftDream(items, change.Requested)
	if err != nil {
		return nil, err
	}
	p.Revises = old.ID
	p.Dropped = dropped
	p.Tidies = p.Tidies || old.Tidies
	closing := change.Closing{Reason: fmt.Sprintf("%s, and proposal %s takes its place", why, p.ID)}
	return tx.Submit(p, tx.Decision(event.ProposalWithdrawn, old.ID, closing))
}

// mustStillApply refuses a proposal that has gone stale. A full budget is no reason, since an edit can mend that.
func (v *View) mustStillApply(record *change.Record) error {
	if _, err := v.plan(record); !errors.Is(err, guidance.ErrOverBudget) {
		return err
	}
	return nil
}

// DroppedBy returns the items that an edit struck from a dream, less those that were brought back.
func (v *View) DroppedBy(edit *change.Record) []change.Item {
	if len(edit.Dropped) == 0 {
		return nil
	}
	earlier := v.Records.Find(edit.Revises)
	if earlier == nil {
		return nil
	}
	later := v.Records[slices.Index(v.Records, edit)+1:]
	return slices.DeleteFunc(slices.Clone(earlier.Items), func(item change.Item) bool {
		holdsIt := func(dream *change.Record) bool { return indexOfItem(dream.Items, item.ID) >= 0 }
		return !slices.Contains(edit.Dropped, item.ID) || slices.ContainsFunc(later, holdsIt)
	})
}

func indexOfItem(items []change.Item, id string) int {
	return slices.IndexFunc(items, func(item change.Item) bool { return item.ID == id })
}

// viewDropped shows what all the edits of a dream have left out.
func (v *View) viewDropped(dream *change.Record) (views []ItemView) {
	if !dream.HasItems() {
		return nil
	}
	for _, version := range slices.Backward(versionsOf(v.Records, dream)) {
		for _, item := range v.DroppedBy(version) {
			views = append(views, viewItem(len(views)+1, item))
		}
	}
	return views
}
