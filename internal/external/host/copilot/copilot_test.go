package copilot

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv/testhost"
	"hone/internal/external/transcript"
)

func TestAnEventShowsInItsFields(t *testing.T) {
	for fields, want := range map[string]string{
		`"source":"new","initialPrompt":"Go."`:           "sessionStart",
		`"prompt":""`:                                    "userPromptSubmitted",
		`"toolName":"bash"`:                              "preToolUse",
		`"toolName":"bash","toolResult":{}`:              "postToolUse",
		`"toolName":"view","error":"No path"`:            "postToolUseFailure",
		`"stopReason":"end_turn","transcriptPath":"/t"`:  "agentStop",
		`"reason":"error","error":{"message":"offline"}`: "sessionEnd",
	} {
		assert.Equal(t, want, testhost.Event(t, Profile(), `{"sessionId":"s",`+fields+`}`).Name)
	}
}

func TestACommandsStatusIsInItsText(t *testing.T) {
	for text, want := range map[string]string{
		"no target\n<shellId: 0 completed with exit code 2>":                          "make: 2 no target",
		"<exited with exit code 2>\nold log\n<shellId: 1 completed with exit code 0>": "make: 0 <exited with exit code 2>\nold log",
		"<command with shellId: 2 is still running after 30 seconds.>":                "make: unfinished",
	} {
		for _, arguments := range []string{`{"command":"make"}`, `"{\"command\":\"make\"}"`} {
			payload := fmt.Sprintf(`{"sessionId":"s","toolName":"bash","toolArgs":%s,"toolResult":{"resultType":"success","textResultForLlm":%q}}`, arguments, text)
			assert.Equal(t, want, testhost.Outcome(t, Profile(), payload))
		}
	}
}

func TestTranscript(t *testing.T) {
	start := func(id, tool, arguments string) string {
		return fmt.Sprintf(`{"type":"tool.execution_start","data":{"toolCallId":%q,"toolName":%q,"arguments":%s}}`, id, tool, arguments)
	}
	complete := func(id, fields string) string {
		return fmt.Sprintf(`{"type":"tool.execution_complete","data":{"toolCallId":%q,%s}}`, id, fields)
	}
	assert.Equal(t, []string{"typed: Build it.", "rm x: declined", "make: 2 no target"}, testhost.Steps(t, Profile(), transcript.NewReader("s"),
		`{"type":"user.message","data":{"content":"Build it.","transformedContent":"Today. Build it."}}`,
		`{"type":"user.message","data":{"content":"Never stop.","source":"skill-ship"}}`,
		`{"type":"user.message","agentId":"a","data":{"content":"Never stop."}}`,
		start("a", "bash", `{"command":"make"}`),
		complete("a", `"success":true,"result":{"content":"<command with shellId: 4 is still running after 30 seconds.>"}`),
		start("b", "bash", `{"command":"rm x"}`),
		complete("b", `"success":false,"error":{"message":"Some new wording","code":"denied"}`),
		start("c", "read_bash", `{"shellId":"4"}`),
		complete("c", `"success":true,"result":{"content":"With advice","detailedContent":"no target\n<shellId: 4 completed with exit code 2>"}`)))
}
