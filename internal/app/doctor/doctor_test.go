package doctor

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
)

const rule = "Install packages with pnpm."

func withRule(t *testing.T) *testreview.Env {
	e := testreview.New(t)
	e.Approve(e.ProposeRule(rule))
	return e
}

// notOK runs the checks, and returns the findings that need attention or got it.
func notOK(e *testreview.Env, fix bool) []Finding {
	return slices.DeleteFunc(Run(e.Reopen(), fix), func(f Finding) bool { return f.Status == OK })
}

func TestAHealthyWorkspaceHasNoFindings(t *testing.T) {
	assert.Empty(t, notOK(withRule(t), false))
}

func TestEachFaultIsFoundAndItsFileLeftAlone(t *testing.T) {
	for _, c := range []struct {
		name, file, old, replacement string
		check                        string
		level                        Level
		detail                       string
	}{
		{"a lost marker", "AGENTS.md", "<!-- hone:end -->", "", "markers", Problem, "has no <!-- hone:end -->"},
		{"a deleted rule", "AGENTS.md", "- " + rule + "\n", "", "rules", Problem, "has vanished from the file"},
		{"a reworded rule", "AGENTS.md", "pnpm", "yarn", "rules", Warning, "was edited by hand"},
		{"a secret", "AGENTS.md", "Be careful.", "password: hunter2x9", "secrets", Problem, "AGENTS.md:3 looks like a secret"},
		{"a long file", "AGENTS.md", "Be careful.", strings.Repeat("word ", 5000), "caps", Problem, "rules would be cut"},
		{"a misspelt setting", ".hone/config.yaml", "apply:", "aply:", "settings", Warning, "aply"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := withRule(t)
			broken := strings.Replace(e.Read(c.file), c.old, c.replacement, 1)
			e.Write(c.file, broken)
			findings := notOK(e, true)
			require.Len(t, findings, 1)
			assert.Equal(t, c.check, findings[0].Check)
			assert.Equal(t, c.level, findings[0].Status)
			assert.Contains(t, findings[0].Detail, c.detail)
			assert.NotEmpty(t, findings[0].Remedy)
			assert.Equal(t, broken, e.Read(c.file))
		})
	}
}

func TestFaultsThatFixMends(t *testing.T) {
	for file, content := range map[string]string{
		".learnings/ERRORS.md": "## [ERR-20260301-001] build\n### Summary\nThe linker ran out of memory.\n",
		"AGENTS.md": "<!-- hone:begin -->\n<<<<<<< HEAD\n<!-- hone:aaaaaa -->\n- One.\n<!-- /hone:aaaaaa -->\n=======\n" +
			"<!-- hone:bbbbbb -->\n- Two.\n<!-- /hone:bbbbbb -->\n>>>>>>> theirs\n<!-- hone:end -->\n",
	} {
		t.Run(file, func(t *testing.T) {
			e := testreview.New(t)
			e.Write(file, content)
			findings := notOK(e, false)
			require.Len(t, findings, 1)
			assert.True(t, findings[0].Fixable)

			findings = notOK(e, true)
			require.Len(t, findings, 1, "without --fix it was left")
			assert.Equal(t, Fixed, findings[0].Status)
			assert.Empty(t, notOK(e, false))
		})
	}
}

func TestAnotherProgramsLockIsReportedAndKept(t *testing.T) {
	e := testreview.New(t)
	e.Write(".git/index.lock", "")
	findings := notOK(e, true)
	require.Len(t, findings, 1)
	assert.Equal(t, "locks", findings[0].Check)
	assert.FileExists(t, e.Path(".git/index.lock"))
}
