package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExitInRolloutReadsPastLongLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	item := func(id string, exit, size int) string {
		return fmt.Sprintf(`{"payload":{"item":{"id":%q,"aggregated_output":%q,"exit_code":%d}}}`+"\n", id, strings.Repeat("x", size), exit)
	}
	lines := item("a", 9, 0) + item("a", 2, 200<<10) + `{"payload":{"call_id":"a"}}` + "\n" + item("ab", 0, 0) + `{"payload":{"item":{"id":"c"`
	require.NoError(t, os.WriteFile(path, []byte(lines), 0o666))
	exit, found := exitInRollout(path, "a", recentBytes)
	assert.Equal(t, []any{2, true}, []any{exit, found})
	_, found = exitInRollout(path, "c", recentBytes)
	assert.False(t, found)
}
