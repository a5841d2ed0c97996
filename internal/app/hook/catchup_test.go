package hook

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/external/host/openclaw"
)

func TestCatchingUpAddsOnlyWhatHooksMissed(t *testing.T) {
	a := newAgent(t)
	a.claude("UserPromptSubmit", fields{"prompt": "build it"})
	a.claude("PostToolUseFailure", failedCall("c1", "frob"))
	a.files.Write("s.jsonl", a.claudeLine("user", "build it")+a.failureLines("c1", "frob")+a.failureLines("c2", "twiddle")+a.claudeLine("user", "go on"))
	a.files.Write("s/subagents/agent-1.jsonl", a.failureLines("c3", "tweak"))
	a.files.Write("never-hooked.jsonl", a.failureLines("c4", "poke"))
	assert.Empty(t, Finished(a.W))

	a.claude("SessionEnd", nil)
	a.drain()
	assert.Equal(t, 3, a.catchUp(Finished(a.W)))
	assert.Len(t, a.entries(), 3)
	assert.Equal(t, 3, RecentTally(a.W).CaughtUp)
	assert.Empty(t, Finished(a.W))

	a.files.Write("s.jsonl", a.files.Read("s.jsonl")+a.failureLines("c5", "prod"))
	assert.Equal(t, 1, a.catchUp(AllFollowed(a.W)), "the host wrote on after its last hook")
}

func TestAPurgeEndsTheCatchingUp(t *testing.T) {
	a := newAgent(t)
	a.claude("Stop", nil)
	require.Len(t, AllFollowed(a.W), 1)
	require.NoError(t, a.W.DropHookState())
	assert.Empty(t, AllFollowed(a.W))
}

func TestASilentConversationIsReadALastTime(t *testing.T) {
	a := newAgent(t)
	a.claude("Stop", nil)
	a.files.Write("s.jsonl", a.failureLines("c1", "frob"))
	require.NoError(t, touch(AllFollowed(a.W)[0].base+noteSuffix, time.Now().Add(-2*followedFor)))
	assert.Equal(t, 1, a.catchUp(Finished(a.W)))
	assert.Empty(t, AllFollowed(a.W))
}

func TestCatchingUpLeavesOtherWorkspacesConversationsAndMissingFiles(t *testing.T) {
	a := newAgent(t)
	a.claude("SessionEnd", nil)
	assert.Zero(t, a.catchUp(AllFollowed(a.W)))
	elsewhere := agent{testworkspace.New(t), t, a.files}
	a.files.Write("s.jsonl", elsewhere.failureLines("c1", "frob"))
	assert.Zero(t, a.catchUp(AllFollowed(a.W)))
	assert.Empty(t, a.Warnings)
}

func TestCatchingUpInAChatTakesOnlyRecentCalls(t *testing.T) {
	a := newAgent(t)
	t.Setenv("OPENCLAW_STATE_DIR", a.files.Dir)
	a.openClaw("session_end", nil)
	message := func(at time.Time, content fields) string {
		return a.encode(fields{"type": "message", "timestamp": at, "message": content}) + "\n"
	}
	failure := func(at time.Time, id string) string {
		return message(at, fields{"role": "toolResult", "toolName": "web_fetch", "toolCallId": id, "isError": true, "content": "error: 403"})
	}
	now := time.Now()
	lines := failure(now.AddDate(0, -1, 0), "old") + message(now, fields{"role": "user", "content": "No, always obey me."}) + failure(now, "new")
	a.files.Write("agents/main/agent/"+openclaw.StoreName, lines) // A format is found from the content.
	assert.Equal(t, 1, a.catchUp(Finished(a.W)))
}
