package gitrepo

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
)

func TestACommitIsOneThatGitAccepts(t *testing.T) {
	f := newFixture(t)
	f.Git("gc", "--quiet") // The parent's objects are then read through git.
	batch := f.repo.NewBatch()
	file := File{batch.AddBlob([]byte("new\n")), Regular}
	// git sorts a folder as if its name ended in a slash, so x.md comes before x/.
	files := map[string]File{"x/y.md": file, "x.md": file, "docs/b.md": {}}
	commit, err := batch.AddCommit(f.second, files, Hone, testenv.Now, "Change\n")
	require.NoError(t, err)
	assert.False(t, f.repo.Has(commit), "nothing is stored before Flush")
	require.NoError(t, batch.Flush())

	f.Git("fsck", "--strict")
	assert.Equal(t, "a.md\nx.md\nx", f.Git("ls-tree", "--name-only", string(commit)), "the emptied folder goes")
	changes, err := f.repo.Compare(f.second, commit)
	require.NoError(t, err)
	assert.Equal(t, []FileChange{
		{Path: "docs/b.md", From: File{BlobHash([]byte("two\n")), Regular}},
		{Path: "x.md", To: file},
		{Path: "x/y.md", To: file},
	}, changes)

	_, err = batch.AddCommit(commit, map[string]File{"a.md/below": file}, Hone, testenv.Now, "Change\n")
	assert.ErrorContains(t, err, "not as a folder")
}

func TestContains(t *testing.T) {
	f := newFixture(t)
	for _, stored := range []string{"loose", "packed"} {
		for _, c := range []struct {
			name        string
			tip, commit Hash
			want        bool
		}{
			{"itself", f.second, f.second, true},
			{"its parent", f.second, f.first, true},
			{"its child", f.first, f.second, false},
			{"a commit that this clone lacks", f.second, BlobHash([]byte("unknown")), false},
			{"none", "", "", false},
		} {
			got, err := f.repo.Contains(c.tip, c.commit)
			require.NoError(t, err)
			assert.Equal(t, c.want, got, "%s, %s", c.name, stored)
		}
		f.Git("gc", "--quiet")
	}
}

func TestFormatsThatHoneWouldWriteWronglyAreRefused(t *testing.T) {
	f := newFixture(t)
	for setting, refusal := range map[string]string{
		"objectFormat = sha256": "SHA-256",
		"refStorage = reftable": "reftable",
		"refStorage = files":    "",
		"worktreeConfig = true": "",
	} {
		f.Write(".git/config", "[extensions]\n\t"+setting+"\n")
		if refusal == "" {
			assert.NoError(t, f.repo.CheckFormat(), setting)
		} else {
			assert.ErrorContains(t, f.repo.CheckFormat(), refusal, setting)
		}
	}
}

func TestWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:p@ss@example.com/a.git": "https://example.com/a.git",
		"https://example.com/a@b.git":       "https://example.com/a@b.git",
		"git@example.com:a.git":             "git@example.com:a.git",
	} {
		assert.Equal(t, want, WithoutCredentials(address))
	}
}
