package pi

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv/testhost"
	"hone/internal/external/transcript"
)

func TestExtensionAndTranscriptAgreeOnAnOutcome(t *testing.T) {
	for text, want := range map[string]string{
		"no target\n\n\nCommand exited with code 2": "make: 2 no target",
		"Another extension says no":                 "make: declined",
		"Command timed out after 5 seconds":         "make: 1 Command timed out after 5 seconds",
		"half\n\nCommand aborted":                   "make: declined",
		"<hone-context>\nStopped.\n</hone-context>": "make: declined",
	} {
		result := fmt.Sprintf(`"toolName":"bash","toolCallId":"c","isError":true,"content":[{"type":"text","text":%q}]`, text)
		assert.Equal(t, want, testhost.Outcome(t, Profile(), `{"event":{"type":"tool_result","input":{"command":"make"},`+result+`}}`))
		assert.Equal(t, []string{want}, testhost.Steps(t, Profile(), transcript.NewReader("s"),
			`{"type":"custom_message","customType":"hone","content":"Never do that."}`,
			`{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"c","name":"bash","arguments":{"command":"make"}}]}}`,
			`{"type":"message","message":{"role":"toolResult",`+result+`}}`))
	}
}
