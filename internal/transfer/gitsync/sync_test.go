package gitsync

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testreview"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/model/merge"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

const (
	pnpmRule   = "Install packages with pnpm."
	branchRule = "Ask before deleting a branch."
)

// twoClones returns two workspaces that share a bare repository, and its path.
func twoClones(t *testing.T) (first, second *testreview.Env, remote string) {
	first = testreview.New(t)
	first.Log(capture.Note{Kind: "insight", Text: "The staging database is read-only."})
	remote = testenv.NewFolder(t).Path("shared.git")
	_, err := Export(first.W, Request{Remote: remote})
	require.NoError(t, err)

	folder := testenv.NewFolder(t)
	cloned, err := Clone(remote, folder.Dir, false, workspace.Options{Now: testenv.Now, Warn: func(string) {}})
	require.NoError(t, err)
	require.Equal(t, 1, cloned.Entries)
	return first, testreview.Init(t, folder), remote
}

// syncInTurn syncs each workspace with its usual remote, and returns the last report.
func syncInTurn(t *testing.T, clones ...*testreview.Env) (report *Report) {
	t.Helper()
	for _, clone := range clones {
		var err error
		report, err = Sync(clone.Reopen(), Request{})
		require.NoError(t, err)
	}
	return report
}

func TestRulesFromTwoClonesMergeAndARevertFollows(t *testing.T) {
	first, second, _ := twoClones(t)
	pnpm := first.Approve(first.ProposeRule(pnpmRule))
	second.Approve(second.ProposeRule(branchRule))

	report := syncInTurn(t, first, second, first)
	assert.Equal(t, 1, report.Received.Entries)
	assert.Contains(t, first.Read("AGENTS.md"), pnpmRule)
	assert.Contains(t, first.Read("AGENTS.md"), branchRule)
	assert.Equal(t, first.Git("rev-parse", "HEAD"), second.Git("rev-parse", "HEAD"))
	assert.False(t, syncInTurn(t, first).Eventful(), "a second sync has nothing to do")

	second.Revert(pnpm)
	syncInTurn(t, second, first)
	assert.NotContains(t, first.Read("AGENTS.md"), pnpmRule)
	assert.Contains(t, first.Read("AGENTS.md"), branchRule)
}

func TestAProposalsBranchIsOnTheRemoteWhileItIsOpen(t *testing.T) {
	first, second, remote := twoClones(t)
	id := first.ProposeRule(pnpmRule)
	report := syncInTurn(t, first, second)
	require.Len(t, report.Decisions, 1)
	assert.Equal(t, "proposed", report.Decisions[0].Action)
	assert.Contains(t, first.Git("ls-remote", remote), "hone/proposal/"+id)

	second.Reject(id)
	syncInTurn(t, second, first)
	assert.Empty(t, first.View().Waiting())
	assert.NotContains(t, first.Git("ls-remote", remote), "hone/proposal/"+id)
}

func TestBothClonesEditOneLine(t *testing.T) {
	for keep, want := range map[merge.Keep]string{
		merge.Mine:   "Be slow.\n",
		merge.Theirs: "Be quick.\n",
		merge.Both:   "Be quick.\nBe slow.\n",
	} {
		t.Run(string(keep), func(t *testing.T) {
			first, second, _ := twoClones(t)
			first.Commit("AGENTS.md", "# Agents\n\nBe quick.\n")
			syncInTurn(t, first)
			second.Commit("AGENTS.md", "# Agents\n\nBe slow.\n")

			refs := second.Git("for-each-ref", "refs/heads")
			_, err := Sync(second.Reopen(), Request{})
			require.ErrorContains(t, err, "AGENTS.md")
			assert.Equal(t, problem.Refusal, problem.ClassOf(err))
			assert.Equal(t, refs, second.Git("for-each-ref", "refs/heads"), "a refused sync moves no branch")

			_, err = Sync(second.Reopen(), Request{Keep: keep})
			require.NoError(t, err)
			assert.Equal(t, "# Agents\n\n"+want, second.Read("AGENTS.md"))
		})
	}
}

func TestADryRunReportsWhatWouldArrive(t *testing.T) {
	first, second, _ := twoClones(t)
	first.Approve(first.ProposeRule(pnpmRule))
	syncInTurn(t, first)

	refs := second.Git("for-each-ref")
	require.NoError(t, second.Reopen().StartDryRun())
	report, err := Sync(second.W, Request{})
	require.NoError(t, err)
	require.Len(t, report.Incoming, 1)
	assert.Contains(t, report.Incoming[0].Diff, "+- "+pnpmRule)
	assert.Equal(t, refs, second.Git("for-each-ref"))
	assert.Equal(t, testworkspace.Agents, second.Read("AGENTS.md"))
}

func TestTheFirstPushNeedsTheRemoteToBeNamed(t *testing.T) {
	e := testreview.New(t)
	e.Log(capture.Note{Kind: "insight", Text: "The staging database is read-only."})
	remote := testenv.NewFolder(t)
	remote.Git("init", "--quiet", "--bare")
	e.Git("remote", "add", "origin", remote.Dir)

	_, err := Sync(e.Reopen(), Request{})
	require.ErrorContains(t, err, "would get 1 entry")
	assert.Empty(t, remote.Git("for-each-ref"))

	report, err := Sync(e.Reopen(), Request{Remote: "origin"})
	require.NoError(t, err)
	assert.True(t, report.FirstPush)
	assert.False(t, syncInTurn(t, e).FirstPush)
}

func TestRemotesThatAreRefused(t *testing.T) {
	first, second, shared := twoClones(t)
	second.Approve(second.ProposeRule(pnpmRule))
	syncInTurn(t, second)
	project := testenv.NewRepo(t)
	project.Commit("main.go", "package main\n")
	other := testenv.NewFolder(t)
	other.Write("notes.bundle", "not a bundle")

	for _, c := range []struct {
		run          func(*workspace.Workspace, Request) (*Report, error)
		remote, want string
	}{
		{Sync, first.Dir, "this workspace's own repository"},
		{Sync, other.Path("missing"), "there is no remote or repository"},
		{Sync, project.Dir, "is another project"},
		{Export, shared, "has commits that this clone lacks"},
		{Export, other.Dir, "neither a git repository nor an empty folder"},
		{Export, other.Path("notes.bundle"), "is no git bundle"},
		{Export, other.Path("backup.zip"), "would be a git repository"},
	} {
		_, err := c.run(first.Reopen(), Request{Remote: c.remote})
		assert.ErrorContains(t, err, c.want)
		assert.NotEmpty(t, problem.HintOf(err), c.want)
	}
	assert.Equal(t, "not a bundle", other.Read("notes.bundle"))
}

func TestCloningAPlainRepositoryLeavesNothingBehind(t *testing.T) {
	project := testenv.NewRepo(t)
	project.Commit("main.go", "package main\n")
	dir := testenv.NewFolder(t).Path("copy")
	_, err := Clone(project.Dir, dir, false, workspace.Options{Now: testenv.Now})
	assert.ErrorContains(t, err, "holds no hone ledger")
	assert.NoDirExists(t, dir)
}

func TestAnotherWorkspacesRulesArriveAsProposals(t *testing.T) {
	theirs := testreview.New(t)
	theirs.Approve(theirs.ProposeRule(pnpmRule))
	theirs.Revert(theirs.Approve(theirs.ProposeRule(branchRule)))
	bundle := testenv.NewFolder(t).Path("theirs.bundle")
	_, err := Export(theirs.W, Request{Remote: bundle})
	require.NoError(t, err)

	ours := testreview.New(t)
	imported, err := Import(ours.W, Request{Remote: bundle})
	require.NoError(t, err)
	assert.Equal(t, 2, imported.Added)
	require.Len(t, imported.Proposed, 1, "the reverted rule is not proposed")
	assert.Equal(t, pnpmRule, imported.Proposed[0].Text)
	assert.Equal(t, testworkspace.Agents, ours.Read("AGENTS.md"))

	again, err := Import(ours.Reopen(), Request{Remote: bundle})
	require.NoError(t, err)
	assert.Equal(t, 2, again.Known)
	assert.Empty(t, again.Proposed)
}

func TestMainBranch(t *testing.T) {
	for _, c := range []struct {
		name, head string
		branches   []string
		want       string
	}{
		{"the remote's HEAD", "dev", []string{"main", "dev"}, "dev"},
		{"HEAD names a missing branch", "master", []string{"main", "dev"}, "main"},
		{"HEAD names the ledger", "hone/ledger", []string{"hone/ledger", "hone/proposal/k3x9f2", "work"}, "work"},
		{"no way to tell", "", []string{"one", "two"}, ""},
	} {
		listing := gitrepo.Listing{Head: c.head, Branches: map[string]gitrepo.Hash{}}
		for _, branch := range c.branches {
			listing.Branches[branch] = "abc"
		}
		assert.Equal(t, c.want, mainBranch(listing), c.name)
	}
}

func TestIsURL(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com/a.git": true, "git@example.com:a.git": true, "../a.git": false, "./a:b": false, "origin": false,
	} {
		assert.Equal(t, want, isURL(address), address)
	}
}
