package hook

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const noTarget = "make: *** No rule to make target 'all'.  Stop."

func TestClaudeCodesBackgroundCommandIsRecordedWhenItEnds(t *testing.T) {
	a := newAgent(t)
	a.claude("PostToolUse", fields{
		"tool_name": "Bash", "tool_use_id": "c1", "tool_input": fields{"command": "make all"}, "tool_response": fields{"backgroundTaskId": "b1"},
	})
	assert.Zero(t, a.drain().Added)
	a.files.Write("tasks/b1.output", noTarget)
	notification := "<task-notification><task-id>b1</task-id><output-file>" + a.files.Path("tasks/b1.output") +
		`</output-file><status>failed</status><summary>Background command "make all" failed with exit code 2</summary></task-notification>`
	a.claude("UserPromptSubmit", fields{"prompt": notification})
	a.claude("UserPromptSubmit", fields{"prompt": notification})
	entries := a.entries()
	require.Len(t, entries, 1)
	assert.Equal(t, []any{"make all", 2, noTarget}, []any{entries[0].Command, *entries[0].Exit, entries[0].Output})
}

func TestOpenClawsSlowCommandIsRecordedWhenItEnds(t *testing.T) {
	poll := func(a agent, details fields) {
		details["sessionId"] = "quiet-harbor"
		result := fields{"content": noTarget + "\n\nProcess exited with code 2.", "details": details}
		a.openClaw("after_tool_call", fields{"toolName": "process", "toolCallId": "c2", "params": fields{"action": "poll"}, "result": result})
	}
	for name, end := range map[string]func(agent){
		"polled": func(a agent) {
			poll(a, fields{"status": "running"})
			poll(a, fields{"status": "failed", "exitCode": 2})
		},
		"announced": func(a agent) {
			a.openClaw("before_prompt_build", fields{"prompt": "System: [2026-03-02 09:00:00 UTC] Exec failed (quiet-ha, code 2) :: " + noTarget})
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			result := fields{"content": "Command still running", "details": fields{"status": "running", "sessionId": "quiet-harbor"}}
			a.openClaw("after_tool_call", fields{"toolName": "exec", "toolCallId": "c1", "params": fields{"command": "make all"}, "result": result})
			end(a)
			entries := a.entries()
			require.Len(t, entries, 1)
			assert.Equal(t, []any{"make all", 2, noTarget}, []any{entries[0].Command, *entries[0].Exit, entries[0].Output})
		})
	}
}
