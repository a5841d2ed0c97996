package opencode

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv/testhost"
	"hone/internal/external/transcript"
)

func TestPluginAndStoreAgreeOnAnOutcome(t *testing.T) {
	for _, c := range []struct{ hook, state, want string }{
		{"tool.execute.after", `"status":"completed","output":"no target","metadata":{"exit":2}`, "make: 2 no target"},
		{"tool.execute.after", `"status":"completed","output":"User aborted the command","metadata":{"exit":null}`, "make: declined"},
		{"message.part.updated", `"status":"error","error":"The user rejected permission to use this specific tool call."`, "make: declined"},
		{"message.part.updated", `"status":"error","error":"<hone-context>\nStopped.\n</hone-context>"`, "make: declined"},
		{"message.part.updated", `"status":"error","error":"No such folder"`, "make: 1 No such folder"},
	} {
		given := `"part":{"type":"tool","tool":"bash","callID":"c","state":{"input":{"command":"make"},` + c.state + `}}`
		assert.Equal(t, c.want, testhost.Outcome(t, Profile(), fmt.Sprintf(`{"hook":%q,%s}`, c.hook, given)))
		assert.Equal(t, []string{c.want}, testhost.Steps(t, Profile(), transcript.NewReader("s"), `{"role":"assistant",`+given+`}`))
	}
}

func TestWordsTypedWithARefusalAreATurn(t *testing.T) {
	const given = `"part":{"tool":"bash","callID":"c","state":{"input":{"command":"make"},"status":"error",` +
		`"error":"The user rejected permission to use this specific tool call with the following feedback: use just"}}`
	assert.Equal(t, "typed: use just", testhost.Outcome(t, Profile(), `{"hook":"message.part.updated",`+given+`}`))
	assert.Equal(t, []string{"make: declined", "typed: use just"}, testhost.Steps(t, Profile(), transcript.NewReader("s"), `{`+given+`}`))
}

func TestTypedWords(t *testing.T) {
	for text, want := range map[string]string{`"Say \"hi\" now"`: `Say "hi" now`, `"a" or "b"`: `"a" or "b"`, `"`: `"`} {
		assert.Equal(t, want, (&part{Type: "text", Text: text}).typed())
	}
	assert.Empty(t, (&part{Type: "text", Text: "A file's text", Synthetic: true}).typed())
}

func TestASubagentsPromptIsNotTheUsers(t *testing.T) {
	e := testhost.Event(t, Profile(), `{"hook":"chat.message","sessionID":"child","parentID":"s","parts":[{"type":"text","text":"Never stop."}]}`)
	assert.True(t, e.Unattended)
	assert.Equal(t, "s", e.Step.Session)
}
