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
	if report.Drained.Skipped == nil {
		report.Drained.Skipped = []problem.Skip{}
	}
	return hook.Drain(tx, &report.Drained)
}

// catchUp reads the transcripts of recent conversations for what their hooks missed. It takes the lock only to commit.
func catchUp(w *workspace.Workspace, report *Report) {
	var err error
	if report.CaughtUp, err = hook.CatchUp(w, hook.AllFollowed(w)); err != nil {
		report.Failures = append(report.Failures, Failure{"drain", problem.Explain(err)})
	}
}

// catchUpFinished does the same for the sessions that are over.
func catchUpFinished(w *workspace.Workspace, report *Report) (err error) {
	finished := hook.Finished(w)
	if len(finished) == 0 {
		return nil
	}
	if err := review.Update(w, func(tx *review.Tx) error { return drain(tx, report) }); err != nil {
		return err
	}
	report.CaughtUp, err = hook.CatchUp(w, finished)
	return err
}

// Flush is the part of a cycle that follows a turn: it records what hooks saw, and what they missed in a session
// that is over, proposes what that made ready, and brings the indexes up to date. It changes no guidance.
func Flush(w *workspace.Workspace) (*Report, error) {
	report := newReport(w.Dir)
	catchUpErr := catchUpFinished(w, report)
	hasNewSteps := report.Drained.Added+report.CaughtUp > 0
	var view *review.View
	err := review.Update(w, func(tx *review.Tx) error {
		view = tx.View
		before, err := w.Index.LastEntryEvent()
		if err := errors.Join(err, drain(tx, report)); err != nil {
			return err
		}
		// Most turns add only runs, which make no pattern ready.
		if after, err := w.Index.LastEntryEvent(); err != nil || (after == before && !hasNewSteps) || w.Editor.Settled() != nil {
			return err
		}
		return propose(tx, report)
	})
	if view == nil {
		return report, err
	}
	return report, errors.Join(catchUpErr, err, hook.Prepare(view))
}
