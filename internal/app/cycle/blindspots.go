package cycle

import (
	"cmp"
	"fmt"
	"slices"

	"hone/internal/loop/patterncache"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
)

// BlindSpot is trouble that no rule addresses.
type BlindSpot struct {
	Kind     string   `json:"kind"` // one of the constants below
	Subject  string   `json:"subject"`
	Count    int      `json:"count"`
	Patterns []string `json:"patterns"`
	Advice   string   `json:"advice"`
	// SaidBefore means that the last cycle reported the same.
	SaidBefore bool `json:"-"`
}

// The kinds of blind spot.
const (
	FailingTool         = "failing_tool"
	UncoveredCorrection = "uncovered_correction"
	NeedsSystemicFix    = "systemic"
)

// spotShare is one pattern's share of a blind spot.
type spotShare struct {
	Kind, Subject, Advice string
	Count                 int
}

func spotShareOf(e *patterncache.Examiner, p pattern.Pattern) *spotShare {
	since := e.Now.AddDate(0, 0, -e.Config.WindowDays)
	recent := p.Where(func(r *entry.Record) bool {
		return r.LastOccurred().After(since) && r.Status != entry.Resolved && !r.Dismissed()
	})
	if len(recent.Entries) == 0 {
		return nil
	}
	latest := recent.Latest()
	spot := &spotShare{Subject: change.Summary(latest.Text), Count: recent.Count()}
	switch held := e.Consider(p, true); {
	case held.Hold == review.Systemic:
		spot.Kind = NeedsSystemicFix
		spot.Advice = held.Reason
	case held.Hold == review.Covered, held.Hold == review.Declined, held.Hold == review.Retired:
		return nil
	case latest.Kind == entry.Correction && spot.Count == 1:
		return nil
	case latest.Kind == entry.Correction && held.Hold != "":
		spot.Kind = UncoveredCorrection
		spot.Advice = "no rule covers this correction: hone promote " + p.ID + ` --text "the rule"`
	case latest.Kind == entry.Correction:
		spot.Kind = UncoveredCorrection
		spot.Advice = "no rule covers this correction: hone promote " + p.ID
	case latest.Kind == entry.Error && len(lesson.Candidates(p.Plain())) == 0:
		spot.Kind = FailingTool
		spot.Subject = cmp.Or(pattern.Diagnose(&latest.Entry).Culprit.Program, latest.Tool, spot.Subject)
		spot.Advice = fmt.Sprintf(`it keeps failing with no known fix: hone edit %s --fix "..."`, latest.ID)
	default:
		return nil
	}
	return spot
}

func blindSpots(view *review.View) ([]BlindSpot, error) {
	found, err := ranked(view, blind)
	spots := []BlindSpot{}
	placeOfTool := map[string]int{}
	for _, o := range found {
		// Failures are counted by tool, since one that fails in a new way each time makes no pattern.
		if o.Spot.Kind == FailingTool {
			if at, listed := placeOfTool[o.Spot.Subject]; listed {
				spots[at].Count += o.Spot.Count
				spots[at].Patterns = append(spots[at].Patterns, o.Pattern)
				continue
			}
			placeOfTool[o.Spot.Subject] = len(spots)
		}
		spots = append(spots, BlindSpot{Kind: o.Spot.Kind, Subject: o.Spot.Subject, Count: o.Spot.Count, Patterns: []string{o.Pattern}, Advice: o.Spot.Advice})
	}
	spots = slices.DeleteFunc(spots, func(s BlindSpot) bool { return s.Kind == FailingTool && s.Count < view.W.Config.Occurrences })
	slices.SortStableFunc(spots, func(a, b BlindSpot) int { return b.Count - a.Count })
	return spots, err
}
