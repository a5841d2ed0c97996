package learnings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/model/entry"
)

func TestIsLog(t *testing.T) {
	for _, name := range []string{"LEARNINGS.md", "learning.MD", "a/Errors.md", `a\ERRORS.markdown`, "FEATURE_REQUESTS.md", "feature-requests.md"} {
		assert.True(t, IsLog(name), name)
	}
	for _, name := range []string{"", "ERRORS-OLD.md", "ERRORS.md.bak", "errors.json", "examples.md", "2026-03-01.md"} {
		assert.False(t, IsLog(name), name)
	}
}

func TestRawIsStable(t *testing.T) {
	for _, text := range []string{strings.ReplaceAll(fullError, "'", "`"), "## 2026-03-01 Ask first\nAlways.", "- 2026-03-01 Ask first\n  always"} {
		for _, tail := range []string{
			"", "\n", "  \n\n", "\n\n---\n", "\n---\n<!-- add below -->\n", "\n\n---\n\n*Updated daily*\n",
			"\n## [ERR-20260302-001] next\n```\nx\n```\n", "\n\n---\n\n\uFEFF## 2026-03-02 Next one\n", "\n\n## Statistics\n2 entries",
		} {
			for _, ending := range []string{"\n", "\r\n"} {
				result := Parse("ERRORS.md", []byte(strings.ReplaceAll(text+tail, "\n", ending)))
				require.NotEmpty(t, result.Entries)
				assert.Equal(t, text, result.Entries[0].Imported.Raw, "%q", tail)
			}
		}
	}
}

func TestCountsInRealFolders(t *testing.T) {
	data := testenv.Data(t, ".")
	manifest, err := os.ReadFile(filepath.Join(data, "learnings", "manifest.tsv"))
	require.NoError(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(manifest)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		t.Run(cells[0], func(t *testing.T) {
			folder := filepath.Join(data, "learnings", cells[0], ".learnings")
			files, err := os.ReadDir(folder)
			require.NoError(t, err)
			count := 0
			for _, file := range files {
				if IsLog(file.Name()) {
					content, err := os.ReadFile(filepath.Join(folder, file.Name()))
					require.NoError(t, err)
					count += len(Parse(file.Name(), content).Entries)
				}
			}
			least, err := strconv.Atoi(cells[1])
			require.NoError(t, err)
			most, err := strconv.Atoi(cells[2])
			require.NoError(t, err)
			assert.GreaterOrEqual(t, count, least)
			assert.LessOrEqual(t, count, most)
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullError))
	for _, form := range forms {
		f.Add([]byte(strings.ReplaceAll(form.text, "'", "`")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, e := range Parse("ERRORS.md", data).Entries {
			assert.NotEmpty(t, e.Text)
			assert.NotEmpty(t, e.Imported.Raw)
			assert.True(t, utf8.ValidString(e.Text+e.Title+e.Fix+e.PromotedTo))
			assert.Equal(t, e.At.IsZero(), e.Imported.Undated)
			assert.Contains(t, entry.Statuses, e.Status)
			_, err := json.Marshal(e)
			assert.NoError(t, err)
		}
	})
}
