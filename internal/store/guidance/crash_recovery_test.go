package guidance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/store/gitrepo"
)

func TestRecoveryGoesByWhetherTheBranchMoved(t *testing.T) {
	const before, after = "a\nb\nc\n", "a\nb\nc\nrule\n"
	for _, c := range []struct {
		name                 string
		moved                bool
		disk, want, reported string
	}{
		{"the branch had not moved", false, before, before, "discarded"},
		{"it had", true, before, after, "finished"},
		{"the file was written too", true, after, after, "finished"},
		{"the file was edited since", true, "mine\n" + before, "mine\n" + after, "finished"},
		{"that edit conflicts", true, before + "mine\n", before + "mine\n", "left the work tree as it is"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := testenv.NewRepo(t)
			from := f.Commit("AGENTS.md", before)
			to := f.Commit("AGENTS.md", after)
			f.Git("reset", "--quiet", from)
			if c.moved {
				f.Git("reset", "--soft", to)
			}
			f.Write("AGENTS.md", c.disk)
			repo, err := gitrepo.Discover(f.Dir)
			require.NoError(t, err)
			defer repo.Close()
			unlock, err := repo.Lock()
			require.NoError(t, err)
			defer unlock()
			interrupted := journal{
				Root: f.Dir,
				Move: gitrepo.Move{Ref: "refs/heads/main", From: gitrepo.Hash(from), To: gitrepo.Hash(to)},
				Operations: []operation{{
					Path: "AGENTS.md", Mode: gitrepo.Regular,
					Base: []byte(before), To: []byte(after), Result: gitrepo.BlobHash([]byte(after)),
				}},
			}
			require.NoError(t, interrupted.save(repo))

			report, err := Recover(repo)
			require.NoError(t, err)
			assert.Contains(t, report, c.reported)
			assert.Equal(t, c.want, f.Read("AGENTS.md"))
			assert.False(t, Unfinished(repo))
		})
	}
}
