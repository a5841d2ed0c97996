package e2e

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
	"hone/internal/memory/journal"
)

func TestDeletedSummaryStaysDeleted(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	summarised := func() []string { return ask[cycle.Report](s, "cycle").Journal.Summaries.Written }
	s.hone("log", "learning", "The proxy strips ports", "--session", "by-cycle")
	s.hone("log", "learning", "Backups run at midnight", "--session", "by-agent")
	s.hone("session", "write", "--session", "by-agent")
	require.NoError(t, os.RemoveAll(s.path("memory")))
	s.now = s.now.Add(7 * time.Hour)
	require.Len(t, summarised(), 1)
	assert.Contains(t, s.hone("session", "show"), "The proxy strips ports")

	require.NoError(t, os.RemoveAll(s.path("memory")))
	require.NoError(t, os.RemoveAll(s.path(".git/hone/index")))
	assert.Empty(t, summarised())

	s.hone("log", "learning", "The cache is per branch", "--session", "by-cycle")
	s.passDays(1)
	require.Len(t, summarised(), 1, "a later session with the same id is summarised")
	assert.NotContains(t, s.hone("session", "show"), "The proxy strips ports")

	asked := ask[journal.Summary](s, "session", "write", "--session", "by-agent")
	assert.Len(t, asked.Learnings, 1, "it can still be asked for")
}

func TestSummaryDoesNotPassARepairOffAsAReplacement(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.skillSession("s1", "publish the image", "docker push shop:1 => unauthorized: authentication required", "docker login", "docker push shop:1")
	s.skillSession("s2", "set it up", "npm start => Error: Cannot find module 'express'", "nvm use 20", "npm install express", "npm rebuild express", "npm start")
	s.hone("cycle")
	summaries := ask[[]journal.Summary](s, "session", "list")
	require.Len(t, summaries, 2)
	assert.Contains(t, summaries[0].Learnings[0], "`docker push shop:1` failed. What got past it: `docker login`")
	assert.Contains(t, summaries[1].Learnings[0], "What got past it: `npm install express`, then `npm rebuild express`")
}
