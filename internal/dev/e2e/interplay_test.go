package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
	"hone/internal/recall/check"
)

func TestANewSecretPatternDoesNotMakeOldLinesNew(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	lines := []eventLine{
		{"type": "log", "kind": "insight", "text": "one " + secretCore},
		{"type": "log", "kind": "insight", "text": "two " + secretCore},
	}
	s.ingestEvents(lines...)
	s.hone("config", "set", "secrets.patterns", `Zq\w{10}`)
	s.hone("forget", "--purge", s.entries()[0].ID)
	s.ingestEvents(append(lines, lines[1])...)
	assert.Equal(t, []string{"two [REDACTED:custom]", "two [REDACTED:custom]"}, s.listedTexts(), "only the repeat is new")
}

func TestCheckInAProjectAsksThePersonalWorkspace(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	personal := filepath.Join(s.home, ".openclaw", "workspace")
	s.hone("init", personal)
	s.hone("init")
	s.hone("config", "set", "kind", "project")
	for project, fix := range map[string]string{"work": "pnpm install", "elsewhere": "yarn install"} {
		s.hone("-C", personal, "log", "error", "no "+project, "--command", "npm install", "--fix", fix, "--project", project)
	}
	found := ask[[]check.Advice](s, "check", "npm install")
	require.Len(t, found, 1)
	assert.Equal(t, "pnpm install", found[0].Fix)
	assert.Equal(t, personal, found[0].Workspace)
}

func TestRecallDoesNotEchoAnEntryFromItsSummary(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	id := ask[logged](s, "log", "learning", "The proxy listens on 8443", "--session", "s1").ID
	s.hone("session", "write", "--task", "Moved the gateway")
	assert.Len(t, ask[[]struct{}](s, "recall", "proxy"), 1)
	assert.Len(t, ask[[]struct{}](s, "recall", "gateway"), 1)
	s.hone("claim", id, "--validation", "contradicted", "--evidence", "It is 9443")
	assert.Empty(t, ask[[]struct{}](s, "recall", "proxy"))
}

func TestCycleDreamsOfNoLogFromTheFuture(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("memory/2026-03-20.md", "## Decisions\n\n- Decided to use PostgreSQL instead of MySQL for the billing service.\n")
	assert.Empty(t, ask[cycle.Report](s, "cycle").Proposed)
	s.passDays(18)
	assert.Len(t, ask[cycle.Report](s, "cycle").Proposed, 1)
}

func TestStatusNamesALedgerThatIsDaysAhead(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.git("update-ref", "refs/remotes/origin/hone/ledger", "hone/ledger")
	s.hone("log", "insight", "today")
	assert.NotContains(t, s.hone("status"), "Unsynced")
	s.passDays(3)
	s.hone("log", "insight", "later")
	assert.Regexp(t, `(?s)Unsynced +since 2026-03-02.*Next: hone sync`, s.hone("status"))
}

func TestAnEditThatASnapshotTookCanStillBeRecorded(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	before := s.read("AGENTS.md")
	s.write("AGENTS.md", before+"- Use pnpm.\n")
	s.write("SOUL.md", "Be brief.\n")
	s.write("memory/"+secretToken+".md", "Held back\n")
	s.hone("cycle")
	s.hone("record-change", "AGENTS.md", "Named the installer", "npm kept failing")
	s.fails(3, "record-change", "AGENTS.md", "Again", "It is recorded")
	s.fails(3, "record-change", "SOUL.md", "Whole", "It was only tracked")
	s.hone("revert", "1", "--yes")
	assert.Equal(t, before, s.read("AGENTS.md"))
	assert.Equal(t, "Be brief.\n", s.read("SOUL.md"))
	assert.Empty(t, s.placesWithTheSecret())
}
