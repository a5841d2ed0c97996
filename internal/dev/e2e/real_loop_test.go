package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestRealHostLearns follows one lesson from a failure into the model's prompt and out again, in every host that runs.
func TestRealHostLearns(t *testing.T) {
	hosts := map[string]func(*testing.T) *realHost{"claude-code": newRealClaudeCode, "codex": newCodexWithoutHone, "openclaw": newRealOpenClaw}
	maps.Copy(hosts, moreRealHosts)
	for name, start := range hosts {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			h.git("init", "-q")
			h.write("build.sh", buildScript)
			before := h.readSettings()
			workspace := ask[installPlan](h.sandbox, "install", name).Workspace
			h.afterInstall()
			h.write(filepath.Join(workspace, "skills/ship-site/SKILL.md"), "---\nname: ship-site\ndescription: Ship the site.\n---\nShip it.\n")

			rule := h.proposesARule()
			h.loadsOnceApproved(rule)
			h.guardsUntilReverted(rule)

			h.hone("uninstall", name)
			assert.Equal(t, before, h.readSettings())
		})
	}
}

// readSettings returns those of the host's settings files that exist.
func (h *realHost) readSettings() map[string]string {
	contents := map[string]string{}
	for _, name := range h.settings {
		if _, err := os.Lstat(h.path(name)); err == nil {
			contents[name] = h.read(name)
		}
	}
	return contents
}

type proposedRule struct{ ID, Text, Target string }

// timesIn counts the rule as a line of its own. A proposal may also be mentioned, or shown as a diff.
func (r proposedRule) timesIn(request string) int { return strings.Count(request, "\n- "+r.Text+"\n") }

// proposesARule has a command fail in three conversations.
func (h *realHost) proposesARule() proposedRule {
	t := h.t
	for conversation := range 3 {
		requests := h.model.during(h.converse, failingBuild, workingBuild)
		require.Equal(t, 3, len(requests)) //nolint:testifylint // Len would print them.
		h.occurs(true, requests[1], "missing required option --target")
		h.occurs(true, requests[0], "hone-lessons")
		h.hone("hook", h.name, "--flush")
		if conversation > 0 {
			h.occurs(true, requests[1], workingBuild) // The known fix comes with the failure at the latest.
		}
	}
	seen := ask[[]hookEntry](h.sandbox, "list", "--kind", "error")
	require.Len(t, seen, 3)
	assert.Equal(t, hookEntry{Command: failingBuild, Exit: 2, Output: "error: missing required option --target"},
		hookEntry{Command: seen[0].Command, Exit: seen[0].Exit, Output: seen[0].Output})
	read := ask[struct{ Added, Known int }](h.sandbox, "ingest", "--host", h.name)
	assert.Zero(t, read.Added, "the transcripts hold what the hooks saw")
	assert.GreaterOrEqual(t, read.Known, 6)

	h.hone("cycle")
	proposals := ask[[]proposedRule](h.sandbox, "proposals")
	require.Len(t, proposals, 1, h.hone("patterns", "--all"))
	require.Contains(t, proposals[0].Text, workingBuild)
	return proposals[0]
}

func (h *realHost) loadsOnceApproved(rule proposedRule) {
	assert.Zero(h.t, rule.timesIn(h.opening()), "the rule waits for approval")
	h.hone("approve", rule.ID)
	h.hone("pref", "set", "units", "metric, never furlongs")
	request := h.opening()
	assert.Equal(h.t, 1, rule.timesIn(request), "the rule is in the next request, once")
	h.occurs(true, request, "never furlongs")
	h.occurs(true, request, "ship-site")
}

func (h *realHost) guardsUntilReverted(rule proposedRule) {
	const command = failingBuild + "; echo $((6*7))-ran"
	h.guard(rule.ID, "--run", "build.sh", "--instead", "Ask the pipeline.")
	requests := h.model.during(h.converse, command)
	h.occurs(true, requests[len(requests)-1], "Ask the pipeline.")
	h.occurs(false, requests[len(requests)-1], "42-ran")

	h.hone("revert", rule.ID, "--yes")
	requests = h.model.during(h.converse, command)
	assert.Zero(h.t, rule.timesIn(requests[0]), "the rule is gone")
	h.occurs(true, requests[len(requests)-1], "42-ran")
}
