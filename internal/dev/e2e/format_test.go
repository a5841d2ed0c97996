package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The fixture is what the first release stored, and its answers what that release read back. Neither is ever regenerated.
func TestAFormat1WorkspaceOpensWhole(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs("../../../testdata/format-1")
	require.NoError(t, err)
	s := newFolder(t)
	s.now = time.Date(2026, 3, 2, 18, 0, 0, 0, time.UTC)
	s.git("clone", "--quiet", filepath.Join(fixture, "workspace.bundle"), ".")
	s.hone("migrate")

	type row = map[string]json.RawMessage
	answers := map[string][]row{}
	counts := map[string]int{}
	for line := range strings.Lines(s.read(filepath.Join(fixture, "answers.jsonl"))) {
		var stored struct {
			Ask string
			Row row
		}
		require.NoError(t, json.Unmarshal([]byte(line), &stored))
		if answers[stored.Ask] == nil {
			answers[stored.Ask] = ask[[]row](s, strings.Fields(stored.Ask)...)
		}
		require.Greater(t, len(answers[stored.Ask]), counts[stored.Ask], stored.Ask)
		// A later release may add fields.
		for field, want := range stored.Row {
			assert.JSONEq(t, string(want), string(answers[stored.Ask][counts[stored.Ask]][field]), "%s of %s", field, line)
		}
		counts[stored.Ask]++
	}
	for question, rows := range answers {
		assert.Len(t, rows, counts[question], question)
	}
	assert.Equal(t, 5, ask[struct{ Count int }](s, "trends", "30").Count)
	assert.Contains(t, s.hone("graph", "tag:payments"), "restored every Monday")

	changes := s.changes()
	rule := changes[slices.IndexFunc(changes, func(c changeRow) bool { return c.Status == "active" })]
	s.hone("revert", rule.ID, "--yes")
	assert.NotContains(t, s.read("AGENTS.md"), "pnpm install")
	s.hone("approve", s.proposals()[0].ID)
	s.hone("cycle")
}
