package cycle

import (
	"hone/internal/journal"
	"hone/internal/review"
)

// Journal is what the cycle did in memory/.
type Journal struct {
	Summaries journal.Summarised `json:"summaries"`
	// Snapshot is nil where snapshots are off.
	Snapshot *journal.Snapshotted `json:"snapshot"`
}

func summarise(d *review.Desk, report *Report) (err error) {
	report.Journal.Summaries, err = journal.CatchUp(d)
	return err
}

func suggestSkills(*review.Desk, *Report) error { return nil }

func snapshot(d *review.Desk, report *Report) error {
	if !journal.SnapshotsByItself(&d.W.Config) {
		return nil
	}
	taken, err := journal.Snapshot(d.W)
	report.Journal.Snapshot = &taken
	return err
}
