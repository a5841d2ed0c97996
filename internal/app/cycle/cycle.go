// Package cycle runs hone's maintenance: import, verify, revert, propose and age.
// Every step can be run again to no further effect, so it is safe under cron.
package cycle

import (
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/loop/claim"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

type step struct {
	name string
	// prepare, which may be nil, runs before the lock is taken.
	prepare func(*workspace.Workspace, *Report)
	// run, which may be nil too, runs under it.
	run func(*review.Tx, *Report) error
	// onBranch steps read or change guidance, so they wait while git is in the middle of something.
	onBranch bool
	// idle, which may be nil, reports whether prepare left nothing to run.
	idle func(*Report) bool
}

func steps() []step {
	return []step{
		{name: "drain", run: drain},
		{name: "drain", prepare: catchUp},
		{name: "import", run: importLearnings},
		// Hand edits are committed before anything judges them; else a second run would do more.
		{name: "snapshot", run: snapshot, onBranch: true},
		{name: "verify", run: verifying((*verify.Recorder).Run), onBranch: true},
		// A revert frees room and a pattern, so it comes before proposing; else a second run would do more.
		{name: "revert", run: revertDue, onBranch: true},
		// A model words a lesson better than hone does, so it has the first try.
		{name: "reflect", prepare: consultModel, run: proposeLessons, onBranch: true, idle: noAnswer},
		{name: "propose", run: propose, onBranch: true},
		{name: "age", run: age},
		{name: "skills", run: suggestSkills, onBranch: true},
		{name: "summarise", run: summarise},
		{name: "dream", prepare: consultDreamer, run: distil, onBranch: true},
		{name: "apply", run: autoApply, onBranch: true},
		{name: "snapshot", run: snapshot, onBranch: true},
		{name: "report", run: takeStock},
	}
}

// Run runs every step, or only those named. Each takes the lock for itself, so that capture never waits for a whole cycle.
func Run(w *workspace.Workspace, only ...string) (*Report, error) {
	report := newReport(w.Dir)
	report.DryRun = w.IsDryRun()
	if err := w.Read(); err != nil {
		return nil, err
	}
	report.Synced.Before = report.share(w)
	for _, next := range steps() {
		if len(only) == 0 || slices.Contains(only, next.name) {
			next.take(w, report)
		}
	}
	if report.Synced.Before != nil && report.Synced.Error == "" && !report.DryRun {
		report.Synced.After = report.share(w)
	}
	report.dropRepeats()
	if len(only) == 0 {
		report.markSaidBefore(w)
	}
	// What guidance covers already needs nobody's attention, so it goes last.
	slices.SortStableFunc(report.Skipped, func(a, b PassedOver) int { return a.rank() - b.rank() })
	return report, nil
}

func (s step) take(w *workspace.Workspace, report *Report) {
	if err := w.Editor.Settled(); err != nil && s.onBranch {
		report.holdStep(s.name, problem.Explain(err))
		return
	}
	if s.prepare != nil {
		s.prepare(w, report)
	}
	if s.run == nil || (s.idle != nil && s.idle(report)) {
		return
	}
	if err := review.Update(w, func(tx *review.Tx) error { return s.run(tx, report) }); err != nil {
		report.Failures = append(report.Failures, Failure{s.name, problem.Explain(err)})
	}
}

func importLearnings(tx *review.Tx, report *Report) (err error) {
	report.Imported, err = capture.Import{Source: tx.W.Dir, Depth: capture.ShallowSearch}.Run(tx.W)
	if err == nil && report.Imported.Unreadable > 0 {
		unread := report.Imported.FirstFailure()
		return problem.Failed("%s: %s", unread.Source, unread.Reason)
	}
	return err
}

func verifying(act func(*verify.Recorder) ([]verify.Action, error)) func(*review.Tx, *Report) error {
	return func(tx *review.Tx, report *Report) error {
		verifier, err := verify.NewRecorder(tx)
		if err != nil {
			return err
		}
		actions, err := act(verifier)
		report.Verified = append(report.Verified, actions...)
		return err
	}
}

// revertDue waits after a failed sync, since someone else may have decided otherwise meanwhile.
func revertDue(tx *review.Tx, report *Report) error {
	if report.Synced.Error != "" {
		report.holdStep("revert", "automatic reverts are held until a sync succeeds, since someone may have rejected them")
		return nil
	}
	return verifying((*verify.Recorder).RevertDue)(tx, report)
}

func takeStock(tx *review.Tx, report *Report) (err error) {
	report.Waiting = len(tx.Waiting()) - report.rehearsedCommits()
	if report.BlindSpots, err = blindSpots(tx.View); err != nil {
		return err
	}
	if report.ClaimsDue, err = claim.ListDue(tx.W); err != nil {
		return err
	}
	if report.Reflected.Unread, err = reflection.CountUnread(tx.W); err != nil {
		return err
	}
	local, err := tx.W.Local()
	if err != nil {
		return err
	}
	local.LastCycle[tx.W.Config.Ledger] = tx.W.Now
	return tx.W.SaveLocal(local)
}
