package cycle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/lesson"
	"hone/internal/pattern"
	"hone/internal/review"
)

// BlindSpot is trouble that no rule addresses.
type BlindSpot struct {
	Kind     string   `json:"kind"` // one of the constants below
	Subject  string   `json:"subject"`
	Count    int      `json:"count"`
	Patterns []string `json:"patterns"`
	Advice   string   `json:"advice"`

	latest string // the newest entry of its first pattern
}

// The kinds of blind spot.
const (
	FailingTool         = "failing_tool"
	UncoveredCorrection = "uncovered_correction"
	NeedsSystemicFix    = "systemic"
)

func blindSpots(d *review.Desk) ([]BlindSpot, error) {
	patterns, err := d.W.Patterns(1)
	spots, tools := []BlindSpot{}, map[string]*BlindSpot{}
	since := d.W.Now.AddDate(0, 0, -d.W.Config.WindowDays)
	for _, p := range patterns {
		recent := p.Where(func(r *entry.Record) bool {
			return r.LastOccurred().After(since) && r.Status != entry.Resolved && !r.Dismissed()
		})
		if len(recent.Entries) == 0 {
			continue
		}
		latest := recent.Latest()
		spot := BlindSpot{Subject: change.Summary(latest.Text), Count: recent.Count(), Patterns: []string{p.ID}}
		switch _, held := d.Consider(p, true); {
		case held.Hold == review.Systemic:
			spot.Kind, spot.Advice = NeedsSystemicFix, held.Reason
			spots = append(spots, spot)
		case held.Hold == review.Covered || held.Hold == review.Declined:
		case latest.Kind == entry.Correction:
			spot.Kind, spot.Advice = UncoveredCorrection, "no rule covers this correction: hone promote "+p.ID
			spots = append(spots, spot)
		case latest.Kind == entry.Error && len(lesson.Candidates(p.Plain())) == 0:
			addFailures(tools, recent)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if spot := tools[name]; spot.Count >= d.W.Config.Occurrences {
			spot.Advice = fmt.Sprintf(`it keeps failing with no known fix: hone edit %s --fix "..."`, spot.latest)
			spots = append(spots, *spot)
		}
	}
	slices.SortStableFunc(spots, func(a, b BlindSpot) int { return b.Count - a.Count })
	return spots, err
}

// addFailures counts by tool, since one that fails in a new way each time makes no pattern.
func addFailures(tools map[string]*BlindSpot, p pattern.Pattern) {
	latest := p.Latest()
	name := cmp.Or(pattern.Diagnose(&latest.Entry).Culprit.Program, latest.Tool, change.Summary(latest.Text))
	if tools[name] == nil {
		tools[name] = &BlindSpot{Kind: FailingTool, Subject: name, latest: latest.ID}
	}
	tools[name].Count += p.Count()
	tools[name].Patterns = append(tools[name].Patterns, p.ID)
}
