package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// dropLines removes from AGENTS.md on disk each line that matches an expression.
func (s *sandbox) dropLines(expression string) {
	s.write("AGENTS.md", regexp.MustCompile(`(?m)^.*`+expression+`.*\n`).ReplaceAllString(s.read("AGENTS.md"), ""))
}

func TestRewrittenFileKeepsItsRulesInForce(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	tabs := s.addRule("Always use tabs.")
	dates := s.addRule("Write dates in ISO form.")
	fridays := s.addRule("Never push on Fridays.")
	s.dropLines("<!--")
	s.hone("revert", fridays.ID, "--yes")
	assert.NotContains(t, s.read("AGENTS.md"), "Fridays", "the markers are gone on disk only")
	assert.Contains(t, s.hone("cycle"), "Rule "+tabs.ID+" lost its markers")
	assert.Equal(t, "active", s.statusOfChange(tabs.ID))

	s.hone("revert", dates.ID, "--yes")
	assert.NotContains(t, s.read("AGENTS.md"), "ISO")
	assert.Equal(t, "reverted", s.statusOfChange(dates.ID))

	assert.Contains(t, s.doctorSays("--fix"), "rules fixed")
	assert.Contains(t, s.read("AGENTS.md"), "<!-- hone:"+tabs.ID+" -->\n- Always use tabs.\n")
	assert.Equal(t, 1, strings.Count(s.read("AGENTS.md"), "Learned rules"))
	assert.Equal(t, 1, strings.Count(s.read("AGENTS.md"), "tabs"))
	assert.Empty(t, s.doctorSays())
	assert.Empty(t, s.git("status", "--porcelain", "AGENTS.md"))
}

func TestRewrittenFileLosesNoRuleSilently(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	stale := s.read("AGENTS.md")
	rule := s.addRule("Always use tabs.")
	s.write("AGENTS.md", stale+"A new line.\n")
	assert.Contains(t, s.hone("cycle"), "put it back: hone restore "+rule.ID)
	require.Equal(t, "reverted", s.statusOfChange(rule.ID))

	before := s.footprint()
	assert.Contains(t, s.hone("restore", rule.ID, "--dry-run"), "+- Always use tabs.")
	assert.Equal(t, before, s.footprint())
	s.hone("restore", rule.ID)
	assert.Equal(t, "active", s.statusOfChange(rule.ID))
	assert.Equal(t, "promoted", s.entries()[0].Status)
	assert.Contains(t, s.read("AGENTS.md"), "A new line.")
	assert.Empty(t, s.doctorSays())

	whole := s.read("AGENTS.md")
	s.dropLines("/hone:")
	assert.Contains(t, s.hone("cycle"), "Held back AGENTS.md: hone's markers are broken")
	s.hone("restore")
	assert.Equal(t, whole, s.read("AGENTS.md"))

	s.hone("revert", rule.ID, "--yes")
	assert.Contains(t, s.fails(3, "restore", rule.ID), "not lost")
}

func TestRewrittenFileKeepsTheUsersOwnLine(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.addRule("Always use tabs.")
	s.commit("AGENTS.md", "- Always use tabs.\n\n"+s.read("AGENTS.md"))
	s.write("AGENTS.md", "- Always use tabs.\n")
	s.hone("revert", rule.ID, "--yes")
	assert.Equal(t, "- Always use tabs.\n", s.read("AGENTS.md"))
}

func TestDoctorsRemedyBringsBackARuleThatHasNoEntry(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("pref", "set", "tone", "dry")
	s.commit("USER.md", "# Rewritten\n")

	remedy := regexp.MustCompile(`if that was not meant: hone (.*)`).FindStringSubmatch(s.hone("doctor"))
	require.NotNil(t, remedy)
	s.hone(strings.Fields(remedy[1])...)
	assert.Contains(t, s.read("USER.md"), "tone: dry")
	assert.Contains(t, s.read("memory/preferences.json"), "dry")
}

func TestRevertRemovesEveryCopyOfARule(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.addRule("Always use tabs.")
	s.commit("CLAUDE.md", s.read("AGENTS.md"))
	s.commit("docs/Agent notes.md", s.read("AGENTS.md"))
	s.git("rm", "-q", "AGENTS.md")
	s.git("commit", "-qm", "Rename")
	s.hone("revert", rule.ID, "--yes")
	assert.NotContains(t, s.read("CLAUDE.md")+s.read("docs/Agent notes.md"), "tabs")
	assert.Equal(t, "reverted", s.statusOfChange(rule.ID))
}
