package review

import (
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// Tx is a View that may also decide and commit. Only Update makes one, so whoever has a Tx holds the workspace's lock.
type Tx struct{ *View }

// Update runs a decision as the only writer, and leaves each open proposal's branch on top of HEAD.
func Update(w *workspace.Workspace, work func(*Tx) error) error {
	return w.Write(func() error {
		if guidance.Unfinished(w.Repo) {
			return problem.Failed("an interrupted change could not be finished").Next("mend what the warning above names, and try again")
		}
		tx := &Tx{&View{W: w}}
		if err := tx.load(); err != nil {
			return err
		}
		// Halfway through a rebase, or on an old commit, every rule would seem to have gone.
		if w.Editor.Settled() != nil {
			return work(tx)
		}
		defer tx.announce(tx.Records)
		noticed, err := tx.notice()
		if err == nil {
			err = tx.Record("Note what was done with git", noticed...)
		}
		if err != nil {
			return err
		}
		err = work(tx)
		if err == nil {
			err = tx.Record("Withdraw guards that have lost their rule", tx.withdrawGuardsWithoutRule()...)
		}
		if !w.IsDryRun() {
			if failed := tx.syncBranches(); failed != nil {
				w.Warn("a proposal's branch is not up to date: " + problem.Explain(failed))
			}
			if failed := tx.syncMirror(); failed != nil {
				w.Warn(problem.Explain(failed))
			}
		}
		return err
	})
}

// Record commits decisions to the ledger, and reloads the view.
func (tx *Tx) Record(subject string, events ...event.Event) error {
	if len(events) == 0 {
		return nil
	}
	if _, err := tx.W.Append(subject, events...); err != nil {
		return err
	}
	return tx.load()
}
