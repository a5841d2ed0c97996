package journal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/memory/journal"
)

func takenUnasked(t *testing.T, e *testworkspace.Env) journal.Snapshotted {
	t.Helper()
	taken, err := journal.SnapshotUnasked(e.W)
	require.NoError(t, err)
	return taken
}

func TestUntrackedFilesWaitForConsentWhereThereIsARemote(t *testing.T) {
	e := testworkspace.New(t)
	e.Git("remote", "add", "origin", e.Path("none.git"))
	e.Commit("MEMORY.md", "One.\n")
	e.Write("USER.md", "Private.\n")
	for _, edit := range []string{"Two.\n", "Three.\n"} { // A snapshot that hone took by itself is no consent.
		e.Write("MEMORY.md", edit)
		assert.Equal(t, []string{"MEMORY.md"}, takenUnasked(t, e).Files)
		assert.Equal(t, []string{"USER.md"}, journal.AwaitingConsent(e.W))
	}

	_, err := journal.Snapshot(e.W)
	require.NoError(t, err)
	e.Write("memory/new.md", "New.\n")
	assert.Empty(t, journal.AwaitingConsent(e.W))
	assert.Equal(t, []string{"memory/new.md"}, takenUnasked(t, e).Files)
}

func TestAWorkspaceThatSnapshotsCarriesOnWithARemote(t *testing.T) {
	e := testworkspace.New(t)
	e.Write("USER.md", "One.\n")
	assert.Equal(t, []string{"USER.md"}, takenUnasked(t, e).Files)
	e.Git("remote", "add", "origin", e.Path("none.git"))
	e.Write("SOUL.md", "Two.\n")
	assert.Equal(t, []string{"SOUL.md"}, takenUnasked(t, e).Files)
}

func TestAHostsOwnFilesAreNeverTaken(t *testing.T) {
	e := testworkspace.New(t)
	e.Write("memory/.dreams/recall.json", "{}\n")
	e.Write("memory/.dreams/corpus/day.txt", "Hello.\n")
	e.Write("memory/chat.jsonl", `{"type":"user","sessionId":"s","uuid":"u","message":{"role":"user","content":"Hi"}}`+"\n")
	e.Write("memory/2026-03-01-0900.md", "# Session: 2026-03-01\r\n\r\n- **Session Key**: agent:main:main\r\n\r\nuser: Hi\r\n")
	e.Write("memory/2026-03-01.md", "# Session: planning\n\n- We chose pnpm.\n")
	e.Write("memory/facts.jsonl", `{"fact":"We chose pnpm."}`+"\n")

	taken, err := journal.Snapshot(e.W)
	require.NoError(t, err)
	assert.Equal(t, []string{"memory/2026-03-01.md", "memory/facts.jsonl"}, taken.Files)
	var held []string
	for _, file := range taken.Held {
		held = append(held, file.Path)
	}
	assert.ElementsMatch(t, []string{"memory/.dreams/", "memory/chat.jsonl", "memory/2026-03-01-0900.md"}, held)
}
