package claudecode

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/transcript"
)

func queue(operation, content string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, content)
}

func prompt(entrypoint, text string) string {
	return fmt.Sprintf(`{"type":"user","entrypoint":%q,"message":{"content":%q}}`, entrypoint, text)
}

func TestTypedTurns(t *testing.T) {
	const attachment = `{"type":"attachment","attachment":{"type":"queued_command","prompt":"a"}}`
	const asked = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"q","name":"AskUserQuestion"}]}}`
	const answered = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"q"}]},` +
		`"toolUseResult":{"questions":[{"question":"Q"}],"answers":{"Q":"a"}}}`
	enqueue := queue("enqueue", "a")
	remove := queue("remove", "")
	for name, c := range map[string]struct{ lines, want []string }{
		"given in mid-turn":         {[]string{enqueue, queue("enqueue", "b"), remove, remove}, []string{"a", "b"}},
		"and repeated":              {[]string{enqueue, remove, attachment}, []string{"a"}},
		"repeated first":            {[]string{enqueue, attachment, remove}, []string{"a"}},
		"given after the turn":      {[]string{enqueue, queue("dequeue", ""), prompt("cli", "a"), remove}, []string{"a"}},
		"taken back":                {[]string{enqueue, queue("popAll", "a"), remove}, nil},
		"a notification":            {[]string{queue("enqueue", `{"task_id":"7"}`), remove}, nil},
		"an answer to a question":   {[]string{asked, answered}, []string{"a"}},
		"claude -p":                 {[]string{enqueue, prompt("sdk-cli", "a"), prompt("sdk-cli", "b"), remove}, nil},
		"a program built on an SDK": {[]string{prompt("sdk-ts", "a"), prompt("sdk-ts", "b")}, []string{"b"}},
		"the desktop":               {[]string{prompt("claude-desktop", "a")}, []string{"a"}},
	} {
		reader := transcript.NewReader("s")
		var got []string
		for _, line := range c.lines {
			found, err := reader.Read([]byte(line), readLine)
			require.NoError(t, err, name)
			for _, s := range found.Steps {
				if s.Text != "" {
					got = append(got, s.Text)
				}
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}
