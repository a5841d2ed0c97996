package usercmd

import (
	"slices"
	"strconv"
	"time"

	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// ReserveModelCall counts a call that nobody asked for, or refuses it at the daily limit.
// A call is counted before it starts, so one that fails or is killed counts too.
func ReserveModelCall(w *workspace.Workspace) error {
	// A nightly job may start a little earlier than it did the night before.
	const day = 23 * time.Hour
	all, err := values(w)
	if err != nil {
		return err
	}
	limit, _ := strconv.Atoi(all[modelCalls]) // Set has checked it.
	return updateCalls(w, func(calls *workspace.ModelCalls) error {
		calls.Unattended = slices.DeleteFunc(calls.Unattended, func(at time.Time) bool { return w.Now.Sub(at).Abs() >= day })
		if len(calls.Unattended) >= limit {
			return problem.Refused("the model was not asked: %s allows %s a day", modelCalls, strutil.Plural(limit, "call")).
				Next("`hone reflect` and `hone dream` ask it now")
		}
		calls.Unattended = append(calls.Unattended, w.Now)
		return nil
	})
}

func noteOutcome(w *workspace.Workspace, failure error) error {
	return updateCalls(w, func(calls *workspace.ModelCalls) error {
		calls.Last = w.Now
		calls.Failure = ""
		calls.Remedy = ""
		if failure != nil {
			calls.Failure = failure.Error()
			calls.Remedy = problem.HintOf(failure)
		}
		return nil
	})
}

func updateCalls(w *workspace.Workspace, update func(*workspace.ModelCalls) error) error {
	return w.Lock(func() error {
		local, err := w.Local()
		if err != nil {
			return err
		}
		calls := local.ModelCalls[w.Config.Ledger]
		if err := update(&calls); err != nil {
			return err
		}
		local.ModelCalls[w.Config.Ledger] = calls
		return w.SaveLocal(local)
	})
}
