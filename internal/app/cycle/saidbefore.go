package cycle

import (
	"hone/internal/loop/review"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// markSaidBefore marks what the last cycle reported too, so that a nightly report can hold only news.
// If the record of that is lost, the report is whole once more.
func (r *Report) markSaidBefore(w *workspace.Workspace) {
	key := index.NewKey("cycle.said")
	before, _ := index.Load[[]string](w.Index, key)
	wasSaid := map[string]bool{}
	for _, line := range before {
		wasSaid[line] = true
	}
	var said []string
	note := func(line string) bool {
		said = append(said, line)
		return wasSaid[line]
	}
	for i, passed := range r.Skipped {
		// A step or a rule that is blocked needs the user until it is mended.
		r.Skipped[i].SaidBefore = passed.Hold != review.Blocked && note(passed.Source+" "+passed.Reason)
	}
	for i, spot := range r.BlindSpots {
		r.BlindSpots[i].SaidBefore = note(spot.Subject + " " + spot.Advice)
	}
	index.Store(w.Index, key, said)
}
