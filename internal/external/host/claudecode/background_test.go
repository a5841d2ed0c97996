package claudecode

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/transcript"
)

func notification(task, status, summary string) string {
	return fmt.Sprintf("<task-notification>\n<task-id>%s</task-id>\n<status>%s</status>\n<summary>%s</summary>\n</task-notification>", task, status, summary)
}

func TestWhatBecameOfACall(t *testing.T) {
	const (
		call   = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"make"}}]}}`
		result = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","is_error":%t,"content":"some new wording"}]},%s}`
		polled = `{"type":"user","toolUseResult":{"task":{"task_id":"b1","status":"failed","exitCode":4}}}`
	)
	started := fmt.Sprintf(result, false, `"toolUseResult":{"backgroundTaskId":"b1"}`)
	failed := notification("b1", "failed", `Background command "echo exit code 7" failed with exit code 2`)
	for name, c := range map[string]struct{ lines, want []string }{
		"still running":     {[]string{started}, nil},
		"failed":            {[]string{started, queue("enqueue", failed), prompt("cli", failed)}, []string{"make 2"}},
		"as an attachment":  {[]string{started, fmt.Sprintf(`{"attachment":{"type":"queued_command","prompt":%q}}`, failed)}, []string{"make 2"}},
		"worked":            {[]string{started, prompt("cli", notification("b1", "completed", `"make" completed (exit code 0)`))}, []string{"make 0"}},
		"stopped":           {[]string{started, prompt("cli", notification("b1", "killed", `"make" was stopped`))}, []string{"make declined"}},
		"another task":      {[]string{started, prompt("cli", notification("b12", "failed", "exit code 1"))}, nil},
		"polled":            {[]string{started, polled}, []string{"make 4"}},
		"denied":            {[]string{fmt.Sprintf(result, true, `"toolDenialKind":"permission-rule"`)}, []string{"make declined"}},
		"denied with words": {[]string{fmt.Sprintf(result, true, `"toolDenialKind":"user-rejected","userFeedback":"use just"`)}, []string{"make declined", "use just"}},
	} {
		reader := transcript.NewReader("s")
		var got []string
		for _, line := range append([]string{call}, c.lines...) {
			found, err := reader.Read([]byte(line), readLine)
			require.NoError(t, err, name)
			for _, s := range found.Steps {
				switch {
				case s.Declined:
					got = append(got, s.Command+" declined")
				case s.Command != "":
					got = append(got, fmt.Sprint(s.Command, " ", s.Exit))
				case s.Text != "":
					got = append(got, s.Text)
				}
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestOnlyATasksOwnOutputIsRead(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tasks")
	require.NoError(t, os.Mkdir(dir, 0o777))
	path := filepath.Join(dir, "b1.output")
	assert.Empty(t, taskOutput("b1", path))
	require.NoError(t, os.WriteFile(path, append(make([]byte, 1<<20), "the cause"...), 0o666))
	output := taskOutput("b1", path)
	assert.Less(t, len(output), 1<<20)
	assert.True(t, strings.HasSuffix(output, "the cause"))
	assert.Empty(t, taskOutput("b2", path))
}
