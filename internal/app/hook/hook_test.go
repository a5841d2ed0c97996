package hook

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/store/workspace"
)

// slowReader holds its first bytes back.
type slowReader struct {
	io.Reader
	delay time.Duration
}

func (r *slowReader) Read(into []byte) (int, error) {
	time.Sleep(r.delay)
	r.delay = 0
	return r.Reader.Read(into)
}

func TestTheLimitOnAdviceCostsNoStep(t *testing.T) {
	a := newAgent(t)
	payload := a.encode(a.claudePayload("PostToolBatch", fields{"tool_calls": []fields{{
		"tool_use_id": "c1", "tool_response": "The user doesn't want to proceed. the user said:\nNo, never use npm here.",
	}}}))
	late := &slowReader{strings.NewReader(payload), 20 * time.Millisecond}
	Call{Host: "claude-code", Options: a.W.Options, Limit: time.Nanosecond}.Answer(late, io.Discard)
	assert.Empty(t, Faults(a.Dir))
	require.Len(t, a.entries(), 1)
}

func TestAProjectKeepsItsEvidenceOnABranchFromBeforeInit(t *testing.T) {
	personal := testworkspace.New(t)
	require.NoError(t, personal.W.MakePersonal())
	a := newAgent(t)
	a.Git("switch", "-qc", "old", a.Git("rev-list", "--max-parents=0", "HEAD"))
	a.claude("PostToolUseFailure", failedCall("c1", "frob"))
	assert.Len(t, a.entries(), 1)
	assert.False(t, Spool(personal.W).Holds(1))
	assert.Equal(t, a.Dir, workspace.Above(a.Path("deleted")), "transcripts go to the same workspace")
}

func TestWhatMadeNoEntryIsCountedByReason(t *testing.T) {
	a := newAgent(t)
	a.claude("UserPromptSubmit", fields{"prompt": "the staging host ends in 7"})
	a.claude("UserPromptSubmit", fields{"prompt": "look into it", "agent_id": "helper"})
	a.claude("UserPromptSubmit", fields{"prompt": "/clear"})
	a.claude("PostToolUseFailure", fields{"tool_name": "Bash", "tool_input": fields{"command": "make"}, "is_interrupt": true})
	a.claude("PostToolUseFailure", fields{"tool_name": "Bash", "tool_input": fields{"command": "grep a b"}, "error": "Exit code 1"})
	a.claude("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "hone reflect"}})
	t.Setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
	a.claude("UserPromptSubmit", fields{"prompt": "build it"})
	assert.Empty(t, a.entries())
	a.drain()
	leftOut := map[capture.Omission]int{capture.Foreign: 1, capture.NotTyped: 1, capture.Declined: 1, capture.Reflection: 1, capture.Scripted: 1}
	assert.Equal(t, Tally{LeftOut: leftOut, PlainTurns: 1, HarmlessFailures: 1}, RecentTally(a.W))
	a.PassDays(TallyDays)
	assert.Zero(t, RecentTally(a.W).PlainTurns)
}

func TestOnlyOneFlushWaits(t *testing.T) {
	a := newAgent(t)
	other, err := workspace.Open(a.Dir, a.W.Options)
	require.NoError(t, err)
	defer other.Close()
	first := make(chan error)
	waitedWhileRunning := true
	require.NoError(t, a.W.Lock(func() error {
		go func() {
			// A look by flushIsWaiting can make a flush stand back, as the hook that looked then starts its own.
			var err error
			for ran := false; !ran && err == nil; {
				err = UnlessWaiting(other, func() error {
					ran = true
					waitedWhileRunning = flushIsWaiting(other)
					return nil
				})
			}
			first <- err
		}()
		require.Eventually(t, func() bool { return flushIsWaiting(a.W) }, time.Minute, 10*time.Millisecond)
		return UnlessWaiting(a.W, func() error { return errors.New("a second flush ran") })
	}))
	require.NoError(t, <-first)
	assert.False(t, waitedWhileRunning, "a step that is queued during a flush needs another")
}
