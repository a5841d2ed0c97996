package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	alwaysSquash = "Always squash commits before merging."
	neverSquash  = "Never squash commits before merging."
)

// correctIn logs a correction once in each session, and returns the last entry.
func (s *sandbox) correctIn(text string, sessions ...string) (id string) {
	s.t.Helper()
	for _, session := range sessions {
		id = ask[logged](s, "log", "correction", text, "--session", session).ID
	}
	return id
}

func TestContradictingLessonIsWeighedByScore(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.correctIn(alwaysSquash, "a", "b", "c", "d")
	s.hone("cycle")
	old := s.approve("1")
	s.correctIn(neverSquash, "e", "f", "g")
	assert.Contains(t, s.hone("cycle"), "contradicts rule "+old.ID+", whose priority score is higher")
	assert.Empty(t, s.proposals())

	s.correctIn(neverSquash, "h")
	s.hone("cycle")
	require.Len(t, s.proposals(), 1)
	assert.Contains(t, strings.Join(s.proposals()[0].Warnings, "\n"), "a tie")

	winner := ask[proposal](s, "promote", s.correctIn(neverSquash, "i"))
	assert.Contains(t, strings.Join(winner.Warnings, "\n"), "the new one wins")
	assert.Len(t, s.proposals(), 1)
	assert.Contains(t, winner.Diff, "-- "+alwaysSquash)
	s.approve(winner.ID)
	assert.Equal(t, "superseded", s.changes()[0].Status)
	s.hone("revert", winner.ID, "--yes")
	assert.Equal(t, "active", s.changes()[0].Status)
}

func TestRepeatedLessonOffersAReplacement(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	old := s.addRule(alwaysSquash)
	entry := ask[logged](s, "log", "learning", "History got noisy.").ID
	assert.Contains(t, s.fails(3, "promote", entry, "--text", alwaysSquash), "has this rule already")
	reworded := []string{"promote", entry, "--text", "Before merging, always squash the commits."}
	replacement := ask[proposal](s, reworded...)
	assert.Contains(t, strings.Join(replacement.Warnings, "\n"), "repeats rule "+old.ID)
	assert.Contains(t, replacement.Diff, "-- "+alwaysSquash)
	assert.NotContains(t, ask[proposal](s, append(reworded, "--keep-both")...).Diff, "-- "+alwaysSquash)
}

func TestPromoteRecallsEarlierDecisions(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	first := s.propose(pnpmRule)
	s.hone("reject", first.ID)
	again := ask[proposal](s, "promote", first.Evidence[0])
	assert.Equal(t, []string{first.ID + ", for the same lesson, was rejected"}, again.Warnings)
	s.approve(again.ID)
	other := s.hone("promote", first.Evidence[0], "--text", "Commit the lockfile.", "--target", "notes.md")
	assert.Contains(t, other, "--replace "+again.ID)
	assert.Contains(t, other, "it creates notes.md")
}

func TestLessonsOfOtherProjectsDoNotConflict(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for project, text := range map[string]string{"shop": alwaysSquash, "blog": neverSquash} {
		open := ask[proposal](s, "promote", ask[logged](s, "log", "correction", text, "--project", project).ID)
		assert.Empty(t, open.Warnings)
		s.approve(open.ID)
	}
}

func TestOpenProposalsThatContradictSaySo(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	first := s.propose(alwaysSquash)
	second := s.propose(neverSquash)
	assert.Contains(t, strings.Join(second.Warnings, "\n"), "contradicts proposal "+first.ID)
	assert.Contains(t, s.try("approve", first.ID, second.ID).stderr, "contradicts rule "+first.ID)
}

func TestImportProposesOnlyWhatGuidanceLacks(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit("CLAUDE.md", "- Always quote shell paths that hold spaces.\n")
	s.commit(".github/copilot-instructions.md", "Never edit generated protobuf files\nby hand.\n")
	var log strings.Builder
	for i, entry := range [][2]string{
		{"pending", "Always back up the database before a migration."},
		{"promoted", "Always sign release tags with the team key."},
		{"resolved\n**Promoted**: CLAUDE.md", "Never deploy without a green smoke test."},
		{"pending", "Always quote shell paths that hold spaces."},
		{"pending", "Never edit generated protobuf files by hand."},
		{"wont_fix", "Always vendor the fonts that the site uses."},
		{"pending", "Do not call the search tool again in this session."},
	} {
		fmt.Fprintf(&log, "## [LRN-20260301-00%d] best_practice\n\n**Logged**: 2026-03-01\n**Status**: %s\n\n### Summary\n%s\n\n---\n\n", i, entry[0], entry[1])
	}
	s.write(".learnings/LEARNINGS.md", log.String())
	assert.Contains(t, s.hone("import"), "back up the database")
	assert.Empty(t, s.proposals())
	s.hone("import", "--propose")
	s.hone("import", "--propose")
	open := s.proposals()
	require.Len(t, open, 1)
	assert.Contains(t, open[0].Diff, "back up the database")
	s.hone("reject", open[0].ID)
	s.hone("import", "--propose")
	assert.Empty(t, s.proposals())
}

func TestImportReadsTheGuidanceBesideItsSource(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("../shop/CLAUDE.md", "- "+alwaysSquash+"\n")
	s.write("../shop/.learnings/LEARNINGS.md", "## [LRN-20260301-001] best_practice\n### Summary\n"+alwaysSquash+
		"\n\n## [LRN-20260301-002] best_practice\n### Summary\nNever deploy on Fridays.\n")
	s.hone("import", "../shop", "--propose")
	open := s.proposals()
	require.Len(t, open, 1)
	assert.Contains(t, open[0].Diff, "Fridays")
}

func TestRealLessonsCanAllBeApproved(t *testing.T) {
	t.Parallel()
	source := os.DirFS(testenv.Data(t, "learnings/gse"))
	s := newWorkspace(t)
	require.NoError(t, os.CopyFS(s.dir, source))
	s.hone("import", "--propose")
	s.hone("import", "--propose")
	open := s.proposals()
	require.Len(t, open, 10)
	args := []string{"approve"}
	for _, p := range open {
		args = append(args, p.ID)
	}
	assert.Len(t, ask[[]changeRow](s, args...), 10)
}
