package verify

import (
	"fmt"
	"slices"

	"hone/internal/loop/guards"
	"hone/internal/model/change"
	"hone/internal/model/guard"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

// checkFor returns a request for the guard that a rule's words call for, and false unless they leave no doubt.
func (v *Verifier) checkFor(s history.ChangeState) (request guards.Request, certain bool) {
	rule, err := guards.RuleOf(v.view, s.ID)
	if err != nil {
		return request, false // An edit made by hand is no rule.
	}
	check, certain := rule.Derive()
	return guards.Request{Rule: rule, Check: check}, certain
}

// forbids reports whether a command line breaks a check, whatever else was going on.
func forbids(check guard.Check, line string) bool {
	return check.Stops(guard.Parse(guard.Call{Command: line}))
}

// proposeGuard opens a guard for an ignored rule, as the other answer to its revert. A rule gets only one such proposal.
func (v *Recorder) proposeGuard(r Report) ([]Action, error) {
	revertWaits := v.openRevert(r.state) != nil && !v.revertsAtOnce(r)
	if r.Cause != Ignored || r.remedy || !revertWaits || v.openGuard(r.state) != nil {
		return nil, nil
	}
	request, certain := v.checkFor(r.state)
	if !certain {
		return nil, nil
	}
	request.Trigger = change.Verification
	request.Reason = "The rule " + r.ID + " was ignored, and its failure went on."
	record, err := guards.Propose(v.tx, request)
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		return nil, nil // It has a guard, or one was turned down.
	} else if err != nil {
		return nil, err
	}
	detail := fmt.Sprintf("Opened %s, which enforces the rule. Approve it to keep the rule and measure it afresh.", v.view.Name(record))
	return []Action{{Change: r.ID, What: GuardProposed, Detail: detail}}, nil
}

func (v *Verifier) openGuard(s history.ChangeState) *change.Record {
	if open := v.view.Records.GuardsOf(s.ID).Where((*change.Record).Open); len(open) > 0 {
		return open[len(open)-1]
	}
	return nil
}

// offerGuard adds to the next step of a failed rule how it could be enforced.
func (v *Verifier) offerGuard(r *Report) {
	if !failed(r.Verdict) {
		return
	}
	_, isGuarded := guards.InForce(v.view, r.ID)
	if open := v.openGuard(r.state); open != nil {
		r.GuardProposal = open.ID
		r.Next += " To keep the rule and enforce it, approve the guard " + v.view.Name(open) + "."
	} else if r.Cause == Ignored && r.state.IsRule() && !isGuarded && !r.remedy {
		r.Next += " If a tool call shows the breach, `hone guard " + r.ID + "` can enforce the rule instead."
	}
}

// attemptsOn returns the calls that guards stopped for a rule.
func (v *Verifier) attemptsOn(ruleID string) []change.Attempt {
	return slices.DeleteFunc(slices.Clone(v.attempts), func(a change.Attempt) bool { return a.Rule != ruleID || a.At.After(v.view.W.Now) })
}

// noteAttempts says how often the agent tried to break the rule in the later window.
func (v *Verifier) noteAttempts(r *Report) {
	for _, attempt := range v.attemptsOn(r.ID) {
		if !attempt.At.Before(r.Since) && !attempt.At.After(r.Until) {
			r.Stopped++
		}
	}
	if r.Stopped > 0 {
		r.Explanation = "Its guard stopped " + strutil.Plural(r.Stopped, "attempt") + " to break it. " + r.Explanation
	}
}
