package search

import (
	"slices"

	"hone/internal/model/entry"
)

// Kind is what a result is: one of the kinds below, or the kind of an entry.
type Kind string

// The kinds beside those of entries. As a filter, Entry stands for all of those.
const (
	Entry      Kind = "entry"
	Rule       Kind = "rule"
	Preference Kind = "preference"
	Skill      Kind = "skill"
	Guidance   Kind = "guidance"
	Memory     Kind = "memory"
	Note       Kind = "note" // any other Markdown file at the top of the workspace
)

// Kinds lists what a search can be narrowed to.
func Kinds() []Kind {
	kinds := []Kind{Entry, Rule, Preference, Skill, Guidance, Memory, Note}
	for _, kind := range entry.Kinds {
		kinds = append(kinds, Kind(kind))
	}
	return kinds
}

// The marks in a document's outline. Each of Kinds has one too, from firstKindMark on.
const (
	withdrawnMark uint32 = 1 << iota
	scopedMark           // it belongs to some project
	ruleMark
	firstKindMark
)

func kindMarks(kinds ...Kind) (marks uint32) {
	for place, kind := range Kinds() {
		if slices.Contains(kinds, kind) {
			marks |= firstKindMark << place
		}
	}
	return marks
}

func (d document) marks() uint32 {
	marks := kindMarks(d.Kind, d.Within)
	if d.Withdrawn != "" {
		marks |= withdrawnMark
	}
	if d.Project != "" {
		marks |= scopedMark
	}
	if d.Kind == Rule {
		marks |= ruleMark
	}
	return marks
}
