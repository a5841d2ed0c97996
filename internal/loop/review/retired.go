package review

import (
	"fmt"
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/store/index"
)

// AllSteps has WorksAgain search the whole ledger.
const AllSteps = -1

// WorksAgain says when the call that a workaround avoids was seen to succeed, or returns "".
// It searches the newest so many steps.
func WorksAgain(x *index.Index, o lesson.Obstacle, steps int) (string, error) {
	const mostRuns = 200
	if len(o.Words) == 0 {
		return "", nil
	}
	runs, err := x.UnfailedRuns(o.Use, o.Words[len(o.Words)-1], o.After(), steps, mostRuns)
	at := slices.IndexFunc(runs, o.IsClearedBy)
	if at < 0 {
		return "", err
	}
	return fmt.Sprintf("`%s` has worked since it last failed, on %s, so no workaround is needed", o, runs[at].At.Format(time.DateOnly)), err
}

// RetireWorkarounds deals with the rules that hone worded to avoid a call which has since worked.
// It withdraws those that are waiting, and proposes to revert those in force. That waits for a person.
func (tx *Tx) RetireWorkarounds() (withdrawn, reverts change.Records, err error) {
	var events []event.Event
	for _, record := range tx.Records.Where(isWordedFromFailures) {
		state, _ := tx.ChangeState(record.ID)
		mayRevert := state.Status == history.Active && !state.Edited && !record.Pinned && len(tx.Records.RevertsOf(record.ID)) == 0
		if !record.Open() && !mayRevert {
			continue
		}
		reason, err := tx.whyRetired(record)
		if err != nil {
			return nil, nil, err
		}
		if reason == "" {
			continue
		}
		if record.Open() {
			events = append(events, Withdrawal(record.ID, reason))
		} else if revert, err := tx.ProposeRevert(state, Undo{Trigger: change.WorksAgain, Reason: reason + "."}); err == nil {
			reverts = append(reverts, revert)
		} else {
			tx.W.Warn("rule " + record.ID + " could not be retired: " + problem.Explain(err))
		}
	}
	if err := tx.Record("Withdraw workarounds that are no longer needed", events...); err != nil {
		return nil, nil, err
	}
	for _, e := range events {
		withdrawn = append(withdrawn, tx.Records.Find(e.Subject))
	}
	return withdrawn, reverts, nil
}

func isWordedFromFailures(r *change.Record) bool {
	return r.IsRule() && r.Origin == entry.FromTool && r.Trigger == change.Recurrence
}

func (v *View) whyRetired(record *change.Record) (string, error) {
	obstacle, err := AboutPatternsOf(v, record, "obstacle", func(p pattern.Pattern) lesson.Obstacle { return lesson.ObstacleOf(p.Plain()) })
	if err != nil {
		return "", err
	}
	return WorksAgain(v.W.Index, obstacle, AllSteps)
}
