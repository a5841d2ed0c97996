package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// busySession plays Claude Code with the hooks' usual limits, and writes its transcript as it goes.
type busySession struct {
	codingSession
	transcript string
	waits      []time.Duration
}

func (b *busySession) hook(event string, fields hookFields) {
	payload, _ := json.Marshal(b.payload(event, fields))
	hook := b.command(binary, "hook", b.host)
	hook.Stdin = strings.NewReader(string(payload))
	began := time.Now()
	assert.NoError(b.t, hook.Run())
	b.waits = append(b.waits, time.Since(began))
}

func (b *busySession) transcribe(kind string, content any) {
	line, _ := json.Marshal(hookFields{"type": kind, "sessionId": b.id, "cwd": b.dir, "timestamp": time.Now(), "message": hookFields{"content": content}})
	b.transcript += string(line) + "\n"
	assert.NoError(b.t, os.WriteFile(b.rollout(), []byte(b.transcript), 0o666))
}

// turn is a prompt and a command that fails. With hooked false, the host writes them down and calls no hook.
func (b *busySession) turn(number int, hooked bool) {
	prompt := fmt.Sprintf("now build part %d", number)
	call := hookBashCall(fmt.Sprintf("build%d --in %s", number, b.id))
	failure := fmt.Sprintf("Exit code 127\nbash: build%d: command not found", number)
	b.transcribe("user", prompt)
	b.transcribe("assistant", []hookFields{{"type": "tool_use", "id": call["tool_use_id"], "name": "Bash", "input": call["tool_input"]}})
	if hooked {
		b.hook("UserPromptSubmit", hookFields{"prompt": prompt})
		b.hook("PreToolUse", call)
		call["error"] = failure
		b.hook("PostToolUseFailure", call)
		b.hook("Stop", nil)
	}
	b.transcribe("user", []hookFields{{"type": "tool_result", "tool_use_id": call["tool_use_id"], "is_error": true, "content": failure}})
}

// flushesAreOver reports whether the spool is empty and no background flush is at work on it.
func (s *sandbox) flushesAreOver() bool {
	if len(s.spooled()) > 0 {
		return false
	}
	running := flock.New(s.path(".git/hone/hooks/ledger/flush.running"))
	defer running.Close()
	free, _ := running.TryLock()
	return free
}

// Run it with -soak -v to see how long hooks take under load.
func TestHooksLoseNothingInConversationsAtOnce(t *testing.T) {
	t.Parallel()
	conversations, turns := 3, 3
	if *soak {
		conversations, turns = 32, 10
	}
	s := newWorkspace(t).with("HONE_NOW=")
	sessions := make([]busySession, conversations)
	var all sync.WaitGroup
	for i := range sessions {
		b := &sessions[i]
		b.codingSession = s.claudeSession(fmt.Sprint("s", i))
		all.Go(func() {
			b.hook("SessionStart", nil)
			for number := range turns {
				b.turn(number, number != 1)
			}
			b.hook("SessionEnd", nil)
		})
	}
	all.Wait()
	steps := conversations * turns
	require.Eventually(t, func() bool {
		return s.flushesAreOver() && s.hookedEvents("session.run") >= steps && s.flushesAreOver()
	}, 3*time.Minute, 200*time.Millisecond)
	// A flush that found nothing left to do may still be on its way.
	s.hone("hook", "claude-code", "--flush")
	require.Eventually(t, s.flushesAreOver, time.Minute, 200*time.Millisecond)

	assert.Equal(t, steps, s.hookedEvents("session.run"))
	assert.Len(t, ask[[]hookEntry](s, "list", "--kind", "error"), steps)
	assert.Equal(t, steps, strings.Count(s.read(".git/hone/turns/ledger.jsonl"), "now build part"))
	report := s.try("doctor").stdout
	assert.Contains(t, report, "that hooks had missed")

	var waits []time.Duration
	for _, b := range sessions {
		waits = append(waits, b.waits...)
	}
	slices.Sort(waits)
	t.Logf("%d hooks: median %s, 99th percentile %s, longest %s", len(waits), waits[len(waits)/2], waits[len(waits)*99/100], waits[len(waits)-1])
	t.Logf("%d steps were kept from the hooks on purpose\n%s", 2*conversations, report)
}

func TestTheCycleCatchesUpWithASessionThatNeverEnded(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t).with("HONE_NOW=")
	b := busySession{codingSession: s.claudeSession("killed")}
	b.hook("SessionStart", nil)
	b.turn(1, false)
	assert.Empty(t, s.flushHooks())
	assert.Contains(t, s.hone("cycle", "--dry-run"), "Recorded 2 steps that hooks had missed")
	assert.Contains(t, s.hone("cycle"), "Recorded 2 steps that hooks had missed")
	assert.Len(t, s.flushHooks(), 1)
	assert.Contains(t, s.try("doctor").stdout, "1 typed turn made no entry")
}
