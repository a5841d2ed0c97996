package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func oldLogEntry(id, status, summary, fix string) string {
	return fmt.Sprintf("## [LRN-20260220-%s] best_practice\n\n**Status**: %s\n\n### Summary\n%s\n\n### Suggested Action\n%s\n\n---\n\n", id, status, summary, fix)
}

func (i intake) counts() []int { return []int{i.Added, i.Updated, i.Known} }

func TestImportAgainAddsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	const path = "../shop/.learnings/LEARNINGS.md"
	s := newWorkspace(t)
	log := oldLogEntry("001", "pending", "Migrations lock the table", "Run migrations off peak.") +
		oldLogEntry("001", "pending", "The cache is per branch", "Clear the cache after a switch.") +
		"## [LRN-YYYYMMDD-XXX] category\n\n### Summary\nOne line\n"
	s.write(path, log)
	assert.Equal(t, []int{2, 0, 0}, ask[intake](s, "import", "../shop", "--dry-run").counts())
	assert.Empty(t, s.entries())
	first := ask[intake](s, "import", "../shop", "--project", "store")
	assert.Equal(t, []int{2, 0, 0}, first.counts())
	assert.Len(t, first.Skipped, 1)
	assert.Equal(t, log, s.read(path))
	before := s.entries()
	assert.Equal(t, []string{"LRN-20260220-001"}, before[1].Aliases)
	assert.Contains(t, s.fails(2, "show", "LRN-20260220-001"), before[1].ID)

	tip := s.git("rev-parse", "hone/ledger")
	s.write("../copy/.learnings/LEARNINGS.md", strings.ReplaceAll(log, "\n", "\r\n"))
	assert.Equal(t, []int{0, 0, 2}, ask[intake](s, "import", "../copy").counts())
	assert.Equal(t, tip, s.git("rev-parse", "hone/ledger"))

	s.hone("edit", before[0].ID, "--priority", "high")
	s.write(path, oldLogEntry("002", "pending", "Fonts load late", "Preload the fonts.")+strings.Replace(log, "pending", "resolved", 1))
	assert.Equal(t, []int{1, 1, 1}, ask[intake](s, "import", "../shop").counts())
	assert.Equal(t, []int{0, 0, 2}, ask[intake](s, "import", "../copy").counts(), "an old copy undoes nothing")
	before[0].Status, before[0].Priority = "resolved", "high"
	assert.Equal(t, before, ask[[]entryRow](s, "list", "--project", "store"))
}

func TestImportProposesOnlyUnpromotedLessons(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit("AGENTS.md", "# Agents\n\n- Always clear the build cache after switching branches.\n")
	s.write(".learnings/LEARNINGS.md", oldLogEntry("001", "pending", "Migrations lock the table", "Always run database migrations outside peak hours.")+
		oldLogEntry("002", "promoted", "Fonts load late", "Always preload the web fonts in the page head.")+
		oldLogEntry("003", "pending", "The cache is per branch", "Always clear the build cache after switching branches."))
	assert.Contains(t, s.hone("import"), " 1. Always run database migrations")
	assert.Empty(t, s.proposals())
	s.hone("import", "--propose")
	assert.Contains(t, s.hone("import", "--propose"), "No lesson to offer")
	open := s.proposals()
	require.Len(t, open, 1)
	assert.Contains(t, open[0].Diff, "migrations")
}

func TestImportByTheCycleStaysInTheWorkspace(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write(".learnings/LEARNINGS.md", oldLogEntry("001", "pending", "Ours is read", "Keep it."))
	s.write("vendor/.learnings/LEARNINGS.md", oldLogEntry("001", "pending", "Theirs is not", "Leave it."))
	s.git("init", "-q", "vendor")
	s.hone("cycle")
	s.hone("cycle")
	assert.Equal(t, []string{"Ours is read"}, s.listedTexts())
}

func TestImportOfRealFolders(t *testing.T) {
	t.Parallel()
	root := testenv.Data(t, "learnings")
	manifest, err := os.ReadFile(filepath.Join(root, "manifest.tsv"))
	require.NoError(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(manifest)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		t.Run(cells[0], func(t *testing.T) {
			t.Parallel()
			least, _ := strconv.Atoi(cells[1])
			most, _ := strconv.Atoi(cells[2])
			s := newWorkspace(t)
			added := ask[intake](s, "import", filepath.Join(root, cells[0])).Added
			assert.True(t, least <= added && added <= most, "%d entries, want %d to %d", added, least, most)
			assert.Len(t, s.entries(), added)
			s.passDays(1)
			assert.Equal(t, []int{0, 0, added}, ask[intake](s, "import", filepath.Join(root, cells[0])).counts())
			assert.Contains(t, s.hone("doctor"), "none is in a guidance file, an entry or a typed turn")
		})
	}
}
