package hook

import (
	"encoding/json"
	"io"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
)

type fields = map[string]any

// agent plays a host in one conversation.
type agent struct {
	*testworkspace.Env
	t *testing.T
	// files is where the host keeps its transcripts.
	files *testenv.Folder
}

func newAgent(t *testing.T) agent {
	return agent{testworkspace.New(t), t, testenv.NewFolder(t)}
}

func (a agent) encode(payload fields) string {
	text, err := json.Marshal(payload)
	require.NoError(a.t, err)
	return string(text)
}

func (a agent) send(host string, payload fields) {
	Call{Host: host, Options: a.W.Options, Limit: time.Minute}.Answer(strings.NewReader(a.encode(payload)), io.Discard)
	require.Empty(a.t, Faults(a.Dir))
}

func (a agent) claudePayload(event string, more fields) fields {
	payload := fields{"hook_event_name": event, "session_id": "s", "cwd": a.Dir, "transcript_path": a.files.Path("s.jsonl")}
	maps.Copy(payload, more)
	return payload
}

func (a agent) claude(event string, more fields) {
	a.send("claude-code", a.claudePayload(event, more))
}

func (a agent) openClaw(hook string, event fields) {
	ctx := fields{"agentId": "main", "sessionKey": "agent:main:main", "sessionId": "s", "workspaceDir": a.Dir}
	a.send("openclaw", fields{"hook": hook, "event": event, "ctx": ctx})
}

func failedCall(id, command string) fields {
	return fields{"tool_name": "Bash", "tool_use_id": id, "tool_input": fields{"command": command}, "error": notFound(command)}
}

func notFound(command string) string {
	return "Exit code 127\nbash: " + command + ": command not found"
}

// claudeLine is a line of the conversation's transcript.
func (a agent) claudeLine(kind string, content any) string {
	return a.encode(fields{"type": kind, "sessionId": "s", "cwd": a.Dir, "timestamp": a.W.Now, "message": fields{"content": content}}) + "\n"
}

func (a agent) failureLines(id, command string) string {
	return a.claudeLine("assistant", []fields{{"type": "tool_use", "id": id, "name": "Bash", "input": fields{"command": command}}}) +
		a.claudeLine("user", []fields{{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": notFound(command)}})
}

func (a agent) drain() (intake capture.Intake) {
	require.NoError(a.t, review.Update(a.W, func(tx *review.Tx) error { return Drain(tx, &intake) }))
	return intake
}

func (a agent) catchUp(transcripts []Followed) int {
	added, err := CatchUp(a.W, transcripts)
	require.NoError(a.t, err)
	return added
}

// entries drains the spool, and returns all that the ledger then has.
func (a agent) entries() (all []*entry.Record) {
	a.drain()
	patterns, err := a.W.Patterns(1)
	require.NoError(a.t, err)
	for _, p := range patterns {
		all = append(all, p.Entries...)
	}
	return all
}
