package openclaw

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/transcript"
)

func TestHooksAndTranscriptsAgreeOnAFailure(t *testing.T) {
	for details, want := range map[string]int{
		`{"status":"completed"}`:       0,
		`{"status":"error"}`:           1,
		`{"error":"missing_key"}`:      1,
		`{"error":{"message":"down"}}`: 1,
		`{"error":true}`:               1,
		`{"error":false}`:              0,
		`{"error":null}`:               0,
		`{"error":""}`:                 0,
	} {
		line := `{"type":"message","message":{"role":"toolResult","toolName":"web_search","isError":false,"details":` + details + "}}"
		found, err := transcript.NewReader("s").Read([]byte(line), readLine)
		require.NoError(t, err)
		assert.Equal(t, want, found.Steps[0].Exit, details)

		e, err := readEvent(strings.NewReader(`{"hook":"after_tool_call","event":{"toolName":"web_search","result":{"details":` + details + "}}}"))
		require.NoError(t, err)
		assert.Equal(t, want, e.Step.Exit, details)
		assert.Equal(t, found.Steps[0].Output, e.Step.Output, details)
	}
}
