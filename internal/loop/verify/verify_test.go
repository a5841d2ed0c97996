package verify_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/session"
	"hone/internal/model/step"
	"hone/internal/model/verdict"
)

const rule = "Install packages with `pnpm install`."

var (
	npmFails    = step.Step{Action: step.Action{Command: "npm install"}, Exit: 1, Output: "npm error code EUNSUPPORTEDPROTOCOL"}
	pnpmWorks   = step.Step{Action: step.Action{Command: "pnpm install"}}
	pnpmMissing = step.Step{Action: step.Action{Command: "pnpm install"}, Exit: 127, Output: "bash: pnpm: command not found"}
)

// calls are what a session can do, by the letter that stands for it in a history.
var calls = map[rune][]step.Step{
	'F': {npmFails},
	'n': {{Action: step.Action{Command: "npm install"}}},
	'p': {pnpmWorks},
	'-': {{Action: step.Action{Command: "cargo build"}}},
	'R': {npmFails, pnpmWorks},
	'S': {npmFails, pnpmMissing},
	'B': {pnpmWorks, npmFails},
	'u': {{Kind: step.Turn, Text: "Carry on with the checkout page."}},
	'U': {{Kind: step.Turn, Text: "No, don't use emojis in commit messages."}},
}

// ruleTest is a workspace with one approved rule against the failure F.
type ruleTest struct {
	*testreview.Env
	t        *testing.T
	id       string
	sessions []session.Session
}

func newRuleTest(t *testing.T, before string) *ruleTest { return newWordedRuleTest(t, before, rule) }

func newWordedRuleTest(t *testing.T, before, wording string) *ruleTest {
	r := &ruleTest{Env: testreview.New(t), t: t}
	r.work(before)
	entries, err := r.W.Index.Entries(false)
	require.NoError(t, err)
	r.id = r.Approve(r.Promote(entries[0].ID, wording))
	return r
}

// work records one session a day, for each letter of a history.
func (r *ruleTest) work(history string) {
	var steps []step.Step
	for day, letter := range history {
		start := r.W.Now.AddDate(0, 0, day).Add(time.Hour)
		name := fmt.Sprint(start.Unix())
		r.sessions = append(r.sessions, session.Of(name, start))
		for i, s := range calls[letter] {
			if s.Command != "" {
				s.Kind = step.Call
			}
			s.At = start.Add(time.Duration(i) * time.Minute)
			s.Session = name
			steps = append(steps, s)
		}
	}
	r.PassDays(len(history))
	require.NoError(r.t, r.W.Write(func() error { return capture.Record(r.W, steps, &capture.Intake{}) }))
}

// cycle does the verifying that `hone cycle` does, and returns the names of its actions.
func (r *ruleTest) cycle() (did []string) {
	require.NoError(r.t, review.Update(r.W, func(tx *review.Tx) error {
		recorder, err := verify.NewRecorder(tx)
		require.NoError(r.t, err)
		for _, run := range []func() ([]verify.Action, error){recorder.Run, recorder.RevertDue} {
			actions, err := run()
			require.NoError(r.t, err)
			for _, action := range actions {
				did = append(did, action.What)
			}
		}
		return nil
	}))
	return did
}

func (r *ruleTest) pin(pinned bool) {
	require.NoError(r.t, review.Update(r.W, func(tx *review.Tx) error {
		_, err := tx.Pin(r.id, pinned)
		return err
	}))
}

func (r *ruleTest) report() verify.Report {
	verifier, err := verify.New(r.View())
	require.NoError(r.t, err)
	reports, err := verifier.Reports()
	require.NoError(r.t, err)
	return reports[0]
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                verdict.Verdict
		counted             verdict.Window
	}{
		{"the failure stopped", "FFFFFF", "pppppppp", verdict.Effective, verdict.Window{Opportunities: 8}},
		{"it is too early", "FFFFFF", "pppppp", verdict.Pending, verdict.Window{Opportunities: 6}},
		{"other work is no opportunity", "FFFFFF", "--------", verdict.Pending, verdict.Window{}},
		{"too few opportunities", "FFFFFF", "p------p", verdict.Inconclusive, verdict.Window{Opportunities: 2}},
		{"one failure may have been a one-off", "F", "pppppppp", verdict.Inconclusive, verdict.Window{Opportunities: 8}},
		{"the failure goes on", "FFFFFF", "FFFFFFFF", verdict.Ineffective, verdict.Window{Opportunities: 8, Failures: 8}},
		{"the failure grew", "FnnnnFnnnnnF", "FFFFFFFF", verdict.Worse, verdict.Window{Opportunities: 8, Failures: 8}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRuleTest(t, c.before)
			r.work(c.after)
			report := r.report()
			assert.Equal(t, c.want, report.Verdict, report.Explanation)
			assert.Equal(t, c.counted, report.After)
		})
	}
}

func TestAnIneffectiveRuleIsRevertedThreeDaysAfterItsRevertIsShown(t *testing.T) {
	r := newRuleTest(t, "FFFFFF")
	r.work("FFFFFFFF")
	assert.Equal(t, []string{verify.Judged, verify.Proposed, verify.Held}, r.cycle())
	r.PassDays(10)
	assert.Equal(t, []string{verify.Held}, r.cycle(), "nobody has seen the revert")

	view := r.View()
	_, err := view.Show(view.Waiting()...)
	require.NoError(t, err)
	r.PassDays(2)
	assert.Equal(t, []string{verify.Held}, r.cycle())
	r.PassDays(1)
	assert.Equal(t, []string{verify.Reverted}, r.cycle())
	assert.NotContains(t, r.Read("AGENTS.md"), rule)
}

func TestARejectedRevertDoesNotComeBack(t *testing.T) {
	r := newRuleTest(t, "FFFFFF")
	r.work("FFFFFFFF")
	r.cycle()
	r.Reject(r.report().RevertProposal)
	r.work("FFFF")
	assert.Empty(t, r.cycle())
	assert.Contains(t, r.report().Next, "It stays, since its revert was rejected.")
}

func TestAWorseRuleIsRevertedAtOnceUnlessItIsPinned(t *testing.T) {
	for pinned, want := range map[bool][]string{
		false: {verify.Judged, verify.Proposed, verify.Reverted},
		true:  {verify.Judged, verify.Held},
	} {
		r := newRuleTest(t, "FnnnnFnnnnnF")
		r.pin(pinned)
		r.work("FFFFFFFF")
		assert.Equal(t, want, r.cycle(), "pinned: %v", pinned)
	}
}

func TestAGoodPastDoesNotHideARelapse(t *testing.T) {
	r := newRuleTest(t, "FFFFFF")
	r.work("pppppppppppppppppppppppppppppp")
	r.cycle()
	r.work("FFFFFFFF")
	assert.Equal(t, verdict.Effective, r.report().Verdict, "it is checked monthly")
	assert.True(t, r.report().FailingAgain)
	r.PassDays(22)
	assert.Equal(t, verdict.Ineffective, r.report().Verdict)
}

func TestWithNoEvidenceEachStepComesAfterAWeekOfUse(t *testing.T) {
	const week = "-------"
	for setting, last := range map[string][]string{"false": nil, "true": {verify.Reverted}} {
		t.Run("revert_unproven "+setting, func(t *testing.T) {
			r := newRuleTest(t, "FFFFFF")
			r.Set("verify.revert_unproven", setting)
			r.PassDays(60)
			assert.Empty(t, r.cycle(), "a holiday does not count")
			r.work("-")
			for i, want := range [][]string{nil, {verify.Reminded}, {verify.Proposed}, last} {
				r.work(week)
				assert.Equal(t, want, r.cycle(), "week %d", i+1)
			}
		})
	}
}
