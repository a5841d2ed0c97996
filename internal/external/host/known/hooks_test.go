package known

import (
	"fmt"
	"strings"
	"testing"

	"hone/internal/external/hookio"
	"hone/internal/external/host/codex"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, host, text string) hookio.Event {
	t.Helper()
	profile, err := Host(host)
	require.NoError(t, err)
	e, err := profile.ReadEvent(strings.NewReader(text))
	require.NoError(t, err)
	return e
}

func TestOutcomes(t *testing.T) {
	const (
		claude   = `{"hook_event_name":"PostToolUse%s","tool_name":%q,"tool_input":{"command":"make"},%s}`
		openClaw = `{"hook":"after_tool_call","event":{"toolName":%q,"params":{"command":"make"},%s}}`
	)
	type outcome struct {
		exit                 int
		declined, unfinished bool
	}
	for name, c := range map[string]struct {
		host, text string
		want       outcome
	}{
		"success":         {"claude-code", fmt.Sprintf(claude, "", "Bash", `"tool_response":{"stdout":"Exit code 3"}`), outcome{}},
		"failure":         {"claude-code", fmt.Sprintf(claude, "Failure", "Bash", `"error":"Exit code 127\nno make"`), outcome{exit: 127}},
		"timeout":         {"claude-code", fmt.Sprintf(claude, "Failure", "Bash", `"error":"Command timed out"`), outcome{exit: 1}},
		"interrupted":     {"claude-code", fmt.Sprintf(claude, "", "Bash", `"tool_response":{"interrupted":true}`), outcome{declined: true}},
		"background":      {"claude-code", fmt.Sprintf(claude, "", "Bash", `"tool_response":{"backgroundTaskId":"b1"}`), outcome{unfinished: true}},
		"other shapes":    {"claude-code", fmt.Sprintf(claude, "", "Grep", `"tool_response":{"content":7,"stdout":{}},"reason":[]`), outcome{}},
		"MCP error":       {"codex", fmt.Sprintf(claude, "", "mcp__a__b", `"tool_response":{"isError":true,"content":[{"text":"no"}]}`), outcome{exit: 1}},
		"no rollout":      {"codex", fmt.Sprintf(claude, "", "Bash", `"tool_response":"done","transcript_path":null`), outcome{unfinished: true}},
		"quiet failure":   {"openclaw", fmt.Sprintf(openClaw, "exec", `"result":{"details":{"status":"completed","exitCode":2}}`), outcome{exit: 2}},
		"killed":          {"openclaw", fmt.Sprintf(openClaw, "exec", `"error":"timed out","result":{"details":{"exitCode":null}}`), outcome{exit: 1}},
		"still running":   {"openclaw", fmt.Sprintf(openClaw, "exec", `"result":{"details":{"status":"running"}}`), outcome{unfinished: true}},
		"another's guard": {"openclaw", fmt.Sprintf(openClaw, "exec", `"error":"no","result":{"details":{"status":"blocked"}}`), outcome{exit: 1, declined: true}},
		"polled process":  {"openclaw", fmt.Sprintf(openClaw, "process", `"result":{"details":{"exitCode":2}}`), outcome{}},
		"failed search":   {"openclaw", fmt.Sprintf(openClaw, "web_search", `"result":{"details":{"status":"error"}}`), outcome{exit: 1}},
	} {
		e := read(t, c.host, c.text)
		assert.Equal(t, c.want, outcome{e.Step.Exit, e.Step.Declined, e.Unfinished}, name)
	}
}

func TestAudience(t *testing.T) {
	const ownerSpoke = `{"role":"user","content":"hi","__openclaw":{"senderIsOwner":true}}`
	for _, c := range []struct {
		key, messages string
		want          hookio.Audience
	}{
		{"agent:main:main", "", hookio.Owner},
		{"agent:group:main", "", hookio.Owner},
		{"agent:main:scratch", "", hookio.Owner},
		{"agent:main:telegram:direct:5", ownerSpoke, hookio.Owner},
		{"agent:main:telegram:direct:5", "", ""},
		{"", "", ""},
		{"agent:main:Slack:Channel:C1:thread:9", ownerSpoke, hookio.Shared},
		{"agent:main:global", ownerSpoke, hookio.Shared},
	} {
		e := read(t, "openclaw", fmt.Sprintf(`{"hook":"before_prompt_build","event":{"messages":[%s]},"ctx":{"sessionKey":%q}}`, c.messages, c.key))
		assert.Equal(t, c.want, e.Audience, c.key)
	}
}

func TestReadTakesAByteOrderMarkAndRefusesTooMuch(t *testing.T) {
	assert.Equal(t, "你好", read(t, "codex", "\ufeff{\r\n\"hook_event_name\":\"UserPromptSubmit\",\"prompt\":\"你好\"}").Step.Text)
	_, err := codex.Profile().ReadEvent(strings.NewReader(`{"prompt":"` + strings.Repeat("a", hookio.MaxBytes)))
	assert.ErrorContains(t, err, "over the limit")
}
