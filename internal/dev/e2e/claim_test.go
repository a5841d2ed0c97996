package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type claimDue struct{ ID, Name, Claim, Reason, Check string }

type claimUpdate struct {
	Claims []struct {
		Text, Validation, Disposition string
		Evidence                      []struct{ At, Text, Result string }
	}
	Proposal *proposal
}

func (s *sandbox) claimsDue() (reasons []string) {
	s.t.Helper()
	for _, due := range ask[[]claimDue](s, "claim", "due") {
		reasons = append(reasons, due.Reason)
	}
	return reasons
}

func TestClaimFallsDueByRate(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	id := ask[logged](s, "log", "insight", "The API allows 60 calls a minute.").ID
	s.fails(2, "claim", id, "--validation", "verified")
	s.fails(2, "claim", id, "--rate", "quick")
	s.fails(2, "claim", id, "--disposition", "retire")
	s.hone("claim", id, "--claim", "Stay under 60 calls a minute", "--scope", "billing", "--authority", "the vendor's docs",
		"--decay", "reality", "--rate", "medium", "--trigger", "a 429", "--validation", "verified", "--evidence", "read the docs")
	s.passDays(29)
	assert.Empty(t, s.claimsDue())
	s.passDays(1)
	assert.Contains(t, s.hone("claim", "due"), "authoritative source")

	s.hone("claim", id, "--validation", "unresolved", "--evidence", "the docs were down")
	assert.Equal(t, []string{"the last attempt did not settle it"}, s.claimsDue())
	updated := ask[claimUpdate](s, "claim", id, "--validation", "verified", "--evidence", "read them again")
	assert.Len(t, updated.Claims[0].Evidence, 3)
	assert.Empty(t, s.claimsDue())
	assert.Equal(t, "pending", s.entries()[0].Status)

	s.hone("claim", id, "--claim", "Stay under 90 calls a minute")
	assert.Len(t, s.claimsDue(), 1, "the new wording was never checked")
}

func TestClaimFallsDueWhenAWatchedFileChanges(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("web/pnpm-lock.yaml", "v1")
	id := ask[logged](s, "log", "insight", "We install with pnpm.").ID
	s.fails(2, "claim", id, "--watch", "web")
	s.in("web").hone("claim", id, "--decay", "dependency", "--rate", "durable", "--watch", "pnpm-lock.yaml")
	s.passDays(400)
	assert.Empty(t, s.claimsDue())

	s.write("web/pnpm-lock.yaml", "v2")
	s.hone("claim", id, "--watch", "web/pnpm-lock.yaml")
	assert.Equal(t, []string{"web/pnpm-lock.yaml has changed"}, s.claimsDue())
	assert.Contains(t, s.hone("cycle"), "1 claim to check")
	s.hone("claim", id, "--validation", "verified", "--evidence", "installed on v2")
	assert.Empty(t, s.claimsDue())
}

func TestClaimsAreImported(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	block := "\n### Maintenance: NAME\n- Claim: Lint with NAME\n- Decay: dependency / medium\n- Validation: verified\n- Evidence: 2026-03-02, ran it\n- Disposition: retain\n"
	s.write(".learnings/LEARNINGS.md", loopLearning+strings.ReplaceAll(block, "NAME", "ruff")+strings.ReplaceAll(block, "NAME", "eslint"))
	s.loopCycle()
	assert.Empty(t, s.claimsDue())
	s.passDays(30)
	assert.Len(t, s.claimsDue(), 2)

	check := []string{"claim", "LRN-20260302-001", "--validation", "verified", "--evidence", "ran it"}
	assert.Contains(t, s.fails(2, check...), "ruff, eslint")
	s.hone(append(check, "--name", "ruff")...)
	due := ask[[]claimDue](s, "claim", "due")
	require.Len(t, due, 1)
	assert.Equal(t, "Lint with eslint", due[0].Claim)
}

func TestClaimDispositionsProposeOnTheRule(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.capturedRule()
	id := s.loopEntryOf(loopNpm)
	for _, c := range [][2]string{{"revise", "Install with yarn."}, {"externalize", "Read packageManager in package.json; if it is missing, ask."}} {
		updated := ask[claimUpdate](s, "claim", id, "--validation", "contradicted", "--evidence", "the lockfile changed", "--disposition", c[0], "--claim", c[1])
		assert.Equal(t, "pending", updated.Claims[0].Validation, "it is the old wording that was contradicted")
		assert.NotContains(t, s.read("AGENTS.md"), c[1])
		s.approve(updated.Proposal.ID)
		assert.Contains(t, s.read("AGENTS.md"), c[1])
		assert.Equal(t, 1, strings.Count(s.read("AGENTS.md"), "\n- "))
	}
	retired := ask[claimUpdate](s, "claim", id, "--disposition", "retire", "--reason", "the project has no JavaScript now").Proposal
	assert.Equal(t, []string{"revert", ""}, []string{retired.Kind, retired.Due})
	s.approve(retired.ID)
	assert.NotContains(t, s.read("AGENTS.md"), "\n- ", "no earlier wording comes back")
	changes := s.changes()
	assert.Equal(t, []string{"superseded", "superseded", "reverted"}, []string{changes[0].Status, changes[1].Status, changes[2].Status})
	assert.Empty(t, s.claimsDue())
}

func TestClaimInDoubtIsNotPromoted(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.liveDays(3, loopNpm.logged())
	id := s.loopEntryOf(loopNpm)
	require.Len(t, s.loopCycle().Proposed, 1)
	for _, validation := range []string{"unresolved", "contradicted"} {
		s.hone("claim", id, "--validation", validation, "--evidence", "there are two lockfiles")
		report := s.loopCycle()
		assert.Zero(t, report.Waiting)
		assert.Contains(t, report.Skipped[0].Reason, validation)
	}
	s.hone("claim", id, "--disposition", "revise", "--claim", "Install with yarn.", "--validation", "verified", "--evidence", "yarn works")
	proposed := s.loopSettle().Proposed
	require.Len(t, proposed, 1)
	assert.Contains(t, proposed[0].Diff, "+- Install with yarn.")
}

func TestScoresAndTrends(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	assert.Contains(t, s.hone("trends"), "No scores")
	for _, bad := range []string{"11", "-1", "NaN", "good"} {
		s.fails(2, "score", "8", bad, "8", "8", "8")
	}
	s.fails(2, "score", "8", "8")
	s.fails(2, "trends", "0")
	s.hone("score", "10", "10", "10", "10", "10")
	s.passDays(10)
	s.hone("score", "4", "4", "4", "4", "0", "lost the thread")
	s.passDays(2)
	s.hone("score", "8", "8.5", "8", "8", "6")

	type trend struct {
		Count              int
		Average            float64
		Direction, Weakest string
	}
	assert.Equal(t, trend{2, 5.45, "up", "proactiveness"}, ask[trend](s, "trends"))
	assert.Equal(t, "down", ask[trend](s, "trends", "30").Direction)
	assert.Contains(t, s.hone("trends", "30"), strings.Repeat("█", 20))
}
