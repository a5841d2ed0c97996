package guards

import (
	"cmp"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/guard"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// Order is a person's or an agent's request for a guard.
type Order struct {
	// Rule is a rule's id, FILE:LINE, or the id of a guard whose rule was reworded.
	Rule string
	// Check is derived from the rule if it has at most Instead, Except and Once. Those are then added.
	Check guard.Check
	// Block makes a guard stop every time, even if its rule has an exception.
	Block    bool
	KeepBoth bool
}

// Ask opens the proposal that `hone guard` asks for.
func Ask(tx *review.Tx, order Order) (*change.Record, error) {
	request, isGuard, err := renewal(tx.View, order.Rule)
	if !isGuard {
		request.Rule, err = FindRule(tx.View, order.Rule)
	}
	if err != nil {
		return nil, err
	}
	request.Trigger = change.Requested
	request.KeepBoth = order.KeepBoth
	given := order.Check
	switch {
	case statesCheck(given):
		request.Check = given
		request.Reason = "The check was given on request."
	case isGuard:
		request.Reason = "It confirms a guard for its rule as that now reads."
	default:
		var certain bool
		if request.Check, certain = request.Rule.Derive(); !certain {
			return nil, problem.Refused("hone cannot be sure which calls break “%s”", sanitize.Clip(tx.W.Secrets.Redact(request.Rule.Text), 200)).
				Next("state the check with --run, --write or --commit; see `hone guard --help`")
		}
		request.Reason = "The check is derived from the rule's words."
	}
	if !statesCheck(given) {
		request.Check.Except = append(request.Check.Except, given.Except...)
		request.Check.Instead = cmp.Or(given.Instead, request.Check.Instead)
	}
	request.Check.Once = (request.Check.Once || given.Once) && !order.Block
	return Propose(tx, request)
}

func statesCheck(c guard.Check) bool {
	items := slices.Concat(c.Run, c.Write, c.Commit, c.With, c.Needs, c.In, c.Branch, c.After)
	return len(items) > 0 || c.Text != "" || c.NeedsText != ""
}
