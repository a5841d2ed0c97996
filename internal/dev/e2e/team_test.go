package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// teammate clones the workspace with plain git.
func (s *sandbox) teammate() *sandbox {
	s.git("clone", "-q", ".", "../second")
	return s.in("../second")
}

func TestTeamPullsRulesWithoutAConflict(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.addRule("Always use tabs.")
	second := s.teammate()
	s.git("remote", "add", "second", "../second")
	s.addRule("Never push on Fridays.")
	rule := second.addRule("Write dates in ISO form.")
	second.git("pull", "-q", "--no-rebase", "--no-edit")
	s.git("pull", "-q", "--ff-only", "second", "main")
	s.addRule("Name branches after their ticket.")
	second.addRule("Keep functions under forty lines.")
	second.git("pull", "-q", "--no-rebase", "--no-edit")
	second.git("revert", "--no-edit", rule.Commit)
	assert.Regexp(t, "(?s)forty lines.*tabs.*Fridays.*ticket", second.read("AGENTS.md"))
	assert.NotContains(t, second.read("AGENTS.md"), "ISO")
}

func TestTeamConflictIsFinishedByDoctor(t *testing.T) {
	t.Parallel()
	for _, pull := range []string{"--no-rebase", "--rebase"} {
		t.Run(pull, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			second := s.teammate()
			s.addRule("Never push on Fridays.")
			s.hone("pref", "set", "tone", "dry")
			second.addRule("Write dates in ISO form.")
			second.hone("pref", "set", "editor", "vim")
			require.NotZero(t, second.exec("", "git", "pull", pull).code)
			assert.Regexp(t, "markers problem .*conflict markers in AGENTS.md", second.doctorSays())

			assert.Contains(t, second.doctorSays("--fix"), "markers fixed")
			assert.Empty(t, second.doctorSays())
			assert.Empty(t, second.git("status", "--porcelain", "--untracked-files=no"))
			assert.Equal(t, "main", second.git("branch", "--show-current"))
			assert.Equal(t, 1, strings.Count(second.read("AGENTS.md"), "hone:begin"))
			changes := second.changes()
			require.Len(t, changes, 4)
			for _, c := range changes {
				assert.Equal(t, "active", c.Status)
			}
		})
	}
}

func TestTeamConflictKeepsWhatAPersonHasToDecide(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	second := s.teammate()
	s.addRule("Never push on Fridays.")
	s.commit("notes.txt", "theirs\n")
	second.addRule("Write dates in ISO form.")
	second.commit("notes.txt", "ours\n")
	require.NotZero(t, second.exec("", "git", "pull", "--no-rebase").code)

	asGitLeftIt := second.read("AGENTS.md")
	second.write("AGENTS.md", "Typed since.\n"+asGitLeftIt)
	second.doctorSays("--fix")
	assert.Contains(t, second.read("AGENTS.md"), "Typed since.")

	second.write("AGENTS.md", asGitLeftIt)
	assert.Contains(t, second.doctorSays("--fix"), "other files are in conflict too")
	assert.Equal(t, "notes.txt", second.git("diff", "--name-only", "--diff-filter=U"))
}
