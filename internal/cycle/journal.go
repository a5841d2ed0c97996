package cycle

import (
	"cmp"
	"slices"

	"hone/internal/journal"
	"hone/internal/review"
	"hone/internal/skills"
)

// Journal is what the cycle did in memory/ and for skills.
type Journal struct {
	Summaries journal.Summarised `json:"summaries"`
	Skills    skills.Suggested   `json:"skills"`
	// Snapshot is nil where snapshots are off.
	Snapshot *journal.Snapshotted `json:"snapshot"`
}

func summarise(d *review.Desk, report *Report) (err error) {
	report.Journal.Summaries, err = journal.CatchUp(d)
	return err
}

func suggestSkills(d *review.Desk, report *Report) (err error) {
	report.Journal.Skills, err = skills.CatchUp(d)
	return err
}

// snapshot runs before anything judges a hand edit, and again for what the cycle wrote in memory/.
func snapshot(d *review.Desk, report *Report) error {
	if !journal.SnapshotsByItself(&d.W.Config) {
		return nil
	}
	taken, err := journal.Snapshot(d.W)
	if first := report.Journal.Snapshot; first != nil {
		taken.Commit, taken.Files = cmp.Or(taken.Commit, first.Commit), append(taken.Files, first.Files...)
		slices.Sort(taken.Files)
		taken.Files = slices.Compact(taken.Files)
	}
	report.Journal.Snapshot = &taken
	return err
}
