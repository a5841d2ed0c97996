package verify

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/change"
	"hone/internal/event"
	"hone/internal/history"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/verdict"
)

// Action is something that verification did, or held back, about one change.
type Action struct {
	Change string `json:"change"`
	// What is one of the constants below.
	What   string `json:"action"`
	Detail string `json:"detail"`
	// Diff is that of a revert that was applied.
	Diff string `json:"diff,omitempty"`
}

// What an action did.
const (
	Judged     = "judged"
	Regression = "possible_regression"
	Reminded   = "reminder"
	Proposed   = "revert_proposed"
	Withdrawn  = "revert_withdrawn"
	Reverted   = "reverted"
	Held       = "held"
)

// Outcomes lists the verdicts that someone may record.
var Outcomes = []verdict.Verdict{verdict.Effective, verdict.Ineffective, verdict.Worse, verdict.Inconclusive}

// Judge records a person's or an agent's verdict, and does what follows from it. Call it inside review.Work.
func (v *Verifier) Judge(id string, outcome verdict.Verdict, evidence string) (report Report, actions []Action, err error) {
	if outcome == "" || strings.TrimSpace(evidence) == "" {
		return report, nil, problem.Usage("a judgement needs both --outcome and --evidence").Next("say what you saw, and when")
	}
	s, err := v.d.FindChange(id)
	if err != nil {
		return report, nil, err
	}
	if s.Status != history.Active {
		return report, nil, problem.Refused("%s is %s, so there is nothing to judge", s.ID, s.Status).Next("see `hone changes`")
	}
	if err := v.d.W.Clean(&evidence); err != nil {
		return report, nil, err
	}
	finding := change.Finding{Verdict: outcome, Commit: string(s.Commit), Evidence: evidence}
	if err := v.d.Record("Judge "+s.ID, v.d.Decision(event.ChangeJudged, s.ID, finding)); err != nil {
		return report, nil, err
	}
	s, _ = v.d.Standing(s.ID)
	if report, err = v.Report(s); err != nil || v.d.W.Editor.Settled() != nil {
		return report, nil, err
	}
	actions, err = v.follow(report)
	return report, actions, err
}

// Run records the verdicts that are new, and opens the reverts that follow from them. Call it inside review.Work.
func (v *Verifier) Run() (actions []Action, err error) {
	var reports []Report
	var findings []event.Event
	for _, s := range v.d.Active() {
		if s.Applied.Via == change.ByGit {
			continue // Someone's own commit, known only because they thought of reverting it.
		}
		r, err := v.Report(s)
		if err != nil {
			return actions, err
		}
		if reports = append(reports, r); r.isNews {
			finding := change.Finding{Verdict: r.Verdict, Commit: string(r.Commit), Before: r.Before, After: r.After, Confidence: r.Confidence}
			findings = append(findings, review.Observation(event.ChangeJudged, r.ID, finding))
			actions = append(actions, Action{Change: r.ID, What: Judged, Detail: string(r.Verdict) + ". " + r.Explanation})
		}
		if r.Regression {
			actions = append(actions, Action{Change: r.ID, What: Regression, Detail: "the same command has failed in other ways more often since this commit"})
		}
	}
	if err := v.d.Record("Record verdicts", findings...); err != nil {
		return nil, err
	}
	for _, r := range reports {
		followed, err := v.follow(r)
		if actions = append(actions, followed...); err != nil {
			return actions, err
		}
	}
	return actions, nil
}

func (v *Verifier) follow(r Report) ([]Action, error) {
	s := r.standing
	reverts := v.d.Book.RevertsOf(s.ID)
	// Rejecting a revert keeps the rule for good.
	kept := s.Pinned || slices.ContainsFunc(reverts, func(revert *change.Record) bool { return revert.Rejected != nil })
	switch {
	case kept:
		return nil, nil
	case failed(r.Verdict):
		grace := v.d.W.Config.GraceDays
		if r.Verdict == verdict.Worse {
			grace = 0
		}
		return v.proposeRevert(s, review.Undo{Trigger: change.Verification, Reason: fmt.Sprintf("Found %s. %s", r.Verdict, r.Explanation), GraceDays: &grace})
	case r.silent:
		return v.climb(s)
	}
	var actions []Action
	var events []event.Event
	for _, revert := range reverts.Where((*change.Record).Open) {
		if revert.Trigger == change.NoEvidence || (revert.Trigger == change.Verification && r.Verdict == verdict.Effective) {
			events = append(events, review.Withdrawal(revert.ID, "new evidence came in"))
			actions = append(actions, Action{Change: s.ID, What: Withdrawn, Detail: "new evidence came in, so " + v.d.Name(revert) + " is withdrawn"})
		}
	}
	return actions, v.d.Record("Withdraw reverts", events...)
}

// needsPerson says why hone must not revert a change by itself, or "".
func needsPerson(s history.Standing) string {
	switch {
	case s.Edited:
		return "the rule was edited by hand since its commit"
	case slices.ContainsFunc(s.Edits, func(e change.Edit) bool { return e.Creates }):
		return "reverting it would delete a whole file"
	}
	return ""
}

func (v *Verifier) proposeRevert(s history.Standing, undo review.Undo) ([]Action, error) {
	waiting := v.d.Book.RevertsOf(s.ID).Where((*change.Record).Open)
	if why := needsPerson(s); why != "" {
		undo.GraceDays, undo.Force, undo.Reason = nil, true, undo.Reason+" It waits for a person: "+why+"."
	}
	record, err := v.d.ProposeRevert(s, undo)
	switch {
	case err != nil && problem.ClassOf(err) == problem.Refusal:
		return []Action{{Change: s.ID, What: Held, Detail: "its revert waits for a person: " + problem.Explain(err)}}, nil
	case err != nil || waiting.Find(record.ID) != nil:
		return nil, err
	}
	return []Action{{Change: s.ID, What: Proposed, Detail: "opened " + v.d.Name(record) + ". " + undo.Reason}}, nil
}

// RevertDue applies each revert whose time has come and that nobody rejected. Call it inside review.Work.
func (v *Verifier) RevertDue() (actions []Action, err error) {
	for _, revert := range v.d.Book.Where(func(r *change.Record) bool { return r.Kind == change.Revert && r.Open() }) {
		s, _ := v.d.Standing(revert.Reverts)
		due := revert.Due()
		switch {
		case s.Status != history.Active:
			continue
		case due.IsZero() && revert.GraceDays != nil:
			actions = append(actions, Action{Change: s.ID, What: Held,
				Detail: fmt.Sprintf("%s applies %s after `hone proposals` first shows it", v.d.Name(revert), review.Plural(*revert.GraceDays, "day"))})
			continue
		case (due.IsZero() || due.After(v.d.W.Now)) && !v.ladderApplies(s, revert):
			continue
		}
		action, err := v.apply(s, revert)
		if err != nil {
			return actions, err
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func (v *Verifier) apply(s history.Standing, revert *change.Record) (Action, error) {
	held := Action{Change: s.ID, What: Held, Detail: v.d.Name(revert) + " is due, but waits for a person: "}
	if why := needsPerson(s); why != "" {
		held.Detail += why
		return held, nil
	}
	outcome, err := v.d.Approve(revert.ID, change.ByPolicy)
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		held.Detail += problem.Explain(err)
		return held, nil
	}
	detail := "commit " + s.Commit.Short()
	if outcome.RevertCommit != "" {
		detail += " by " + outcome.RevertCommit.Short()
	}
	return Action{Change: s.ID, What: Reverted, Detail: detail + ". " + revert.Motivation, Diff: outcome.Diff}, err
}
