package gitsync

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/problem"
)

const leaked = "plum-otter-seventy"

// refusedSync syncs, expects a refusal, and returns its hint.
func refusedSync(t *testing.T, clone *testreview.Env, reason string) string {
	t.Helper()
	_, err := Sync(clone.Reopen(), Request{})
	require.ErrorContains(t, err, reason)
	require.Equal(t, problem.Refusal, problem.ClassOf(err))
	return problem.HintOf(err)
}

func historyOf(clone *testreview.Env, gitDir string) string {
	return clone.Git("--git-dir", gitDir, "log", "--all", "-p")
}

// purge purges an entry, and replaces the remote's ledger as hone advises.
func purge(t *testing.T, clone *testreview.Env, id, remote string) {
	t.Helper()
	require.NoError(t, review.Update(clone.Reopen(), func(tx *review.Tx) error {
		target, err := capture.FindTarget(tx.W, id)
		require.NoError(t, err)
		_, err = tx.Purge(target)
		return err
	}))
	refusedSync(t, clone, "from before a purge")
	clone.Git("push", "--force", remote, "hone/ledger")
}

func TestARewrittenBranchIsNeverMergedBack(t *testing.T) {
	for name, rewrite := range map[string][]string{
		"amended": {"commit", "--amend", "-am", "Clean"},
		"cut off": {"reset", "--hard", "HEAD^"},
	} {
		t.Run(name, func(t *testing.T) {
			first, second, remote := twoClones(t)
			first.Commit("notes.md", leaked+"\n")
			syncInTurn(t, first, second)
			second.Commit("own.md", "Mine.\n")

			first.Write("notes.md", "Nothing.\n")
			first.Git(rewrite...)
			if name == "amended" {
				assert.Contains(t, refusedSync(t, first, "was rewritten here"), "--force-with-lease")
			}
			first.Git("push", "--force", remote, "HEAD")
			syncInTurn(t, first)

			second.Git("fetch") // This moves the remote-tracking branch, as editors do unasked.
			hint := refusedSync(t, second, "was rewritten")
			_, err := Export(second.Reopen(), Request{Remote: "origin"})
			require.ErrorContains(t, err, "was rewritten")

			follow := exec.Command("sh", "-c", regexp.MustCompile(`git fetch .*? FETCH_HEAD \w+`).FindString(hint))
			follow.Dir = second.Dir
			out, err := follow.CombinedOutput()
			require.NoError(t, err, string(out))
			syncInTurn(t, second, first)
			assert.Equal(t, "Mine.\n", first.Read("own.md"))
			assert.NotContains(t, historyOf(first, remote), leaked)
		})
	}
}

func TestARewrittenLedgerIsFollowedOnRequest(t *testing.T) {
	first, second, remote := twoClones(t)
	before := first.Git("rev-parse", "hone/ledger")
	first.Log(capture.Note{Kind: "insight", Text: "Log in with " + leaked})
	syncInTurn(t, first, second)
	second.Log(capture.Note{Kind: "insight", Text: "The queue is drained at night."})
	first.Git("push", "--force", remote, before+":refs/heads/hone/ledger")

	assert.Contains(t, refusedSync(t, second, "hone/ledger on origin was rewritten"), "--follow")
	_, err := Sync(second.Reopen(), Request{Follow: true})
	require.NoError(t, err)
	assert.Contains(t, historyOf(first, remote), "drained at night")
	assert.NotContains(t, historyOf(first, remote), leaked)
	assert.NotContains(t, historyOf(second, second.Path(".git")), leaked)
	syncInTurn(t, second)
}

func TestAStaleCloneSendsNoPurgedQuote(t *testing.T) {
	for _, state := range []string{"on disk", "in a snapshot", "below the user's commit"} {
		t.Run(state, func(t *testing.T) {
			first, second, remote := twoClones(t)
			id := first.Log(capture.Note{Kind: "correction", Text: "No, log in with " + leaked, Session: "s1"})
			// This proposal quotes the entry, and does not cite it.
			first.Promote(first.Log(capture.Note{Kind: "insight", Text: "Staging needs a login."}), "Remember: No, log in with "+leaked)
			syncInTurn(t, first, second)
			second.PassDays(1)
			require.NoError(t, review.Update(second.Reopen(), func(tx *review.Tx) error {
				written, err := journal.CatchUp(tx)
				require.NotEmpty(t, written.Written)
				return err
			}))
			if state != "on disk" {
				_, err := journal.Snapshot(second.W)
				require.NoError(t, err)
			}
			purge(t, first, id, remote)

			if state == "below the user's commit" {
				second.Commit("own.md", "Mine.\n")
				assert.Contains(t, refusedSync(t, second, "quotes what was purged"), "git rebase -i")
			} else {
				syncInTurn(t, second)
				_, err := journal.Snapshot(second.W)
				require.NoError(t, err)
				syncInTurn(t, second)
				assert.Contains(t, historyOf(first, remote), "(forgotten)")
			}
			assert.NotContains(t, first.Git("--git-dir", remote, "log", "-p", "HEAD"), leaked)
			assert.NotContains(t, first.Git("ls-remote", remote), "hone/proposal/")
		})
	}
}
