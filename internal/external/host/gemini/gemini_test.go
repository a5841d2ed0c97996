package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testhost"
	"hone/internal/external/transcript"
)

func TestHookAndTranscriptAgreeOnAnOutcome(t *testing.T) {
	wrapped := func(text string) string {
		return "<untrusted_context>\n" + text + "\nProcess Group PGID: 7\n</untrusted_context>"
	}
	for _, c := range []struct{ output, failure, want string }{
		{output: wrapped("Output: no target\nExit Code: 2"), want: "make: 2 no target"},
		{output: wrapped("Output: (empty)\nExit Code: 1\nBackground PIDs: 8, 9"), want: "make: 1"},
		{output: wrapped("Output: Exit Code: 3"), want: "make: 0 Exit Code: 3"},
		{output: wrapped("Output: log\nExit Code: 3\nof an old run"), want: "make: 0 log\nExit Code: 3\nof an old run"},
		{output: wrapped("Output: no\nExit Code: 2") + "\n\n<hook_context>Exit Code: 5</hook_context>", want: "make: 2 no"},
		{output: "Command was cancelled by user before it could complete.", want: "make: declined"},
		{failure: "Tool execution blocked: not today", want: "make: declined"},
		{failure: "[Operation Cancelled] Reason: no", want: "make: declined"},
		{failure: "Directory not found", want: "make: 1 Directory not found"},
	} {
		payload := fmt.Sprintf(`{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"make"},`+
			`"tool_response":{"llmContent":%q,"error":{"message":%q}}}`, c.output, c.failure)
		assert.Equal(t, c.want, testhost.Outcome(t, Profile(), payload))

		const message = `{"id":"m","type":"gemini","toolCalls":[{"id":"c","name":"run_shell_command","args":{"command":"make"},%s}]}`
		ended := fmt.Sprintf(`"status":"success","result":[{"functionResponse":{"response":{"output":%q,"error":%q}}}]`, c.output, c.failure)
		assert.Equal(t, []string{c.want},
			testhost.Steps(t, Profile(), transcript.NewReader("s"), fmt.Sprintf(message, `"status":"scheduled"`), fmt.Sprintf(message, ended)))
	}
}

func TestABackgroundCommandIsNoSuccess(t *testing.T) {
	assert.Equal(t, "make: unfinished", testhost.Outcome(t, Profile(), `{"hook_event_name":"AfterTool","tool_name":"run_shell_command",`+
		`"tool_input":{"command":"make"},"tool_response":{"llmContent":"Command moved to background (PID: 4)."}}`))
}

func TestOnlyTheUsersWordsAreATurn(t *testing.T) {
	assert.Equal(t, []string{"typed: Read @a.txt"}, testhost.Steps(t, Profile(), transcript.NewReader("s"),
		`{"id":"1","type":"user","content":[{"text":"<session_context>\nToday.\n</session_context>"}]}`,
		`{"$set":{"lastUpdated":"2026-03-02T09:00:00Z"}}`,
		`{"id":"2","type":"user","content":[{"text":"<hook_context>Rules</hook_context>\n\nRead @a.txt"},`+
			`{"text":"\n--- Content from referenced files ---"},{"text":"Never do that."}]}`,
		`{"id":"3","type":"user","content":[{"functionResponse":{"id":"c"}}]}`))
}

func TestASubagentBelongsToItsParentAndProject(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".project_root"), []byte("/shop\n"), 0o666))
	reader := transcript.NewReader("child")
	findProject(reader, filepath.Join(dir, "chats", "parent", "child.jsonl"))
	assert.Empty(t, testhost.Steps(t, Profile(), reader,
		`{"sessionId":"child","projectHash":"1","kind":"subagent"}`, `{"id":"1","type":"user","content":"Never stop."}`))
	assert.Equal(t, "parent", reader.Session)
	assert.Equal(t, "/shop", reader.Dir)

	child := filepath.Join(dir, "chats", "1a2b3c4d-5e", "child.jsonl")
	require.NoError(t, os.MkdirAll(filepath.Dir(child), 0o777))
	require.NoError(t, os.WriteFile(child, nil, 0o666))
	main := filepath.Join(dir, "chats", "session-2026-03-02T09-00-1a2b3c4d.jsonl")
	assert.Equal(t, []string{main, child}, withSubagents(main))
}

func TestSettingsCanNameFurtherInstructionFiles(t *testing.T) {
	t.Setenv(homeVar, t.TempDir())
	assert.Equal(t, []string{"GEMINI.md"}, projectFiles(nil))
	require.NoError(t, os.Mkdir(home(), 0o777))
	for _, names := range []string{`"AGENTS.md"`, `["AGENTS.md", "GEMINI.md"]`} {
		require.NoError(t, os.WriteFile(filepath.Join(home(), "settings.json"), []byte(`{"context": {"fileName": `+names+`}} // Mine.`), 0o666))
		assert.Equal(t, []string{"GEMINI.md", "AGENTS.md"}, projectFiles(nil))
	}
}
