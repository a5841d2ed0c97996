package cycle

import (
	"hone/internal/review"
	"hone/internal/workspace"
)

// Propose opens the proposals that a cycle would, and does none of its other work.
func Propose(w *workspace.Workspace) ([]review.ProposalView, error) {
	report := newReport(w.Dir)
	err := w.Editor.Settled()
	if err == nil {
		err = review.Work(w, func(d *review.Desk) error { return propose(d, report) })
	}
	return report.Proposed, err
}
