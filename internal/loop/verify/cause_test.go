package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/verdict"
)

const remedy = "When `npm install` fails, run `pnpm install`."

func TestWrongOrIgnored(t *testing.T) {
	for _, c := range []struct {
		name, wording, after string
		verdict              verdict.Verdict
		cause                verify.Cause
	}{
		{"the advised command was not run", rule, "FFFFFFFF", verdict.Ineffective, verify.Ignored},
		{"the advised step was taken", "Run `pnpm install` before `npm install`.", "BBBBBBBB", verdict.Ineffective, verify.Wrong},
		{"the sessions disagree", "Run `pnpm install` before `npm install`.", "BFBFBFBF", verdict.Ineffective, ""},
		{"the rule names no command", "Take care with packages.", "FFFFFFFF", verdict.Ineffective, ""},
		{"a remedy that works", remedy, "RRRRRRRR", verdict.Inconclusive, ""},
		{"a remedy in prose", "If `npm install` fails, tell the user.", "FFFFFFFF", verdict.Inconclusive, ""},
		{"a remedy that is not tried", remedy, "FFFFFFFF", verdict.Ineffective, verify.Ignored},
		{"a remedy that fails too", remedy, "SSSSSSSS", verdict.Ineffective, verify.Wrong},
		{"a remedy that is used up front", remedy, "pppppppp", verdict.Effective, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newWordedRuleTest(t, "FFFF", c.wording)
			r.work(c.after)
			report := r.report()
			assert.Equal(t, c.verdict, report.Verdict, report.Explanation)
			assert.Equal(t, c.cause, report.Cause, report.Explanation)
		})
	}
}

func TestARemedyIsNeverRevertedByItself(t *testing.T) {
	r := newWordedRuleTest(t, "FnnnnFnnnnnF", remedy)
	r.work("RRRRRRRR")
	assert.Equal(t, []string{verify.Judged}, r.cycle())
	assert.Empty(t, r.cycle())

	r.work("SSSSSSSSSSSSSSSS")
	assert.Equal(t, []string{verify.Judged, verify.Regression, verify.Proposed}, r.cycle())
	assert.Contains(t, r.report().Next, "waits for a person")
}

func TestARuleFromTheUsersWordsNeedsAReading(t *testing.T) {
	const wording = "Write commit messages without emojis."
	r := newWordedRuleTest(t, "UUUU", wording)
	r.Set("verify.revert_unproven", "true")
	r.work("uuuuuuuuuuuuuuuuuuuuuuuuuuuuuu")
	assert.Equal(t, []string{verify.Judged}, r.cycle(), "silence neither verifies nor reverts it")
	report := r.report()
	assert.Equal(t, verdict.Inconclusive, report.Verdict)
	assert.Equal(t, 30, report.Unread)

	require.NoError(t, review.Update(r.W, func(tx *review.Tx) error { return tx.RecordReading(r.sessions[:14]) }))
	report = r.report()
	assert.Equal(t, verdict.Effective, report.Verdict, report.Explanation)
	assert.Equal(t, verdict.Window{Opportunities: 10}, report.After)

	for after, want := range map[string]verdict.Verdict{"UuuuuUuuuuUuuuuuuuuu": verdict.Inconclusive, "UUUUUUUU": verdict.Ineffective} {
		r = newWordedRuleTest(t, "UUUU", wording)
		r.work(after)
		assert.Equal(t, want, r.report().Verdict, "unread: %s", after)
	}

	r = newWordedRuleTest(t, "uuuuuuuuuuuU", wording)
	r.work("UUUUUUUU")
	report = r.report()
	assert.Equal(t, verdict.Ineffective, report.Verdict, "asking again does not show that the rule did harm")
	assert.Equal(t, verify.Ignored, report.Cause)
	r.cycle()
	require.Len(t, r.View().Waiting(), 1)
	assert.Nil(t, r.View().Waiting()[0].GraceDays, "a rule that the user still wants is not reverted by itself")
}
