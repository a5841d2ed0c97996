package hookio

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommandHookPayloads(t *testing.T) {
	const refusal = `"The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse pnpm"`
	const question = `"questions":[{"question":"Q","options":[{"label":"Yes"}]}]`
	for _, c := range []struct {
		payload string
		moment  Moment
		text    string
		exit    int
	}{
		{`"UserPromptSubmit","prompt":[{"text":"hi"}]`, Prompt, "hi", 0},
		{`"PostToolUseFailure","error":"Exit code 3\nboom"`, AfterCall, "", 3},
		{`"PostToolUse","tool_response":{"exit_code":2}`, AfterCall, "", 2},
		{`"PostToolUse","tool_response":{"questions":7,"answers":[]}`, AfterCall, "", 0},
		{`"PostToolUse","tool_response":{` + question + `,"answers":{"Q":"Yes"}}`, AfterCall, "", 0},
		{`"PostToolUse","tool_response":{` + question + `,"answers":{"Q":"later"}}`, Remark, "later", 0},
		{`"PostToolBatch","tool_calls":[{"tool_response":"ok"},{"tool_response":` + refusal + `}]`, Remark, "use pnpm", 0},
		{`"PostToolBatch","tool_calls":[{"tool_response":"log: the user said: hi"}]`, "", "", 0},
		{`"FromALaterRelease"`, "", "", 0},
	} {
		e, err := ReadCommandHook(strings.NewReader(`{"hook_event_name":`+c.payload+"}"), nil)
		require.NoError(t, err, c.payload)
		assert.Equal(t, []any{c.moment, c.text, c.exit}, []any{e.Moment, e.Step.Text, e.Step.Exit}, c.payload)
	}
}

func TestABadPayloadNamesItsFault(t *testing.T) {
	for payload, want := range map[string]string{"": "no payload", "[1]": "not a JSON object", "{}": "hook_event_name"} {
		_, err := ReadCommandHook(strings.NewReader(payload), nil)
		assert.ErrorContains(t, err, want)
	}
}
