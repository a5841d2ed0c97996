package verify

import (
	"cmp"
	"fmt"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/history"
)

// proposeRevert opens a revert unless it is open already, and reports it with a note.
func (v *Recorder) proposeRevert(r Report, undo review.Undo, note string) ([]Action, error) {
	s := r.state
	if why := v.waitsBecause(r); why != "" {
		note = strings.TrimSpace(note + " It waits for a person: " + why + ".")
		undo.GraceDays = nil
		undo.Force = true
		undo.Reason += " It waits for a person: " + why + "."
	}
	waiting := v.openRevert(s)
	record, err := v.tx.ProposeRevert(s, undo)
	switch {
	case err != nil && problem.ClassOf(err) == problem.Refusal:
		if waiting != nil {
			return nil, nil // What is in the way is reported when that one falls due.
		}
		return []Action{{Change: s.ID, What: Held, Detail: "Its revert waits for a person: " + problem.Explain(err)}}, nil
	case err != nil || (waiting != nil && waiting.ID == record.ID):
		return nil, err
	}
	return []Action{{Change: s.ID, What: Proposed, Detail: strings.TrimSpace("Opened " + v.view.Name(record) + ". " + note)}}, nil
}

// RevertDue applies each revert whose time has come and that nobody rejected.
// Trouble with one does not hold up the others.
func (v *Recorder) RevertDue() (actions []Action, err error) {
	for _, revert := range v.view.Records.Where(func(r *change.Record) bool { return r.Kind == change.Revert && r.Open() }) {
		s, _ := v.view.ChangeState(revert.Reverts)
		if s.Status != history.Active || s.Pinned {
			continue
		}
		due, failure := v.isDue(s, revert)
		switch {
		case due:
			var action Action
			if action, failure = v.apply(s, revert); failure == nil {
				actions = append(actions, action)
			}
		case revert.GraceDays != nil:
			actions = append(actions, Action{
				Change: s.ID,
				What:   Held,
				Detail: "Revert " + v.view.Name(revert) + " " + v.whenApplied(revert) + ".",
			})
		}
		err = cmp.Or(err, failure)
	}
	return actions, err
}

func (v *Verifier) isDue(s history.ChangeState, revert *change.Record) (bool, error) {
	if revert.Trigger == change.NoEvidence {
		return v.noEvidenceRevertDue(s, revert)
	}
	due := revert.Due()
	return !due.IsZero() && !due.After(v.view.W.Now), nil
}

func (v *Recorder) apply(s history.ChangeState, revert *change.Record) (Action, error) {
	held := Action{Change: s.ID, What: Held, Detail: "Revert " + v.view.Name(revert) + " is due, but waits for a person: "}
	if why := review.NeedsPerson(s); why != "" {
		held.Detail += why + "."
		return held, nil
	}
	outcome, err := v.tx.Approve(revert.ID, change.ByPolicy)
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		held.Detail += problem.Explain(err)
		return held, nil
	}
	why := "It was found " + string(s.Finding().Verdict)
	if revert.Trigger == change.NoEvidence {
		why = "Nothing showed that it helps"
	}
	detail := fmt.Sprintf("%s, so commit %s undoes commit %s.", why, outcome.RevertCommit.Short(), s.Commit.Short())
	if outcome.DryRun {
		detail = fmt.Sprintf("%s, so commit %s would be undone.", why, s.Commit.Short())
	}
	return Action{Change: s.ID, What: Reverted, Detail: detail, Diff: outcome.Diff}, err
}
