package cycle_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/step"
	"hone/internal/recall/check"
)

// history records conversations, each an hour after the last.
type history struct {
	*testworkspace.Env
	t  *testing.T
	at time.Time
}

func newHistory(t *testing.T, daysAgo int) *history {
	t.Helper()
	env := testworkspace.New(t)
	return &history{env, t, env.W.Now.AddDate(0, 0, -daysAgo)}
}

func (h *history) converse(steps ...step.Step) {
	h.t.Helper()
	h.at = h.at.Add(time.Hour)
	for i := range steps {
		steps[i].Session = strconv.FormatInt(h.at.Unix(), 10)
		steps[i].At = h.at.Add(time.Duration(i) * time.Second)
	}
	require.NoError(h.t, capture.Record(h.W, steps, &capture.Intake{}))
}

func (h *history) propose() (opened []review.ProposalView, texts []string) {
	h.t.Helper()
	opened, err := cycle.Propose(h.Reopen())
	require.NoError(h.t, err)
	for _, p := range opened {
		texts = append(texts, p.Text)
	}
	return opened, texts
}

func (h *history) proposed() []string {
	h.t.Helper()
	_, texts := h.propose()
	return texts
}

func (h *history) advice(command string) []check.Advice {
	h.t.Helper()
	found, _, err := check.Ask(h.Reopen(), check.Query{Command: command, Limit: check.DefaultLimit})
	require.NoError(h.t, err)
	return found
}

func says(text string) step.Step { return step.Step{Kind: step.Turn, Text: text} }

func runs(command string) step.Step {
	return step.Step{Kind: step.Call, Action: step.Action{Command: command}}
}

func (h *history) lacksPnpm() {
	h.t.Helper()
	failed := runs("pnpm install")
	failed.Exit = 127
	failed.Output = "bash: pnpm: command not found"
	h.converse(failed, runs("npm install"))
}

const noPnpm = "`pnpm` is not on the PATH here. Use `npm` instead."

func TestAStandingInstructionIsProposedTheFirstTime(t *testing.T) {
	h := newHistory(t, 400)
	h.converse(says("no, use the blue template"), says("never push to main"))
	assert.Equal(t, []string{"Never push to main."}, h.proposed())
}

func TestAFactIsProposedTheSecondTimeHoweverLongAgo(t *testing.T) {
	h := newHistory(t, 400)
	h.lacksPnpm()
	assert.Empty(t, h.proposed())
	h.at = h.at.AddDate(0, 3, 0)
	h.lacksPnpm()
	assert.Equal(t, []string{noPnpm}, h.proposed())
}

func TestADoubtfulTurnIsNoRuleHoweverOftenItRecurs(t *testing.T) {
	h := newHistory(t, 1)
	for range 3 {
		h.converse(says("no use sudo in the scripts, it hangs"), says("you missed the footer on the pricing page"))
	}
	assert.Empty(t, h.proposed())
}

func TestWhatTheInstructionFileSaysIsNotProposed(t *testing.T) {
	h := newHistory(t, 1)
	h.Commit("AGENTS.md", "# Agents\n\n- We install with `npm`, not `pnpm`.\n- Never push to the main branch.\n")
	h.lacksPnpm()
	h.lacksPnpm()
	h.converse(says("never push to main"))
	assert.Empty(t, h.proposed())
}

func TestALaterSuccessRetiresAWorkaround(t *testing.T) {
	started := func(t *testing.T) *history {
		t.Helper()
		h := newHistory(t, 1)
		h.lacksPnpm()
		h.lacksPnpm()
		require.NotEmpty(t, h.advice("pnpm install"))
		return h
	}
	t.Run("before it is proposed", func(t *testing.T) {
		h := started(t)
		h.converse(runs("pnpm install"))
		assert.Empty(t, h.proposed())
		assert.Empty(t, h.advice("pnpm install"))
	})
	t.Run("while it waits", func(t *testing.T) {
		h := started(t)
		require.Equal(t, []string{noPnpm}, h.proposed())
		h.converse(runs("pnpm test"))
		assert.Empty(t, h.proposed())
		view, err := review.Open(h.Reopen())
		require.NoError(t, err)
		assert.Empty(t, view.Waiting())
	})
	t.Run("once it is a rule", func(t *testing.T) {
		h := started(t)
		opened, _ := h.propose()
		require.NoError(t, review.Update(h.W, func(tx *review.Tx) error {
			_, err := tx.Approve(opened[0].ID, change.ByTerminal)
			return err
		}))
		h.converse(runs("pnpm install"))
		opened, _ = h.propose()
		require.Len(t, opened, 1)
		assert.Equal(t, change.Revert, opened[0].Kind)
		assert.Nil(t, opened[0].Due, "it waits for a person")
		assert.Empty(t, h.proposed())
	})
}
