package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRealClaudeCodeAsModelCommand(t *testing.T) {
	h := newRealClaudeCode(t)
	h.hone("install", "claude-code")
	h.servesAsModelCommand()
}

func TestRealCodexAsModelCommand(t *testing.T) {
	newRealCodex(t).servesAsModelCommand()
}

// servesAsModelCommand has a build fail in two conversations, and the host's own program word the rule.
func (h *realHost) servesAsModelCommand() {
	const rule = "Build the site with `" + workingBuild + "`; the script has no default target."
	t := h.t
	elsewhere := h.repository("../blog")
	h.sandbox = h.repository("../shop")
	h.commit("build.sh", buildScript)
	for range 2 {
		h.model.during(h.converse, failingBuild, workingBuild)
	}
	h.hone("hook", h.name, "--flush")
	h.hone("config", "set", "model.command", h.name)
	evidence := h.brief().Evidence
	require.NotEmpty(t, evidence)
	failure := evidence[len(evidence)-1] // Some hosts pass a script's prompt off as the user's, which comes first.
	require.Equal(t, "failure", failure.Kind)

	h.model.say(fmt.Sprintf("Here it is:\n```json\n{\"lessons\": [{\"text\": %q, \"sources\": [%q]}]}\n```", rule, failure.ID))
	var answer reflected
	sent := h.model.during(func() { answer = ask[reflected](h.sandbox, "reflect") })
	h.model.say("Done.")
	require.Equal(t, 1, len(sent)) //nolint:testifylint // Len would print them.
	h.occurs(true, sent[0], "missing required option --target")
	for _, shellTool := range []string{"\nexec_command\n", "\nBash\n", "\nbash\n", "\nrun_shell_command\n"} {
		h.occurs(false, sent[0], shellTool)
	}
	require.Len(t, answer.Proposals, 1, answer.Skipped)

	h.hone("hook", h.name, "--flush")
	h.hone("ingest", "--host", h.name)
	assert.Empty(t, h.brief().Evidence, "hone does not learn from its own call")

	h.hone("approve", answer.Proposals[0].ID)
	assert.Equal(t, 1, strings.Count(h.opening(), rule))
	h.sandbox = elsewhere
	h.occurs(false, h.opening(), rule)
}
