package verify_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/verify"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/model/verdict"
)

// newIgnoredRuleTest has a rule that can be checked and was ignored, with its revert and its guard waiting.
func newIgnoredRuleTest(t *testing.T) *ruleTest {
	r := newWordedRuleTest(t, "FFFFFF", "Never run `npm install`.")
	r.work("FFFFFFFF")
	require.Equal(t, []string{verify.Judged, verify.Proposed, verify.GuardProposed, verify.Held}, r.cycle())
	require.Equal(t, []string{verify.Held}, r.cycle())
	return r
}

func TestApprovingTheGuardOfAnIgnoredRuleStartsAfresh(t *testing.T) {
	r := newIgnoredRuleTest(t)
	report := r.report()
	assert.Equal(t, verify.Ignored, report.Cause)
	guard := r.Approve(report.GuardProposal)
	assert.Empty(t, r.View().Waiting())
	assert.Empty(t, r.cycle())
	report = r.report()
	assert.Equal(t, verdict.Pending, report.Verdict)
	assert.Zero(t, report.After)
	assert.Contains(t, report.Window, "since it was guarded")

	// In each session the agent tries the command, is stopped, and goes on to other work.
	r.work("--------")
	for _, s := range r.sessions[len(r.sessions)-8:] {
		call := session.Activity{At: s.Start.Add(-time.Second), Session: fmt.Sprint(s.Start.Unix()), Command: "npm install"}
		r.Append(event.New(event.GuardStopped, guard, entry.FromTool, change.Attempt{Activity: call, Guard: guard, Rule: r.id}))
	}
	report = r.report()
	assert.Equal(t, verdict.Effective, report.Verdict, report.Explanation)
	assert.Equal(t, verdict.Window{Opportunities: 6, Failures: 6}, report.Before)
	assert.Equal(t, verdict.Window{Opportunities: 8}, report.After)
	assert.Equal(t, 8, report.Stopped)
}

func TestAGuardIsProposedOnlyOnce(t *testing.T) {
	r := newIgnoredRuleTest(t)
	r.Reject(r.report().GuardProposal)
	assert.Equal(t, []string{verify.Held}, r.cycle())

	r = newIgnoredRuleTest(t)
	r.Approve(r.report().GuardProposal)
	r.work("FFFFFFFF")
	assert.Equal(t, []string{verify.Judged, verify.Proposed, verify.Held}, r.cycle(), "the guard did not help either")
}
