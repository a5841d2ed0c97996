package review

import (
	"slices"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/store/workspace"
)

// PatternView is a pattern as front ends show it.
type PatternView struct {
	ID       string         `json:"id"`
	Kind     entry.Kind     `json:"kind"`
	Text     string         `json:"text"`
	Count    int            `json:"count"`
	Sessions int            `json:"sessions"`
	Ready    bool           `json:"ready"`
	Entries  []string       `json:"entries"`
	Projects []string       `json:"projects"`
	Priority entry.Priority `json:"priority"`
	Score    int            `json:"score"`
	Key      string         `json:"key,omitempty"`
	Label    string         `json:"label,omitempty"`
	LastSeen time.Time      `json:"last_seen"`
	// Lesson is the wording that a proposal would have; without one, NeedsLesson is set.
	Lesson      string `json:"lesson"`
	NeedsLesson bool   `json:"needs_lesson"`
	// SkipReason is why the next cycle would not propose it.
	SkipReason
}

// ViewPattern shows a pattern.
func (v *View) ViewPattern(p pattern.Pattern) PatternView {
	latest := p.Latest()
	view := PatternView{
		ID: p.ID, Kind: latest.Kind, Text: latest.Text, Count: p.Count(), Sessions: p.SessionCount(), Ready: p.Ready(v.W.Threshold()),
		Entries: p.IDs(), Projects: []string{}, Priority: p.Priority(), Score: p.Score(v.W.Now),
		Key: p.Entries[0].PatternKey, Label: latest.Label, LastSeen: latest.LastOccurred(),
	}
	for _, project := range p.Projects() {
		if project != "" {
			view.Projects = append(view.Projects, project)
		}
	}
	if candidates := lesson.Candidates(p.Plain()); len(candidates) > 0 {
		view.Lesson = candidates[0].Text
	}
	view.NeedsLesson = view.Lesson == "" && latest.Kind != entry.Feature
	_, view.SkipReason = v.Consider(p, false)
	return view
}

// Evidence returns the cited entries that are not forgotten, newest first.
func Evidence(w *workspace.Workspace, ids []string) ([]*entry.Record, error) {
	records, err := w.Index.EntriesCalled(append([]string{}, ids...))
	slices.Reverse(records)
	return slices.DeleteFunc(records, func(record *entry.Record) bool { return record.Forgotten }), err
}
