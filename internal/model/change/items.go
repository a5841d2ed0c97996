package change

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/slot"
)

// Action is what an item of a dream does to the items that are in force.
type Action string

// The actions.
const (
	Add       Action = "add"
	Merge     Action = "merge"     // it says what they say, and more
	Supersede Action = "supersede" // they no longer hold
	Swap      Action = "swap"      // they make room for it
)

// Item is one line of a dream. It has a slot of its own, so it can be reverted alone.
type Item struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Category is decision, lesson, preference or fact.
	Category string `json:"category"`
	// Sources are lines of daily logs, as "memory/2026-03-02.md:14", and the ids of entries.
	Sources  []string     `json:"sources"`
	Action   Action       `json:"action"`
	Replaces []string     `json:"replaces,omitempty"`
	Origin   entry.Origin `json:"origin"`
	// Worth runs from 0 to 100, and decides what makes way at the budget.
	Worth int `json:"worth"`
	// Marks are hashes of the passages that it was made from, so that they are dreamt only once.
	Marks []string `json:"marks,omitempty"`
	// Seen is the last day on which it was logged.
	Seen string `json:"seen"`
	// Topic is the heading or project that Text starts with, if it would not say what it is about without it.
	Topic string `json:"topic,omitempty"`
	// Tidies means that it needs the room that other dreams' empty markers take.
	Tidies bool `json:"tidies,omitempty"`
	// Obsoletes names the items that an agent said it replaces, and Doubt is a warning about that agent's wording.
	Obsoletes []string `json:"obsoletes,omitempty"`
	Doubt     string   `json:"doubt,omitempty"`
	// Target is the file that it goes to, or "" for MEMORY.md.
	Target string `json:"target,omitempty"`
	// Conversations holds hashes of up to two conversations that logged it. A daily log counts as one.
	Conversations []string `json:"conversations,omitempty"`
	// Night is the day of the dream that first proposed it.
	Night string `json:"night,omitempty"`
	// Worded means that an agent or a person wrote Text, so hone's own reading must not undo it.
	Worded bool `json:"worded,omitempty"`
	// Reworded means that a reviewer changed Text.
	Reworded bool `json:"reworded,omitempty"`
}

// Gist is the item's text without its topic.
func (i Item) Gist() string { return strings.TrimPrefix(i.Text, i.Topic+": ") }

// File is the name of the file that the item goes to.
func (i Item) File() string { return cmp.Or(i.Target, Memory) }

// IsUnconfirmed reports whether only the agent claimed the item, in one conversation.
func (i Item) IsUnconfirmed() bool { return i.Origin != entry.FromUser && len(i.Conversations) < 2 }

// Promotes reports whether a change deals with its evidence. The errors that a skill
// cites as pitfalls can also happen outside it, and may still deserve a rule.
func (p *Proposal) Promotes() bool {
	return (p.Kind != Skill && p.Kind != Guard) || p.WordedBy != ""
}

// Displaces reports whether the proposal takes the place of a change or an item.
func (p *Proposal) Displaces(id string) bool {
	if p.Kind == Revert {
		return false
	}
	return p.Replaces == id || slices.ContainsFunc(p.Edits, func(edit Edit) bool {
		return slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.ID == id && rule.To == "" })
	})
}

// editOf returns the edit that one of a dream's items makes. The lines that it replaces are in its own file.
func (p *Proposal) editOf(item Item) Edit {
	at := slices.IndexFunc(p.Edits, func(edit Edit) bool {
		return slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.ID == item.ID })
	})
	whole := p.Edits[max(at, 0)]
	return Edit{Path: whole.Path, Slots: slices.DeleteFunc(slices.Clone(whole.Slots), func(rule slot.Edit) bool {
		return rule.ID != item.ID && !slices.Contains(item.Replaces, rule.ID)
	})}
}

// Split gives each item of a committed dream a record, as if it were a rule that shares the dream's commit.
func (r *Record) Split() {
	if r.Applied == nil || len(r.Edits) == 0 {
		return
	}
	for _, item := range r.Items {
		r.Parts = append(r.Parts, &Record{Opened: r.Opened, Applied: r.Applied, PartOf: r.ID, Proposal: Proposal{
			ID: item.ID, Kind: r.Kind, Trigger: r.Trigger, Target: item.File(), Text: item.Text, Origin: item.Origin,
			Edits: []Edit{r.editOf(item)}, Evidence: item.Sources,
			Motivation: "A " + item.Category + ", kept by dream " + r.ID + ".", Risk: r.Risk, Effort: Low, Impact: r.Impact,
		}})
	}
}
