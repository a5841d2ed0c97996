package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const loopLearning = "## [LRN-20260302-001] best_practice\n\n**Logged**: 2026-03-02\n**Status**: pending\n\n### Summary\nRun the linter before each commit.\n"

func TestCycleDryRunPredictsTheRealOne(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "apply", "auto")
	s.commit("TOOLS.md", "# Tools\n")
	s.hone("log", "insight", "The staging database is slow on Mondays.")
	s.passDays(30)
	rule := s.capturedRule()
	s.liveDays(8, loopNpm.fails(), loopPytest.logged())
	s.write(".learnings/LEARNINGS.md", loopLearning)
	state := func() string {
		return s.git("for-each-ref") + s.git("count-objects") + s.git("status", "--porcelain") + s.read(".git/hone/local.json")
	}

	before := state()
	assert.Contains(t, s.hone("cycle", "--dry-run"), "Would commit")
	rehearsed := s.loopCycle("--dry-run")
	require.Equal(t, before, state())
	done := s.loopSettle()
	require.Len(t, done.Applied, 1)
	require.Len(t, rehearsed.Applied, 1)
	assert.Equal(t, []string{"judged", "revert_proposed", "guard_proposed"}, done.did(rule))
	assert.Equal(t, 1, done.Aged["demoted"])
	assert.Equal(t, done.Applied[0].ID, rehearsed.Applied[0].ID)
	done.Applied = nil
	rehearsed.Applied = nil
	assert.Equal(t, done, rehearsed)
}

func TestCycleAllGoesOnPastABrokenWorkspace(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, dir := range []string{"../broken", "../gone"} {
		s.hone("init", dir)
	}
	s.write("../broken/.hone/config.yaml", "apply: [")
	require.NoError(t, os.RemoveAll(s.path("../gone")))
	s.logNpmFailure("a", "b", "c")

	r := s.in("..").try("cycle", "--all", "--json")
	assert.Equal(t, 1, r.code)
	assert.Contains(t, r.stderr, "which is gone")
	var reports []loopReport
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &reports))
	require.Len(t, reports, 2)
	assert.Len(t, reports[0].Failures, 1)
	assert.Len(t, reports[1].Proposed, 1)
}

func TestCycleGoesOnPastAFailingStep(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b", "c")
	s.write(".learnings/LEARNINGS.md", loopLearning)
	require.NoError(t, os.Truncate(s.path(".learnings/LEARNINGS.md"), 1<<30))

	assert.Contains(t, s.fails(1, "cycle"), "the import step failed")
	assert.Len(t, s.proposals(), 1)
	s.write(".learnings/LEARNINGS.md", loopLearning)
	s.loopSettle()
	assert.Len(t, s.entries(), 4, "the failed step consumed nothing")
}

func TestCycleProposesACriticalFixFirst(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b", "c")
	for _, session := range []string{"a", "b", "c"} {
		s.hone("log", "best_practice", "Always sort imports before committing.", "--priority", "low", "--session", session)
	}
	s.hone("log", "error", "The migration dropped a table", "--priority", "critical", "--fix", "Always back up the database before a migration.")
	s.hone("log", "error", "The disk filled up", "--priority", "critical")
	report := s.loopSettle()
	require.Len(t, report.Skipped, 1)
	assert.Equal(t, "needs_lesson", report.Skipped[0].Hold)

	open := s.proposals()
	require.Len(t, open, 3)
	assert.Contains(t, open[0].Motivation, "critical")
	assert.Equal(t, []string{"high", "medium", "low"}, []string{open[0].Impact, open[1].Impact, open[2].Impact})
}

func TestCycleListsBlindSpots(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, output := range []string{"Error: Invalid provider configuration", "Error: Error acquiring the state lock", "Error: Unsupported argument"} {
		s.liveDays(1, loopHabit{command: "terraform apply", output: output}.fails(), loopNpm.logged())
	}
	s.liveDays(1, loopSays("No, don't use emojis in commit messages."), loopPytest.fails())
	assert.Contains(t, s.hone("cycle"), "Keeps happening: terraform")
	assert.NotContains(t, s.hone("cycle"), "terraform", "the next night's report has only news")
	require.Len(t, s.loopCycle().BlindSpots, 1, "a correction seen once is none")
	s.liveDays(1, loopSays("No, don't use emojis in commit messages."))
	spots := s.loopCycle().BlindSpots
	require.Len(t, spots, 2)
	assert.Equal(t, loopSpot{"failing_tool", "terraform", 3}, spots[0])
	assert.Equal(t, "uncovered_correction", spots[1].Kind)
	s.passDays(31)
	assert.Empty(t, s.loopCycle().BlindSpots)
}

func TestCycleEscalatesAPatternThatOutlivesTwoRules(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for range 2 {
		s.liveDays(4, loopNpm.fails(), loopNpm.logged())
		proposed := s.loopCycle().Proposed
		require.Len(t, proposed, 1)
		rule := s.approve(proposed[0].ID)
		s.liveDays(8, loopNpm.fails())
		require.Equal(t, []string{"reverted"}, s.loopRevertFailures().did(rule))
	}
	s.liveDays(4, loopNpm.fails())
	report := s.loopCycle()
	assert.Empty(t, report.Proposed)
	require.Len(t, report.BlindSpots, 1)
	assert.Equal(t, "systemic", report.BlindSpots[0].Kind)
}

func TestCycleAppliesByItselfOnlyWhatPolicyAllows(t *testing.T) {
	t.Parallel()
	with := func(key, value string) loopLine {
		line := loopNpm.logged()
		line[key] = value
		return line
	}
	for name, c := range map[string]struct {
		line    loopLine
		prepare func(*sandbox)
		waits   string
	}{
		"a small addition to TOOLS.md": {line: loopNpm.logged()},
		"AGENTS.md":                    {loopNpm.logged(), func(s *sandbox) { s.git("rm", "-q", "TOOLS.md") }, "always waits"},
		"a fresh commit":               {loopNpm.logged(), func(s *sandbox) { s.commit("TOOLS.md", "# My tools\n") }, "last 24 hours"},
		"a fresh edit": {loopNpm.logged(), func(s *sandbox) {
			s.write("TOOLS.md", "# My tools\n")
			require.NoError(s.t, os.Chtimes(s.path("TOOLS.md"), s.now, s.now))
		}, "last 24 hours"},
		"wording from a tool": {line: with("origin", "tool"), waits: "tool output"},
		"low impact":          {line: with("priority", "low"), waits: "impact is low"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			s.hone("config", "set", "apply", "auto")
			s.commit("TOOLS.md", "# Tools\n")
			s.liveDays(3, c.line)
			if c.prepare != nil {
				c.prepare(s)
			}
			report := s.loopSettle()
			require.Len(t, report.Proposed, 1)
			if c.waits == "" {
				assert.Contains(t, s.git("show", report.Applied[0].Commit), "Hone-Approved-By: nobody")
				return
			}
			assert.Empty(t, report.Applied)
			assert.Contains(t, fmt.Sprint(report.Skipped), c.waits)
			s.passDays(2)
			assert.Equal(t, strings.Contains(c.waits, "hours"), len(s.loopCycle().Applied) == 1)
		})
	}
}

func TestCycleAgesAndReinforcesEntries(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	const text = "The staging database is slow on Mondays."
	id := ask[logged](s, "log", "insight", text, "--priority", "high").ID
	s.hone("log", "error", "The disk filled up", "--priority", "critical")
	s.hone("claim", ask[logged](s, "log", "insight", "Builds need Node 22.").ID, "--validation", "verified", "--evidence", "built today")
	states := func() map[string]int {
		counts := map[string]int{}
		for _, e := range s.entries() {
			counts[strings.Fields(e.Text)[1]+" "+e.Priority+" "+e.Status]++
		}
		return counts
	}
	for _, step := range []struct {
		days int
		want string
	}{{29, "high pending"}, {1, "medium pending"}, {30, "low pending"}, {30, "low wont_fix"}} {
		s.hone("show", id)
		s.hone("edit", id, "--tag", "reviewed")
		s.passDays(step.days)
		s.loopSettle()
		assert.Equal(t, map[string]int{"staging " + step.want: 1, "disk critical pending": 1, "need medium pending": 1}, states())
	}

	s.hone("log", "insight", text, "--priority", "high")
	s.liveDays(3, loopPytest.fails())
	s.write(".learnings/LEARNINGS.md", loopLearning)
	assert.Equal(t, map[string]int{"reopened": 1, "raised": 3}, s.loopSettle().Aged, "an old entry ages from its import")
	assert.Equal(t, 2, states()["staging high pending"])
}
