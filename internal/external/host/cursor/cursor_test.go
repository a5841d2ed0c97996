package cursor

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv/testhost"
)

func TestOutcomes(t *testing.T) {
	for fields, want := range map[string]string{
		`"postToolUse","tool_output":"{\"exitCode\":2,\"stdout\":\"no target\"}"`:      "make: 2 no target",
		`"postToolUse","tool_output":"{\"exitCode\":0,\"output\":\"built\"}"`:          "make: 0 built",
		`"postToolUse","tool_output":"started"`:                                        "make: unfinished",
		`"postToolUseFailure","error_message":"timed out","failure_type":"timeout"`:    "make: 1 timed out",
		`"postToolUseFailure","error_message":"no","failure_type":"permission_denied"`: "make: declined",
		`"postToolUseFailure","error_message":"no","is_interrupt":true`:                "make: declined",
	} {
		assert.Equal(t, want, testhost.Outcome(t, Profile(), `{"tool_name":"Shell","tool_input":{"command":"make"},"hook_event_name":`+fields+`}`))
	}
}

func TestFolder(t *testing.T) {
	assert.Equal(t, "/shop/web", (&payload{Dir: "/shop/web", Roots: []string{"/shop"}}).folder())
	assert.Equal(t, "c:/shop", (&payload{Roots: []string{"/c:/shop"}}).folder())
}
