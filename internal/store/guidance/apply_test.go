package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
)

const rule = "- Use pnpm."

type env = testworkspace.Env

func addRule(path string) guidance.Request {
	return guidance.Request{Edits: []change.Edit{{Path: path, Slots: []slot.Edit{{ID: "abc123", To: rule}}}}}
}

func apply(e *env, request guidance.Request) (plan *guidance.Plan, err error) {
	err = e.W.Lock(func() error {
		by := guidance.Authorship{Author: gitrepo.Hone, When: testenv.Now, Message: "hone: test\n\nHone-Change: abc123\n"}
		plan, _, err = e.W.Editor.Apply(guidance.Commitment{Request: request, Authorship: by})
		return err
	})
	return plan, err
}

func TestARuleIsCommittedAndTheUsersEditsStayWhereTheyWere(t *testing.T) {
	e := testworkspace.New(t)
	e.Write("AGENTS.md", "Staged.\n"+testworkspace.Agents)
	e.Write("other.md", "Other.\n")
	e.Git("add", ".")
	e.Write("AGENTS.md", "Unstaged.\nStaged.\n"+testworkspace.Agents)
	_, err := apply(e, addRule("AGENTS.md"))
	require.NoError(t, err)

	committed := e.Git("show", "HEAD:AGENTS.md")
	assert.Contains(t, committed, rule)
	assert.Equal(t, "Staged.\n"+committed, e.Git("show", ":AGENTS.md"))
	assert.Equal(t, "Unstaged.\nStaged.\n"+committed+"\n", e.Read("AGENTS.md"))
	assert.Equal(t, "MM AGENTS.md\nA  other.md", e.Git("status", "--porcelain"))
	assert.Equal(t, "1\t0\tAGENTS.md", e.Git("show", "--numstat", "--format="), "the markers have their own commit")
}

func TestAnUntrackedFileIsFirstCommittedWhole(t *testing.T) {
	e := testworkspace.New(t)
	e.Write("SOUL.md", "Be kind.\n")
	_, err := apply(e, addRule("SOUL.md"))
	require.NoError(t, err)
	e.Git("revert", "--no-edit", "HEAD")
	assert.Contains(t, e.Read("SOUL.md"), "Be kind.")
	assert.NotContains(t, e.Read("SOUL.md"), rule)
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	for _, c := range []struct {
		cause, path string
		arrange     func(*env)
	}{
		{"HEAD is detached", "AGENTS.md", func(e *env) { e.Git("switch", "--quiet", "--detach") }},
		{"bisect is in progress", "AGENTS.md", func(e *env) { e.Git("bisect", "start") }},
		{"hone's own branch", "AGENTS.md", func(e *env) { e.Git("switch", "--quiet", "-c", "hone/proposal/x") }},
		{"deletion is not committed", "AGENTS.md", func(e *env) { e.Remove("AGENTS.md") }},
		{"UTF-16 or binary", "AGENTS.md", func(e *env) { e.Write("AGENTS.md", "\xff\xfeA\x00") }},
		{"filter=crypt", "AGENTS.md", func(e *env) { e.Write(".gitattributes", "*.md filter=crypt\n") }},
		{"ignored by git", "SOUL.md", func(e *env) { e.Write(".gitignore", "SOUL.md\n") }},
		{"over budget", "AGENTS.md", func(e *env) { e.W.Config.BlockBudget = 10 }},
		{"not a file inside the workspace", "../outside.md", func(*env) {}},
		{"holds no guidance", ".git/notes.md", func(*env) {}},
	} {
		t.Run(c.cause, func(t *testing.T) {
			e := testworkspace.New(t)
			c.arrange(e)
			state := func() string { return e.Git("status", "--porcelain=v2", "--branch", "--ignored") + e.Git("diff") }
			before := state()
			_, err := apply(e, addRule(c.path))
			require.ErrorContains(t, err, c.cause)
			assert.Equal(t, problem.Refusal, problem.ClassOf(err))
			assert.NotEmpty(t, problem.HintOf(err))
			assert.Equal(t, before, state())
			assert.False(t, guidance.Unfinished(e.W.Repo))
		})
	}
}

func TestASnapshotHoldsBackWhatIsUnsafeToCommit(t *testing.T) {
	e := testworkspace.New(t)
	e.Write("memory/plain.md", "A note.\n")
	e.Write("memory/.plain.md.swp", "An editor's file.\n")
	e.Write("memory/picture.md", "\x00\x00\x00\x01")
	e.Write("memory/token.md", "ghp_"+strings.Repeat("aB3dE6gH9", 4)+"\n")
	e.Write("memory/staged.md", "Staged.\n")
	e.Git("add", "memory/staged.md")
	e.Write("memory/staged.md", "Edited since.\n")
	plan, err := apply(e, guidance.Request{AsFound: []string{"memory"}})
	require.NoError(t, err)

	assert.Equal(t, "memory/plain.md", e.Git("show", "--name-only", "--format="))
	held := map[string]string{}
	for _, file := range plan.Held {
		held[file.Path] = file.Reason
	}
	want := map[string]string{"memory/picture.md": "binary", "memory/token.md": "secret", "memory/staged.md": "staged edits"}
	assert.Len(t, held, len(want))
	for path, reason := range want {
		assert.Contains(t, held[path], reason, path)
	}
}

func TestOnlyOtherPeoplesEditsCountAsRecentEdits(t *testing.T) {
	e := testworkspace.New(t)
	e.Commit("SOUL.md", "By hand.\n")
	_, err := apply(e, addRule("TOOLS.md"))
	require.NoError(t, err)
	for name, want := range map[string]bool{"SOUL.md": true, "TOOLS.md": false} {
		edited, err := e.W.Editor.EditedSince(name, testenv.Now.AddDate(0, 0, -1))
		require.NoError(t, err)
		assert.Equal(t, want, edited, name)
	}
}
