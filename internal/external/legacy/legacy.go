// Package legacy reads the JSON files and skills of the older self-improvement systems. Agents edit those files by
// hand and interrupted writes damage them, so any key may be missing or of another type, and whatever is whole in a
// damaged file is still read.
package legacy

import (
	"fmt"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/graph"
	"hone/internal/model/score"
)

// Reader holds what reading depends on.
type Reader struct {
	// Zone is that of times which name none. The older systems wrote local time.
	Zone   *time.Location
	Redact func(string) string
	// Samples keeps the test rows that self-improver ships with.
	Samples bool
}

// Remark is about one line of a file, or with Line 0 about all of it.
type Remark struct {
	Line   int
	Reason string
	// Failed means that it could not be read. Otherwise it was left out on purpose.
	Failed bool
}

// Contents is what one file holds. Every Key is the same wherever and whenever the file is read.
type Contents struct {
	Entries     []entry.Entry
	Changes     []Change
	Principles  []string
	Scores      []Score
	Nodes       []graph.Note
	Edges       []graph.Link
	Preferences []Preference
	Skills      []Skill

	Skipped, Warnings []Remark

	keys map[string]int
}

// Change is an edit to guidance that self-improvement-llm made, or was told of.
type Change struct {
	Key, ID, Target, Text, Hypothesis string
	Line                              int
	At                                time.Time
	// Entry is the old id of the entry that it came from.
	Entry string
	// Promotion means that Text is the rule itself. Otherwise it may only describe the edit.
	Promotion bool
	Verified  bool
	// Outcome is as written.
	Outcome    string
	RevertedAt time.Time
	Evidence   []string
}

// The outcomes of a change that did not last.
const (
	Reverted = "reverted"
	// GivenUp is only a label: the text was left in its file.
	GivenUp = "auto_reverted"
)

// Score is a rated conversation.
type Score struct {
	Key string
	score.Score
}

func (c *Contents) skip(line int, format string, args ...any) {
	c.Skipped = append(c.Skipped, Remark{Line: line, Reason: fmt.Sprintf(format, args...)})
}

func (c *Contents) fail(line int, format string, args ...any) {
	c.Skipped = append(c.Skipped, Remark{line, fmt.Sprintf(format, args...), true})
}

func (c *Contents) warn(line int, format string, args ...any) {
	c.Warnings = append(c.Warnings, Remark{Line: line, Reason: fmt.Sprintf(format, args...)})
}
