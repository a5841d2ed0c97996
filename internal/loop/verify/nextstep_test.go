package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/review"
	"hone/internal/loop/verify"
)

func (r *ruleTest) show(id string) review.ProposalView {
	view := r.View()
	shown, err := view.Show(view.Records.Find(id))
	require.NoError(r.t, err)
	return shown[0]
}

func TestARevertOfAnEditedRuleDoesNotClaimToApplyByItself(t *testing.T) {
	for _, committed := range []bool{false, true} {
		r := newRuleTest(t, "FFFFFF")
		r.work("FFFFFFFF")
		r.cycle()
		revert := r.report().RevertProposal
		require.NotNil(t, r.show(revert).Due)

		reworded := strings.Replace(r.Read("AGENTS.md"), "Install packages", "Always install packages", 1)
		r.Write("AGENTS.md", reworded)
		if committed {
			r.Commit("AGENTS.md", reworded)
		}
		r.PassDays(5)
		assert.Nil(t, r.show(revert).Due)
		assert.Contains(t, r.show(revert).Notes, "this revert will not apply by itself: it was edited by hand since its commit")
		assert.Contains(t, r.report().Next, "waits for a person: it was edited by hand")
		assert.NotContains(t, r.cycle(), verify.Reverted)
	}
}

func TestUnpinningAWorseRuleSaysThatItWillBeReverted(t *testing.T) {
	r := newRuleTest(t, "FnnnnFnnnnnF")
	r.pin(true)
	r.work("FFFFFFFF")
	r.cycle()
	r.pin(false)
	assert.Contains(t, r.report().Next, "The next cycle reverts it, unless you pin it.")
	assert.Equal(t, []string{verify.Proposed, verify.Reverted}, r.cycle())

	r.work("FF")
	revert := r.show(r.View().Records.RevertsOf(r.id)[0].ID)
	assert.Equal(t, "applied automatically", revert.Standing())
	evidence, err := review.Evidence(r.W, revert.Evidence)
	require.NoError(t, err)
	assert.Len(t, evidence, 8, "the failures under the rule")
	for _, failure := range evidence {
		assert.True(t, failure.At.After(r.report().At))
	}
}
