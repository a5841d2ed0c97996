package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
	"hone/internal/app/forget"
)

// summarisedLeak logs a secret in words too long for a digest to keep the id, and has a cycle commit the summary.
func summarisedLeak(t *testing.T) (s *sandbox, id string) {
	s = newWorkspace(t)
	s.hone("note", "My own words")
	id = ask[logged](s, "log", "correction", "The door opens to "+secretCore+strings.Repeat(", and to nothing else", 9), "--session", "s1").ID
	s.passDays(1)
	s.hone("cycle")
	require.Contains(t, s.git("show", "HEAD:"+journalLog), secretCore)
	return s, id
}

func TestPurgeReachesSummariesAndTheirSnapshots(t *testing.T) {
	t.Parallel()
	s, id := summarisedLeak(t)
	s.hone("promote", ask[logged](s, "log", "best_practice", "Run the linter before each push").ID)
	s.hone("approve", "1")
	s.hone("promote", ask[logged](s, "log", "best_practice", "Tag every release").ID)
	s.write("draft.txt", "staged\n")
	s.git("add", "draft.txt")
	s.write(journalLog, s.read(journalLog)+"\nA later line\n")

	purged := ask[forget.Result](s, "forget", "--purge", id)
	assert.Equal(t, []string{journalLog, "memory/sessions/2026-03-02-001.md"}, purged.Edited)
	assert.Empty(t, purged.InHistory)
	assert.Empty(t, s.placesWithTheSecret())
	assert.Regexp(t, `(?s)My own words.*- Feedback: \(forgotten\)\n.*A later line`, s.read(journalLog))
	assert.Equal(t, []string{"A", "draft.txt", "M", journalLog}, strings.Fields(s.git("status", "--porcelain")))
	s.hone("revert", "1", "--yes")
	assert.NotContains(t, s.read("AGENTS.md"), "linter")
}

func TestPurgeLeavesTheUsersCommitsAndSaysSo(t *testing.T) {
	t.Parallel()
	s, id := summarisedLeak(t)
	s.commit("mine.txt", "mine\n")
	head := s.git("rev-parse", "HEAD")
	s.hone("forget", id)
	assert.NotContains(t, s.hone("recall", "door"), secretCore)
	assert.Contains(t, s.hone("forget", "--purge", id), "history still quotes it")
	assert.Equal(t, head, s.git("rev-parse", "HEAD"))
}

func TestPurgeKeepsARejection(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var id string
	for _, details := range []string{"", "", "", secretCore} {
		id = ask[logged](s, "log", "best_practice", "Run the linter before each push", "--details", details).ID
		s.passDays(1)
	}
	s.hone("promote", id, "--text", "Lint with "+secretCore)
	s.hone("reject", "1", "--reason", "it shows "+secretCore)
	s.hone("forget", "--purge", id)
	assert.Empty(t, s.placesWithTheSecret())
	assert.Empty(t, ask[cycle.Report](s, "cycle").Proposed)
	assert.Contains(t, s.hone("show", "1"), "rejected")
}
