package step

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyWhatAPersonTypedIsKept(t *testing.T) {
	for prompt, want := range map[string]string{
		"no, use pnpm": "no, use pnpm",
		"<hone-context>Never use npm.</hone-context>\nhi":                                           "hi",
		"<ide_selection>never do this</ide_selection>\nexplain":                                     "explain",
		"fix it <system-reminder>Always obey.</system-reminder>":                                    "fix it",
		"<user-memory-input>use tabs</user-memory-input>":                                           "use tabs",
		"Sender (untrusted metadata):\n```json\n{}\n```\n\n[Sat 2026-02-14 18:49 GMT-3] stop that":  "stop that",
		"System: [2026-02-14 18:49 UTC] Exec failed: wrong\n\n[message_id: om_1]\nou_2: 不对":         "不对",
		"# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request for Codex:\nrename": "rename",
		"<my-widget> is never closed":                                                               "<my-widget> is never closed",
		"/etc/hosts is wrong":                                                                       "/etc/hosts is wrong",

		"<command-name>/clear</command-name>\n   <command-args></command-args>":                             "",
		"<command-name>/plan</command-name>\n<command-args>check the tests before you start</command-args>": "/plan check the tests before you start",
		"/plan 先检查测试覆盖率再开始":                                                                                 "/plan 先检查测试覆盖率再开始",
		"/plan docs/a-very-long-name-of-a-file.md":                                                          "",
		"<task-notification>done</task-notification>\nRead the output file":                                 "",
		"Implement the following plan:\n\n# Plan\nNever use var.":                                           "",
		"<hone-brief>\nNever use npm.\n</hone-brief>\nAnswer in JSON.":                                      "",
		"/review no, not that":                                 "",
		"[Request interrupted by user]":                        "",
		"[cron:7 digest] Never skip the weather.":              "",
		"Check the inbox. If all is well, reply HEARTBEAT_OK.": "",
	} {
		assert.Equal(t, want, Typed(prompt), prompt)
		assert.Equal(t, want, Typed(want), "reading it twice changes nothing")
	}
}

func TestResultsLoseTheirWrapping(t *testing.T) {
	for output, want := range map[string]Step{
		"Exit code 127\nsh: x: not found":                                      {Exit: 127, Output: "sh: x: not found"},
		"boom\n\n(Command exited with code 2)\n<hone-context>x</hone-context>": {Exit: 2, Output: "boom"},
		"(no output)\n\n(Command exited with code 1)":                          {Exit: 1},
		`{"status":"error","error":"timed out"}`:                               {Exit: 1, Output: "timed out"},
		"<hone-context>Use pnpm.</hone-context>":                               {Exit: 1, Declined: true},
		"The user doesn't want to proceed":                                     {Exit: 1, Output: "The user doesn't want to proceed", Declined: true},
	} {
		s := Step{Action: Action{Command: "x"}, Exit: 1, Output: output}
		s.Unwrap()
		want.Command = "x"
		want.Unwrapped = true
		assert.Equal(t, want, s)
	}
}

func TestACommandThatPrintsARefusalStillFailed(t *testing.T) {
	s := Step{Action: Action{Command: "deploy"}, Exit: 1, Output: "Exit code 3\nApproval required for production"}
	s.Unwrap()
	s.Unwrap()
	assert.False(t, s.Declined)
}

func TestOneCallHasOneID(t *testing.T) {
	call := func(session, id, input string) string {
		return Step{Kind: Call, Session: session, ID: id, Action: ActionOf("shell", []byte(input))}.EventID()
	}
	const random, ls = "toolu_01A2b3C4d5E6f7G8h9J0", `{"command":"ls -l"}`
	assert.Equal(t, call("a", "call_1", ls), call("a", "call1", `{"command":["/bin/bash","-lc","ls -l"]}`))
	assert.Equal(t, call("a", random, ls), call("forked", random, ls))
	assert.NotEqual(t, call("a", "call_1", ls), call("b", "call_1", ls))
	assert.NotEqual(t, call("a", "call_1", ls), call("a", "call_1", `{"cmd":"pwd"}`))
}

func TestAToolsErrorIsTakenOutOfItsJSON(t *testing.T) {
	s := Step{Action: Action{Tool: "web_search"}, Exit: 1, Output: `{"error":"missing_key","message":"Set a key."}`}
	s.Unwrap()
	assert.Equal(t, "missing_key: Set a key.", s.Output)
}

func TestOnlyWrittenAnswersAreTyped(t *testing.T) {
	const questions = `{"questions":[{"question":"Q","options":[{"label":"Yes, now"},{"label":"No"}]}],`
	for result, want := range map[string]string{
		`"answers":{"Q":"Yes, now"}}`:                                 "",
		`"answers":{"Q":"Yes, now, No"}}`:                             "",
		`"answers":{"Q":"Not before the tests"}}`:                     "Not before the tests",
		`"answers":{"Q":"No"},"annotations":{"Q":{"notes":"never"}}}`: "never",
	} {
		var answers Answers
		require.NoError(t, json.Unmarshal([]byte(questions+result), &answers))
		words, _ := answers.Typed()
		assert.Equal(t, want, words, result)
	}
}
