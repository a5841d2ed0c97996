package hook

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/model/change"
)

func TestGuardsNeedNoIndexAndSeeAllOfALongCommand(t *testing.T) {
	e := testworkspace.New(t)
	e.Write("AGENTS.md", "- No npm.\n- Ask before you push.\n")
	e.Write(change.GuardFile("block"), "rule: No npm.\nfile: AGENTS.md\ncheck: {run: npm}\n")
	e.Write(change.GuardFile("once"), "rule: Ask before you push.\nfile: AGENTS.md\ncheck: {run: git push, once: true}\n")
	e.W.Close()
	require.NoError(t, os.RemoveAll(e.W.Repo.PrivateDir()))
	tool := "Bash"
	stops := func(command string) bool {
		const layout = `{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":%q,"tool_input":{"command":%q}}`
		var answer bytes.Buffer
		Call{Host: "claude-code", Options: e.W.Options, Limit: time.Minute}.Answer(strings.NewReader(fmt.Sprintf(layout, e.Dir, tool, command)), &answer)
		return strings.Contains(answer.String(), `"deny"`)
	}
	filler := strings.Repeat("echo filler\n", 2000)
	assert.True(t, stops(filler+"npm ci\n"+filler))
	assert.True(t, stops("npm ci && git push"))
	assert.True(t, stops("git push"), "a blocked call does not use up the one stop")
	assert.False(t, stops("git push"))
	tool = "PowerShell"
	assert.True(t, stops(`cd .\web\; if ($?) { & npm.cmd ci }`))
	assert.Empty(t, Faults(e.Dir))
}
