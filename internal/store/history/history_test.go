package history_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/store/history"
)

const rule = "Never put emoji in commit messages."

func TestWhatPlainGitDoesToARule(t *testing.T) {
	type env = testreview.Env
	type outcome struct {
		Status                      history.Status
		ByHand, Edited, Uncommitted bool
		OnDisk                      history.DiskEdit
	}
	reworded := func(e *env) string { return strings.Replace(e.Read("AGENTS.md"), "emoji", "pictures", 1) }
	deleted := func(e *env) string { return strings.Replace(e.Read("AGENTS.md"), "- "+rule+"\n", "", 1) }
	revertHead := func(e *env) { e.Git("revert", "--no-edit", "HEAD") }
	for _, c := range []struct {
		name string
		act  func(*env)
		want outcome
	}{
		{"git revert", revertHead, outcome{Status: history.Reverted}},
		{"a revert of that revert", func(e *env) {
			revertHead(e)
			revertHead(e)
		}, outcome{Status: history.Active}},
		{"a squash that drops the message", func(e *env) {
			e.Git("reset", "--soft", "before")
			e.Git("commit", "-m", "Squashed")
		}, outcome{Status: history.Active}},
		{"a branch that never had it", func(e *env) { e.Git("switch", "before") }, outcome{Status: history.Absent}},
		{"a renamed file", func(e *env) {
			e.Git("mv", "AGENTS.md", "CLAUDE.md")
			e.Git("commit", "-m", "Rename")
		}, outcome{Status: history.Active}},
		{"a committed rewording", func(e *env) {
			e.Commit("AGENTS.md", reworded(e))
		}, outcome{Status: history.Active, Edited: true}},
		{"a committed deletion", func(e *env) {
			e.Commit("AGENTS.md", deleted(e))
		}, outcome{Status: history.Reverted, ByHand: true}},
		{"an uncommitted rewording", func(e *env) {
			e.Write("AGENTS.md", reworded(e))
		}, outcome{Status: history.Active, OnDisk: history.EditedOnDisk}},
		{"an uncommitted deletion", func(e *env) {
			e.Write("AGENTS.md", deleted(e))
		}, outcome{Status: history.Active, OnDisk: history.DeletedOnDisk}},
		{"a commit that drops it and leaves it on disk", func(e *env) {
			whole := e.Read("AGENTS.md")
			e.Commit("AGENTS.md", deleted(e))
			e.Write("AGENTS.md", whole)
		}, outcome{Status: history.Active, Uncommitted: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := testreview.New(t)
			e.Git("branch", "before")
			id := e.Approve(e.ProposeRule(rule))
			c.act(e)

			records, err := e.W.Index.Records()
			require.NoError(t, err)
			reader, err := history.Read(e.W, records)
			require.NoError(t, err)
			s, err := reader.ChangeState(records.Find(id))
			require.NoError(t, err)
			assert.Equal(t, c.want, outcome{s.Status, s.ByHand, s.Edited, s.Uncommitted, s.OnDisk})
			if s.Status != history.Absent {
				assert.Contains(t, e.Git("show", string(s.Commit)), "+- "+rule, "Commit is one that adds the rule")
				assert.Contains(t, e.Git("rev-list", "HEAD"), string(s.Commit), "and is on this branch")
			}
			if s.Status == history.Reverted {
				assert.Equal(t, e.Git("rev-parse", "HEAD"), string(s.Removal))
			}
		})
	}
}
