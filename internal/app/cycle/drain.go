package cycle

import (
	"errors"

	"hone/internal/app/hook"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Drained counts the steps that hooks had queued.
type Drained = capture.Intake

func drain(tx *review.Tx, report *Report) error {
	report.Drained.Skipped = []problem.Skip{}
	return hook.Drain(tx, &report.Drained)
}

// Flush is the part of a cycle that follows a turn: it records what hooks saw, proposes what that made ready,
// and brings the indexes up to date. It changes no guidance.
func Flush(w *workspace.Workspace) (*Report, error) {
	report := newReport(w.Dir)
	var view *review.View
	err := review.Update(w, func(tx *review.Tx) error {
		view = tx.View
		before, err := w.Index.LastEntryEvent()
		if err := errors.Join(err, drain(tx, report)); err != nil {
			return err
		}
		// Most turns add only runs, which make no pattern ready.
		if after, err := w.Index.LastEntryEvent(); err != nil || after == before || w.Editor.Settled() != nil {
			return err
		}
		return propose(tx, report)
	})
	if view == nil {
		return report, err
	}
	return report, errors.Join(err, hook.Prepare(view))
}
