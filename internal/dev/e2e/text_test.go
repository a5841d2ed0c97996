package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTypedTextStaysText(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	assert.Contains(t, s.try("pref", "set", "notes", "they are in @~/notes.txt").String(), "backticks were added")
	assert.Contains(t, s.read("USER.md"), "they are in `@~/notes.txt` ")

	p := s.propose("Always return Map<String, Int> from parsers.")
	assert.Contains(t, p.Diff, "+- Always return Map<String, Int> from parsers.\n")
	assert.Empty(t, p.Warnings)
	assert.Contains(t, s.try("approve", p.ID, "--text", "Return List<Int>.").String(), "backticks were added")
	assert.Contains(t, s.read("AGENTS.md"), "- Return `List<Int>`.\n")

	id := ask[logged](s, "log", "learning", "Always use tabs.").ID
	for _, target := range []string{"~/.claude/CLAUDE.md", "~root/notes.md"} {
		s.fails(3, "promote", id, "--target", target)
	}
	assert.Equal(t, "TOOLS.md", ask[struct{ Target string }](s.with("HOME="+s.path(".")), "promote", id, "--target", "~/TOOLS.md").Target)
}
