package cycle

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/memory/skills"
)

// Journal is what the cycle did in memory/ and for skills.
type Journal struct {
	Summaries journal.Summarised `json:"summaries"`
	Skills    skills.Suggested   `json:"skills"`
	// Snapshot is nil where snapshots are off.
	Snapshot *journal.Snapshotted `json:"snapshot"`

	// snapshotted is when memory/ last gained or lost a file, as of that snapshot.
	snapshotted time.Time
}

func summarise(tx *review.Tx, report *Report) (err error) {
	report.Journal.Summaries, err = journal.CatchUp(tx)
	return err
}

func suggestSkills(tx *review.Tx, report *Report) (err error) {
	report.Journal.Skills, err = skills.CatchUp(tx)
	return err
}

// snapshot runs before anything judges a hand edit, and again for what the cycle wrote in memory/.
func snapshot(tx *review.Tx, report *Report) error {
	done := &report.Journal
	changed := journal.FolderChanged(tx.W)
	// Having git look at years of logs again is most of what an idle cycle would cost here.
	nothingSinceFirst := done.Snapshot != nil && changed.Equal(done.snapshotted) && len(done.Summaries.Written) == 0
	if nothingSinceFirst || !journal.SnapshotsByItself(&tx.W.Config) {
		return nil
	}
	taken, err := journal.SnapshotUnasked(tx.W)
	if first := done.Snapshot; first != nil {
		taken.Commit = cmp.Or(taken.Commit, first.Commit)
		taken.Files = append(taken.Files, first.Files...)
		if !taken.DryRun { // A dry run finds the same losses twice.
			taken.Lost = append(taken.Lost, first.Lost...)
		}
		slices.Sort(taken.Files)
		taken.Files = slices.Compact(taken.Files)
	}
	done.Snapshot = &taken
	done.snapshotted = changed
	return err
}
