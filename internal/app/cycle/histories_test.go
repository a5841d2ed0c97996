package cycle_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/ingest"
)

// TestRealHistoriesWithNoModel prints what is proposed from each history in $HONE_DATA/histories.
// A history is a folder with its transcripts in sessions/ and its instruction file as NAME.md.txt.
// Whether a rule is worth approving is for a reader to judge, so the test only catches one-off details.
func TestRealHistoriesWithNoModel(t *testing.T) {
	data := os.Getenv("HONE_DATA")
	if data == "" {
		t.Skip("HONE_DATA is not set")
	}
	histories, err := filepath.Glob(filepath.Join(data, "histories", "*", "sessions"))
	require.NoError(t, err)
	require.NotEmpty(t, histories)
	for _, sessions := range histories {
		t.Run(filepath.Base(filepath.Dir(sessions)), func(t *testing.T) {
			env := testworkspace.Init(t, repositoryOf(t, filepath.Dir(sessions)))
			env.PassDays(365)
			_, err := ingest.Run(env.W, ingest.Request{Paths: []string{sessions}})
			require.NoError(t, err)
			proposals, err := cycle.Propose(env.Reopen())
			require.NoError(t, err)
			for _, p := range proposals {
				t.Logf("risk %s: %s", p.Risk, p.Text)
				assert.NotRegexp(t, `/Users/|/home/|/tmp/|\d{5}|^When `, p.Text)
			}
		})
	}
}

func repositoryOf(t *testing.T, history string) *testenv.Folder {
	t.Helper()
	folder := testenv.NewRepo(t)
	files, err := filepath.Glob(filepath.Join(history, "*.md.txt"))
	require.NoError(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		folder.Commit(strings.TrimSuffix(filepath.Base(file), ".txt"), string(content))
	}
	return folder
}
