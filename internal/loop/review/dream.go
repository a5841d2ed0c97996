package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

// ItemView is one line of a dream as front ends show it.
type ItemView struct {
	// Number counts from 1 within its dream.
	Number   int           `json:"number"`
	ID       string        `json:"id"`
	Text     string        `json:"text"`
	Category string        `json:"category"`
	Action   change.Action `json:"action"`
	Sources  []string      `json:"sources"`
	Replaces []string      `json:"replaces"`
	Target   string        `json:"target"`
	Author   Author        `json:"author"`
	// Status is set once the dream is committed. So are Now and OnDisk, which are as in a ChangeView.
	Status history.Status   `json:"status,omitempty"`
	Now    string           `json:"now,omitempty"`
	OnDisk history.DiskEdit `json:"on_disk,omitempty"`
}

// ViewItems shows a dream's items; any other proposal has none.
func (v *View) ViewItems(r *change.Record) (views []ItemView) {
	for i, item := range r.Items {
		view := viewItem(i+1, item)
		if s, known := v.ChangeState(item.ID); known && r.Applied != nil {
			view.Status = s.Status
			view.Now = editedText(s)
			view.OnDisk = s.OnDisk
		}
		views = append(views, view)
	}
	return views
}

func viewItem(number int, item change.Item) ItemView {
	return ItemView{
		Number: number, ID: item.ID, Text: item.Text, Category: item.Category, Action: item.Action,
		Sources: item.Sources, Replaces: append([]string{}, item.Replaces...), Target: item.File(), Author: authorOfItem(item),
	}
}

// Stated returns where hand-written guidance says something already, or "".
func (v *View) Stated(text string) string { return v.proseIn(".").states(text) }

// Room is what a draft may add to a file.
func (v *View) Room(path string, p *change.Proposal) (guidance.Room, error) {
	request, err := v.request(p)
	if err != nil {
		return guidance.Room{}, err
	}
	return v.W.Editor.Room(path, request.Prune)
}

// FileFor is the file that the host loads for notes on a topic.
func (v *View) FileFor(topic lesson.Topic) string { return v.targetFor(topic) }

// dreamEdits returns the edits that items make, one for each file, that of MEMORY.md first.
func (v *View) dreamEdits(items []change.Item) (edits []change.Edit, err error) {
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b change.Item) int { return cmp.Compare(a.Target, b.Target) })
	for _, item := range items {
		path, err := v.W.Editor.Resolve(item.File())
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(edits, func(edit change.Edit) bool { return edit.Path == path })
		if at < 0 {
			at = len(edits)
			edits = append(edits, change.Edit{Path: path})
		}
		edits[at].Slots = append(edits[at].Slots, slot.Edit{ID: item.ID, To: change.Bullet(item.Text)})
		for _, id := range item.Replaces {
			old, _ := v.ChangeState(id)
			edits[at].Slots = append(edits[at].Slots, slot.Edit{ID: id, From: old.Body})
		}
	}
	return edits, nil
}

// DraftDream makes a proposal of items that have their ids and know what they replace.
func (v *View) DraftDream(items []change.Item, trigger change.Trigger) (*change.Proposal, error) {
	edits, err := v.dreamEdits(items)
	if err != nil {
		return nil, err
	}
	first := slices.MinFunc(items, func(a, b change.Item) int { return cmp.Compare(a.Target, b.Target) })
	p := &change.Proposal{
		Kind: change.Dream, Trigger: trigger, Target: first.File(), Items: items, Edits: edits, Origin: entry.FromAgent, Impact: change.Medium,
	}
	actions := map[change.Action]int{}
	days := []string{}
	for i, item := range items {
		actions[item.Action]++
		p.Evidence = append(p.Evidence, item.Sources...)
		days = append(days, item.Seen)
		p.Tidies = p.Tidies || item.Tidies
		warnings := sanitize.Flags(item.Text)
		if place := v.proseIn(".").contradicts(item.Text); place != "" {
			warnings = append(warnings, "it may contradict "+place+", which hone did not write and leaves alone")
		}
		for _, warning := range append(warnings, item.Doubt) {
			if warning != "" {
				p.Warnings = append(p.Warnings, fmt.Sprintf("item %d: %s", i+1, warning))
			}
		}
	}
	slices.Sort(p.Evidence)
	p.Evidence = slices.Compact(p.Evidence)
	span := strings.Join(slices.Compact([]string{slices.Min(days), slices.Max(days)}), " to ")
	p.Text = fmt.Sprintf("Remember %s from %s", strutil.Plural(len(items), "note"), span)
	var counts []string
	for _, kind := range []struct {
		action change.Action
		noun   string
	}{{change.Add, "addition"}, {change.Merge, "merge"}, {change.Supersede, "supersession"}, {change.Swap, "swap"}} {
		if actions[kind.action] > 0 {
			counts = append(counts, strutil.Plural(actions[kind.action], kind.noun))
		}
	}
	p.Motivation = "Distilled from the logs of " + span + ": " + strings.Join(counts, ", ") + "."
	if actions[change.Swap] > 0 {
		p.Motivation += " The block is at its budget, so older or weaker lines make way."
	}
	named := *p
	for _, edit := range edits {
		for _, rule := range edit.Slots {
			named.Text += rule.ID
		}
	}
	p.ID = v.Records.UnusedID(v.W.Config.Ledger, named)
	return p, nil
}

// withoutRestoring makes the revert of a dream leave out the lines that it replaced.
func withoutRestoring(p *change.Proposal) {
	for i := range p.Edits {
		p.Edits[i].Slots = slices.DeleteFunc(p.Edits[i].Slots, func(rule slot.Edit) bool { return rule.To != "" })
	}
	p.Warnings = append(p.Warnings, "the block is at its budget, so the lines that it replaced do not come back")
}
