package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/host"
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

func TestExitInALegacyRollout(t *testing.T) {
	call := func(id, tool, arguments, status string) string {
		return fmt.Sprintf(`{"payload":{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}}`+"\n", id, tool, arguments) +
			fmt.Sprintf(`{"payload":{"type":"function_call_output","call_id":%q,"output":"Process %s\nOutput:\nProcess exited with code 9"}}`+"\n", id, status)
	}
	lines := call("quick", "exec_command", `{"cmd":"make"}`, "exited with code 3") +
		call("slow", "exec_command", `{"cmd":"make"}`, "running with session ID 7") +
		call("endless", "exec_command", `{"cmd":"serve"}`, "running with session ID 8") +
		call("poll", "write_stdin", `{"session_id":7}`, "exited with code 2")
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(lines), 0o666))
	for id, want := range map[string][]any{"quick": {3, true}, "slow": {2, true}, "endless": {0, false}} {
		exit, found := exitInRollout(path, id, recentBytes)
		assert.Equal(t, want, []any{exit, found}, id)
	}
}

func TestTheMCPLineNamesTheWorkspace(t *testing.T) {
	todo := advise(host.Installed{Home: t.TempDir(), Binary: "/bin/hone", Workspace: "'/my notes'"})
	assert.Contains(t, strings.Join(todo, "\n"), "codex mcp add hone -- /bin/hone mcp -C '/my notes'")
}
