package cycle

import (
	"slices"

	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/transfer/gitsync"
)

// Synced is the syncs that a cycle makes in a shared workspace. Each is nil if it did not run.
type Synced struct {
	Before *gitsync.Report `json:"before"`
	After  *gitsync.Report `json:"after"`
	// Error says why a sync failed.
	Error string `json:"error,omitempty"`
}

// share syncs with the usual remote, if there is one. It holds no lock while it waits for the network.
func (r *Report) share(w *workspace.Workspace) *gitsync.Report {
	_, shared, err := gitsync.Usual(w)
	var report *gitsync.Report
	if shared {
		report, err = gitsync.Sync(w, gitsync.Request{Scheduled: true})
	}
	if err == nil {
		return report
	}
	// Being offline passes by itself; a conflict needs a person.
	r.Synced.Error = problem.Explain(err)
	if problem.ClassOf(err) == problem.Refusal {
		r.Failures = append(r.Failures, Failure{"sync", r.Synced.Error})
	} else {
		w.Warn("the sync failed: " + r.Synced.Error)
	}
	return report
}

// dropRepeats has the report say once what the first sync, the cycle's own snapshot and the second sync all met.
func (r *Report) dropRepeats() {
	before := r.Synced.Before
	after := r.Synced.After
	if before != nil && after != nil {
		after.Skipped = without(after.Skipped, before.Skipped)
		after.Notes = without(after.Notes, before.Notes)
		after.Snapshot.Held = without(after.Snapshot.Held, before.Snapshot.Held)
	}
	for _, synced := range []*gitsync.Report{before, after} {
		if synced != nil && r.Journal.Snapshot != nil {
			synced.Snapshot.Held = without(synced.Snapshot.Held, r.Journal.Snapshot.Held)
		}
	}
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return slices.Contains(others, item) })
}
