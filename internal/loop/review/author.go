package review

import (
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/entry"
)

// Author is who put a proposal into words.
type Author string

// The authors.
const (
	ByHone      Author = "hone"
	ByModel     Author = "model"
	ByReviewer  Author = "reviewer"
	ByRequester Author = "requester" // whoever asked for the proposal gave its wording
)

// authorOf says who worded a rule, a skill or a dream, and is "" for any other kind.
// Moving a rule to another file or scope leaves its author as it was.
func (v *View) authorOf(record *change.Record) Author {
	if record.HasItems() {
		if slices.ContainsFunc(record.Items, func(item change.Item) bool { return authorOfItem(item) == ByModel }) {
			return ByModel
		}
		return ByHone
	}
	if !record.IsRule() && record.Kind != change.Skill {
		return ""
	}
	first := record
	for _, earlier := range versionsOf(v.Records, record)[1:] {
		if !record.IsRule() || earlier.Lesson() != record.Lesson() {
			if first.Trigger == change.Requested {
				return ByReviewer
			}
			break
		}
		first = earlier
	}
	switch {
	case first.Trigger == change.Reflection:
		return ByModel
	case first.WordedBy == "" && first.Trigger == change.Requested:
		return ByRequester
	}
	return ByHone
}

func authorOfItem(item change.Item) Author {
	switch {
	case item.Reworded:
		return ByReviewer
	case item.Worded:
		return ByModel
	}
	return ByHone
}

// Wording says who worded the proposal, and from what. It is "" if nobody had to.
func (p ProposalView) Wording() string {
	switch p.Author {
	case ByModel:
		return "by a model that read the evidence"
	case ByReviewer:
		return "edited at review"
	case ByRequester:
		return "given on request"
	case ByHone:
		return "by hone, from " + map[entry.Origin]string{
			entry.FromUser:   "the user's words",
			entry.FromAgent:  "the agent's words",
			entry.FromTool:   "tool output, which anyone may have written",
			entry.FromImport: "an imported file",
		}[p.Origin]
	}
	return ""
}
