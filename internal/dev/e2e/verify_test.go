package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVerifyTwoNeighbouringRules(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.liveDays(4, loopNpm.fails(), loopPytest.fails())
	s.hone("edit", s.loopEntryOf(loopPytest), "--fix", loopPytest.fix)
	s.logNpmFailure("")
	proposed := s.loopCycle().Proposed
	require.Len(t, proposed, 2)
	good := s.approve(proposed[0].ID)
	bad := s.approve(proposed[1].ID)
	require.Contains(t, proposed[0].Diff, loopNpm.fix)
	require.Equal(t, good.Target, bad.Target)

	s.liveDays(6, loopNpm.followed(), loopPytest.fails())
	assert.Empty(t, s.loopCycle().Verification, "nothing is judged before day 7")
	s.liveDays(4, loopNpm.followed(), loopPytest.fails())
	report := s.loopSettle()
	assert.Equal(t, []string{"judged"}, report.did(good))
	assert.Equal(t, []string{"judged", "revert_proposed", "guard_proposed"}, report.did(bad))

	verdict := s.verdictOn(good)
	assert.Equal(t, []any{"effective", good.Commit, loopWindow{4, 4}, loopWindow{10, 0}}, []any{verdict.Verdict, verdict.Commit, verdict.Before, verdict.After})
	assert.Greater(t, verdict.Confidence, 0.95)
	text := s.hone("verify")
	for _, want := range []string{"`npm install` or `pnpm install`", "failed in 10 of 10 opportunities", "observational", "first shows it", verdict.Hypothesis} {
		assert.Contains(t, text, want)
	}

	s.passDays(10)
	assert.Empty(t, s.loopCycle().did(bad), "nobody has seen the diff")
	revert := s.proposals()[0]
	assert.Equal(t, s.now.AddDate(0, 0, 3).Format(time.RFC3339), revert.Due)
	s.passDays(2)
	assert.Equal(t, revert.Due, s.proposals()[0].Due, "only the first showing counts")
	assert.Empty(t, s.loopCycle().did(bad))
	s.passDays(1)
	report = s.loopSettle()
	require.Equal(t, []string{"reverted"}, report.did(bad))
	assert.Equal(t, revert.Diff, report.Verification[0].Diff)
	assert.Contains(t, s.git("log", "-1", "--format=%B"), "This reverts commit "+bad.Commit+".")
	assert.Contains(t, s.read(good.Target), loopNpm.fix)
	assert.NotContains(t, s.read(good.Target), loopPytest.fix)
	good.Verdict = "effective"
	bad.Verdict = "ineffective"
	bad.Status = "reverted"
	bad.RevertCommit = s.git("rev-parse", "HEAD")
	assert.Equal(t, []changeRow{good, bad}, s.changes())
	assert.Empty(t, s.proposals())
}

func TestVerifyComparesLikeWithLike(t *testing.T) {
	t.Parallel()
	const correction = "No, don't use emojis in commit messages."
	for name, c := range map[string]struct {
		before, after []loopLine
		verdict, says string
	}{
		"the command now works":     {[]loopLine{loopNpm.fails()}, []loopLine{loopNpm.works()}, "effective", "failed in 0 of 10"},
		"only other commands ran":   {[]loopLine{loopNpm.fails()}, []loopLine{loopOther}, "pending", "silence is not success"},
		"the correction stopped":    {[]loopLine{loopSays(correction)}, []loopLine{loopSays("Thanks, ship it.")}, "inconclusive", "No model has read 10 sessions"},
		"the correction went on":    {[]loopLine{loopSays(correction)}, []loopLine{loopSays(correction)}, "ineffective", "failed in 10 of 10"},
		"the user was away":         {[]loopLine{loopSays(correction)}, []loopLine{loopOther}, "pending", "no opportunity"},
		"capture on, then success":  {[]loopLine{loopNpm.logged()}, []loopLine{loopNpm.works()}, "inconclusive", "logged in 4 sessions that capture did not see"},
		"capture on, then failure":  {[]loopLine{loopNpm.logged()}, []loopLine{loopNpm.fails()}, "inconclusive", "off before the commit and on after"},
		"capture off, then failure": {[]loopLine{loopNpm.fails()}, []loopLine{loopNpm.logged()}, "inconclusive", "on before the commit and off after"},
		"capture off, then silence": {[]loopLine{loopNpm.fails()}, []loopLine{loopPytest.logged()}, "pending", "silence is not success"},
		"logs only, and it stopped": {[]loopLine{loopNpm.logged()}, []loopLine{loopPytest.logged()}, "pending", "capture has seen no opportunity"},
		"logs only, and it went on": {[]loopLine{loopNpm.logged()}, []loopLine{loopNpm.logged()}, "ineffective", "logged by hand in 4 of the 4 sessions"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			s.liveDays(4, c.before...)
			rule := s.approve(ask[proposal](s, "promote", s.entries()[0].ID, "--text", "Take care with this.").ID)
			s.liveDays(10, c.after...)
			s.loopCycle()
			assert.Equal(t, c.verdict, s.changes()[0].Verdict)
			assert.Contains(t, s.hone("verify", rule.Commit[:8]), c.says)
		})
	}
}

func TestVerifyRareLoggedFailuresAreNoVerdict(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.liveDays(3, loopNpm.logged())
	rule := s.ruleAgainst(loopNpm)
	for range 4 {
		s.passDays(60)
		s.liveDays(1, loopNpm.logged())
	}
	assert.Equal(t, "inconclusive", s.verdictOn(rule).Verdict)
}

func TestVerifySessionThatBeganBeforeTheCommit(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.loopIngest(s.loopSession("long", s.now.AddDate(0, 0, 4).Add(-time.Hour).Format(time.RFC3339), loopOther))
	rule := s.capturedRule()
	s.loopIngest(s.loopSession("long", s.now.Add(time.Hour).Format(time.RFC3339), loopNpm.fails()))
	s.liveDays(2, loopNpm.works())
	s.passDays(6)
	verdict := s.verdictOn(rule)
	assert.Equal(t, []any{loopWindow{5, 5}, loopWindow{2, 0}, "inconclusive", 3}, []any{verdict.Before, verdict.After, verdict.Verdict, verdict.Needed})
}

func TestVerifyFlagsARegression(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.capturedRule()
	s.liveDays(8, loopHabit{command: "pnpm install", output: "bash: pnpm: command not found"}.fails())
	assert.Contains(t, s.loopCycle().did(rule), "possible_regression")
	s.liveDays(8, loopNpm.followed())
	assert.Empty(t, s.loopCycle().did(rule), "the cycle stops repeating it")
	assert.True(t, s.verdictOn(rule).Regression)
}

func TestVerifyWorseIsRevertedAtOnce(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.liveDays(9, loopNpm.works())
	s.liveDays(3, loopNpm.fails())
	rule := s.ruleAgainst(loopNpm)
	s.liveDays(12, loopNpm.fails())
	refs := s.git("for-each-ref")
	rehearsed := s.loopCycle("--dry-run")
	assert.Equal(t, []string{"judged", "revert_proposed", "reverted"}, rehearsed.did(rule))
	assert.Zero(t, rehearsed.Waiting)
	require.Equal(t, refs, s.git("for-each-ref"))

	printed := s.hone("cycle")
	assert.Contains(t, printed, "\n-- Run `pnpm install`")
	assert.Contains(t, printed, rule.ID+" worse")
	assert.Equal(t, "reverted", s.changes()[0].Status)
}

func TestVerifyFailedRuleThatStays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		keep func(s *sandbox, rule changeRow, revert proposal)
		open int // the guard, the revert or both
		says string
	}{
		"rejected": {func(s *sandbox, _ changeRow, revert proposal) { s.hone("reject", revert.ID) }, 1, "its revert was rejected"},
		"pinned":   {func(s *sandbox, rule changeRow, _ proposal) { s.hone("pin", rule.ID) }, 1, "it is pinned"},
		"judged effective": {func(s *sandbox, rule changeRow, _ proposal) {
			s.hone("verify", rule.ID, "--outcome", "effective", "--evidence", "those failures were on an old branch")
		}, 0, "an old branch"},
		"edited and committed": {func(s *sandbox, _ changeRow, _ proposal) { s.commit("AGENTS.md", s.loopReworded()) }, 2, "waits for a person"},
		"edited on disk":       {func(s *sandbox, _ changeRow, _ proposal) { s.write("AGENTS.md", s.loopReworded()) }, 2, "ineffective"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			rule := s.capturedRule()
			s.liveDays(8, loopNpm.fails())
			s.loopCycle()
			c.keep(s, rule, s.proposals()[0])
			s.liveDays(10, loopNpm.fails())
			assert.Equal(t, c.open, s.loopSettle().Waiting)
			assert.Equal(t, "active", s.changes()[0].Status)
			assert.Contains(t, s.read("AGENTS.md"), loopNpm.fix)
			assert.Contains(t, s.hone("verify"), c.says)
		})
	}
}

func TestVerifyVerdictAgainstStandsUntilCleared(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.capturedRule()
	s.liveDays(3, loopNpm.fails())
	s.passDays(5)
	require.Equal(t, []string{"judged", "revert_proposed", "guard_proposed"}, s.loopCycle().did(rule))
	s.liveDays(4, loopNpm.followed())
	assert.Empty(t, s.loopCycle().did(rule))
	s.liveDays(20, loopNpm.followed())
	assert.Equal(t, []string{"judged", "revert_withdrawn"}, s.loopSettle().did(rule))
	assert.Equal(t, "effective", s.changes()[0].Verdict)
}

func TestVerifyRechecksMonthly(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.capturedRule()
	s.liveDays(10, loopNpm.followed())
	s.loopCycle()
	s.liveDays(29, loopNpm.followed())
	assert.Empty(t, s.loopCycle().did(rule))
	s.liveDays(1, loopNpm.followed())
	assert.Equal(t, []string{"judged"}, s.loopSettle().did(rule))

	s.passDays(40)
	assert.Empty(t, s.loopCycle().did(rule), "silence confirms nothing")
	assert.Equal(t, "effective", s.changes()[0].Verdict)

	s.liveDays(8, loopNpm.fails())
	assert.Equal(t, []string{"judged", "revert_proposed", "guard_proposed"}, s.loopSettle().did(rule))
	assert.Equal(t, loopWindow{8, 8}, s.verdictOn(rule).After, "the good past does not count")
	assert.Equal(t, []string{"reverted"}, s.loopRevertFailures().did(rule))
}

func TestVerifyByJudgement(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.liveDays(3, loopNpm.logged())
	rule := s.ruleAgainst(loopNpm)
	s.fails(2, "verify", rule.ID, "--outcome", "effective")
	s.fails(2, "verify", rule.ID, "--outcome", "fine", "--evidence", "x")
	s.fails(2, "verify", "--outcome", "effective", "--evidence", "x")
	s.fails(1, "verify", "zzzzzz", "--outcome", "effective", "--evidence", "x")
	judge := func(outcome string) loopVerdict {
		return ask[loopVerdict](s, "verify", rule.ID, "--outcome", outcome, "--evidence", "seen in review")
	}

	assert.Contains(t, judge("ineffective").Next, "3 days after")
	assert.Equal(t, "inconclusive", judge("inconclusive").Verdict)
	assert.Empty(t, s.proposals())
	judge("effective")
	s.liveDays(31, loopNpm.logged())
	assert.Equal(t, []string{"judged", "revert_proposed", "guard_proposed"}, s.loopCycle().did(rule), "a judgement is rechecked too")

	s.hone("reject", s.proposals()[0].ID, s.proposals()[1].ID)
	assert.Contains(t, judge("worse").Next, "waits for a person", "a rejection ends automatic reverts")
	assert.Empty(t, s.loopSettle().did(rule))
	s.approve(s.proposals()[0].ID)
	s.fails(3, "verify", rule.ID, "--outcome", "effective", "--evidence", "x")
}
