package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
)

// ruleNotApproved is why a guard is withdrawn when its rule is rejected.
const ruleNotApproved = "its rule was not approved"

// ReplayView is a guard's replay as front ends show it.
type ReplayView struct {
	Calls     int             `json:"calls"`
	Stopped   int             `json:"stopped"`
	Succeeded int             `json:"succeeded"`
	Sessions  int             `json:"sessions"`
	Examples  []ReplayExample `json:"examples"`
}

// ReplayExample is a past call that a guard would have stopped.
type ReplayExample struct {
	At        time.Time `json:"at"`
	Session   string    `json:"session"`
	Call      string    `json:"call"`
	Succeeded bool      `json:"succeeded"`
}

// String is the note about it.
func (e ReplayExample) String() string {
	outcome := "failed"
	if e.Succeeded {
		outcome = "worked"
	}
	return fmt.Sprintf("would have stopped (%s, %s): %s", e.At.Format(time.DateOnly), outcome, e.Call)
}

// describeGuard adds to a guard's view the calls that it would have stopped, and what approving it depends on and does.
func (v *View) describeGuard(r *change.Record, view *ProposalView) {
	if r.Replay == nil {
		return
	}
	view.Guards = r.Guards
	view.Replay = &ReplayView{r.Replay.Calls, r.Replay.Stopped, r.Replay.Succeeded, r.Replay.Sessions, v.replayExamples(r.Replay.Examples)}
	for _, example := range view.Replay.Examples {
		view.Notes = append(view.Notes, example.String())
	}
	if !r.Open() {
		return
	}
	if rule := v.Records.Find(r.Guards); rule != nil && rule.Open() {
		view.Notes = append(view.Notes, "its rule is proposal "+v.Name(rule)+": approve that first; rejecting that withdraws this too")
	}
	for _, revert := range v.revertsAnsweredBy(r) {
		view.Notes = append(view.Notes, "approving it withdraws the revert "+v.Name(revert)+", and measures the rule afresh")
	}
}

func (v *View) replayExamples(runs []change.RunRef) []ReplayExample {
	const longest = 120
	examples := []ReplayExample{}
	offsets := map[string]int{}
	for _, run := range runs {
		offsets[run.Event] = run.Offset
	}
	events, _ := v.W.Index.EventsWithIDs(slices.Sorted(maps.Keys(offsets))) // The counts stand without examples.
	for _, e := range events {
		if run, err := event.Payload[session.Activity](e); err == nil {
			call := cmp.Or(run.Command, strings.TrimSpace(run.Tool+" "+run.Input))
			offset := min(max(offsets[e.ID], 0), len(call)) // A purge may have shortened the call.
			examples = append(examples, ReplayExample{run.At, run.Session, sanitize.Excerpt(call, offset, longest), run.Exit == 0})
		}
	}
	slices.SortFunc(examples, func(a, b ReplayExample) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Call, b.Call)) })
	return examples
}

// mustHaveItsRule refuses a guard whose rule is not in force, since it would stop nothing.
func (v *View) mustHaveItsRule(guard *change.Record) error {
	if s, _ := v.ChangeState(guard.Guards); guard.Guards == "" || s.Status == history.Active {
		return nil
	}
	if rule := v.Records.Find(guard.Guards); rule != nil && rule.Open() {
		return problem.Refused("guard %s is for the rule %s, which still waits", v.Name(guard), v.Name(rule)).
			Next("approve the rule first: hone approve %d %d", v.Number(rule), v.Number(guard))
	}
	return problem.Refused("guard %s is for the rule %s, which is not in force here", v.Name(guard), guard.Guards).Next("see `hone changes`")
}

// revertsAnsweredBy returns the open reverts that measuring proposed for a guard's rule. The guard is the other answer to them.
func (v *View) revertsAnsweredBy(guard *change.Record) change.Records {
	if guard.Guards == "" {
		return nil
	}
	return v.Records.RevertsOf(guard.Guards).Where(func(r *change.Record) bool {
		return r.Open() && (r.Trigger == change.Verification || r.Trigger == change.NoEvidence)
	})
}

// onGuardApproved returns the events that go with the approval of a guard. They withdraw its rule's revert and,
// unless the rule is effective already, start its measurement afresh.
func (v *View) onGuardApproved(guard *change.Record) (events []event.Event) {
	if s, found := v.ChangeState(guard.Guards); found && s.Measured() && s.Finding().Verdict != verdict.Effective {
		events = append(events, Observation(event.ChangeJudged, s.ID, change.Finding{Verdict: verdict.Pending, Commit: string(s.Commit)}))
	}
	for _, revert := range v.revertsAnsweredBy(guard) {
		events = append(events, Withdrawal(revert.ID, "the rule now has the guard "+guard.ID))
	}
	return events
}

// withdrawGuardsWithoutRule closes each open guard whose rule was turned down, edited into another proposal, or taken out.
func (v *View) withdrawGuardsWithoutRule() (events []event.Event) {
	for _, guard := range v.Records.Where(func(r *change.Record) bool { return r.Open() && r.Guards != "" }) {
		rule := v.Records.Find(guard.Guards)
		s, _ := v.ChangeState(guard.Guards)
		switch {
		case rule == nil:
		case s.Status == history.Reverted || s.Status == history.Superseded:
			events = append(events, Withdrawal(guard.ID, "its rule is gone"))
		case rule.Applied == nil && v.Successor(rule) != nil:
			events = append(events, Withdrawal(guard.ID, "its rule was edited; the next cycle proposes it for the new wording"))
		case rule.Applied == nil && !rule.Open():
			events = append(events, Withdrawal(guard.ID, ruleNotApproved))
		}
	}
	return events
}
