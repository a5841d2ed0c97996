package reflection

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/guards"
	"hone/internal/model/change"
	"hone/internal/model/guard"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// maxGuardBytes is far more than a check that a person can review.
const maxGuardBytes = 2000

func (c *candidate) hasGuard() bool {
	return !slices.Contains([]string{"", "null", "{}", "false", `""`}, string(bytes.TrimSpace(c.Guard)))
}

// check reads the item's guard, or says why it cannot be used.
func (c *candidate) check() (check guard.Check, flaw string) {
	if len(c.Guard) > maxGuardBytes {
		return check, fmt.Sprintf("it is over %d characters", maxGuardBytes)
	}
	decoder := json.NewDecoder(bytes.NewReader(c.Guard))
	decoder.DisallowUnknownFields() // Without a condition that hone does not know, the check would stop too much.
	if err := decoder.Decode(&check); err != nil {
		return check, "it is not a check: " + strings.TrimPrefix(err.Error(), "json: ")
	}
	if flags := sanitize.Flags(check.Instead); len(flags) > 0 {
		return check, "its alternative " + flags[0]
	}
	if bypass := bypassIn(sanitize.Line(check.Instead)); bypass != "" {
		return check, "its alternative steps past a safeguard (" + bypass + ")"
	}
	return check, ""
}

// guardProposed proposes the guard that a lesson came with, beside its rule, which is waiting.
func (p *proposer) guardProposed(ruleID string, c *candidate) error {
	if !c.hasGuard() {
		return nil
	}
	rule, err := guards.RuleOf(p.tx.View, ruleID)
	if err == nil {
		err = p.proposeGuard(rule, c, "A model wrote the check together with its rule.")
	}
	return p.skipGuard(c, err)
}

// guardWritten proposes a guard for a rule that is in force. For one that the user had to repeat,
// hone derives the check if the model gave none.
func (p *proposer) guardWritten(written standingRule, c *candidate, repeated bool) (err error) {
	if !c.hasGuard() && !repeated {
		return nil
	}
	var rule guards.Instruction
	if written.known != nil {
		rule, err = guards.RuleOf(p.tx.View, written.known.ID)
	} else {
		rule, err = guards.RuleAt(p.tx.View, written.file.Path, written.line)
	}
	reason := "The evidence shows again what this rule is about."
	if repeated {
		reason = "You had to ask again for what this rule says."
	}
	if err == nil {
		err = p.proposeGuard(rule, c, reason)
	}
	return p.skipGuard(c, err)
}

func (p *proposer) proposeGuard(rule guards.Instruction, c *candidate, reason string) error {
	request := guards.Request{Rule: rule, Trigger: change.Reflection, Reason: reason}
	if c.hasGuard() {
		var flaw string
		if request.Check, flaw = c.check(); flaw != "" {
			return problem.Refused("%s", flaw)
		}
	} else if derived, certain := rule.Derive(); certain {
		request.Check = derived
	} else {
		return nil
	}
	record, err := guards.Propose(p.tx, request)
	if err == nil && !slices.Contains(p.opened, record.ID) {
		p.opened = append(p.opened, record.ID)
	}
	return err
}

// skipGuard reports a guard of the model's that was refused, which leaves its lesson as it is. Any other error is returned.
func (p *proposer) skipGuard(c *candidate, err error) error {
	if err == nil || problem.ClassOf(err) == problem.Failure {
		return err
	}
	if c.hasGuard() {
		clean := func(text string) string { return sanitize.Clip(p.tx.W.Secrets.Redact(text), maxRuleChars) }
		p.skipped = append(p.skipped, Skip{Source: "the guard of " + c.name, Reason: clean(err.Error()), Text: clean(string(c.Guard))})
	}
	return nil
}
