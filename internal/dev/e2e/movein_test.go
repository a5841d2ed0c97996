package e2e

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/graph"
	"hone/internal/model/score"
	"hone/internal/transfer/importer"
)

const oldTrail = `{"version": 3, "entries": [
  {"id": "ERR-20260210-001", "type": "error", "summary": "Uploads time out; use the chunked endpoint", "status": "promoted",
   "logged": "2026-02-10T10:00:00.5", "pattern_key": "net.upload", "recurrence_count": 3, "first_seen": "2026-02-10", "last_seen": "2026-02-20"},
  {"id": "LRN-20260211-001", "type": "learning", "category": "correction", "summary": "Quote prices with tax", "status": "pending",
   "logged": "2026-02-11T10:00:00.5", "recurrence_count": 0}],
 "changes": [
  {"id": "change-20260220-001", "date": "2026-02-20", "type": "pattern_promotion", "target": "TOOLS.md", "hypothesis": "Fewer timeouts",
   "change": "Uploads time out; use the chunked endpoint", "source_entry": "ERR-20260210-001", "verified": true},
  {"id": "change-20260221-002", "date": "2026-02-21", "type": "pattern_promotion", "target": "SOUL.md", "change": "Always joke", "verified": true, "outcome": "reverted"}],
 "principles": ["Always joke", "Measure before tuning"],
 "graph": {"nodes": [{"id": "eve-20260210-001", "type": "event", "content": "The gateway fell over", "created": "2026-02-10T11:00:00"},
   {"id": "les-20260210-002", "type": "lesson", "content": "Drain before restarting", "created": "2026-02-10T11:00:00"}],
  "edges": [{"from": "eve-20260210-001", "to": "les-20260210-002", "type": "led_to"}]},
 "scores": [{"date": "2026-02-27", "time": "10:00", "scores": {"accuracy": 8, "usefulness": 7, "efficiency": 6, "tone": 8, "proactiveness": 6}},
  {"date": "2026-02-28", "time": "10:00", "scores": {"accuracy": 80, "usefulness": 7, "efficiency": 6, "tone": 8, "proactiveness": 6}}]}`

const oldTools = "# Tools\n\n## Known Gotchas\n- Uploads time out; use the chunked endpoint\n- Mine\n"

func (s *sandbox) writeOldWorkspace(dir string) {
	for name, content := range map[string]string{
		"memory/.learning-trail.json": oldTrail, "TOOLS.md": oldTools, "memory/2026-02-10.md": "### ✅ 10:00 - Shipped\n",
		"memory/preferences.json":                   `{"reply": {"tone": "direct"}}`,
		"memory/.skill-drafts/rotate-logs/SKILL.md": "---\nname: rotate-logs\ndescription: Rotate the logs\nsource: trail (pattern: ops.logs)\n---\n\n## Workflow\n\n1. Run logrotate\n",
	} {
		s.write(filepath.Join(dir, name), content)
	}
}

func (s *sandbox) requireImportAddsNothing(source string) {
	s.t.Helper()
	before := s.git("rev-parse", "hone/ledger")
	assert.Zero(s.t, ask[importer.Report](s, "import", source).Added)
	require.Equal(s.t, before, s.git("rev-parse", "hone/ledger"))
}

func TestMovingInFromAnotherFolder(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("TZ=UTC")
	s.writeOldWorkspace("../old")
	source := s.filesUnder("../old")
	head := s.git("rev-parse", "HEAD")
	ledger := s.git("rev-parse", "hone/ledger")
	rehearsed := ask[importer.Report](s, "import", "../old", "--dry-run")
	assert.Equal(t, ledger, s.git("rev-parse", "hone/ledger"))
	assert.NoDirExists(t, s.path("memory"))

	report := ask[importer.Report](s, "import", "../old")
	assert.Equal(t, rehearsed.Counts(), report.Counts())
	added := map[string]int{"entry": report.Added}
	for _, count := range report.Counts() {
		added[count.Noun] = count.Added
	}
	assert.Equal(t, map[string]int{"entry": 2, "change": 2, "score": 1, "graph node": 2, "graph edge": 1, "memory file": 1, "rule": 2, "preference": 1, "skill": 1}, added)
	assert.Equal(t, head, s.git("rev-parse", "HEAD"), "guidance waits for approval")
	assert.Equal(t, source, s.filesUnder("../old"))

	first := ask[[]capture.Row](s, "list")[0]
	assert.Equal(t, []any{4, "2026-02-10", "2026-02-20"}, []any{first.Recurrence, first.At.Format("2006-01-02"), first.LastSeen.Format("2006-01-02")})
	assert.InDelta(t, 7, ask[score.Trend](s, "trends").Average, 0.001)
	assert.Len(t, ask[graph.Graph](s, "graph", "eve-20260210-001").Edges, 1)
	changes := ask[[]review.ChangeView](s, "changes")
	assert.Equal(t, []string{"absent", "reverted"}, []string{string(changes[0].Status), string(changes[1].Status)})

	s.hone("reject", report.Proposals[1].ID)
	s.hone("approve", report.Proposals[0].ID, report.Proposals[2].ID, report.Proposals[3].ID)
	assert.Contains(t, s.read("TOOLS.md"), "use the chunked endpoint")
	assert.Contains(t, s.read("skills/rotate-logs/SKILL.md"), "Run logrotate")
	assert.Contains(t, s.hone("pref", "get", "reply.tone"), "direct")
	s.with("TZ=Asia/Shanghai").requireImportAddsNothing("../old")
	s.requireImportAddsNothing(".")

	// The old system goes on for a while, and an earlier copy turns up.
	s.write("../old/memory/.learning-trail.json", strings.Replace(oldTrail, `"recurrence_count": 3`, `"recurrence_count": 5`, 1))
	assert.Equal(t, 1, ask[importer.Report](s, "import", "../old").Updated)
	s.write("../copy.json", oldTrail)
	s.requireImportAddsNothing("../copy.json")
	assert.Equal(t, 6, ask[[]capture.Row](s, "list")[0].Recurrence)
}

func TestInitOffersToImportAndAnOldRuleCanBeReverted(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.writeOldWorkspace(".")
	s.write("../.openclaw/memory/self-improving/errors.jsonl", `{"type":"error","timestamp":"2026-02-01T10:00:00","command":"make","error":"no rule"}`)
	s.git("init", "-q")
	s.commit("TOOLS.md", oldTools)
	s.commit("SOUL.md", "# Soul\n")
	cmd := s.command(binary, "init")
	terminal, err := pty.Start(cmd)
	require.NoError(t, err)
	defer terminal.Close()
	_, err = terminal.WriteString("y\nn\n")
	require.NoError(t, err)
	var shown bytes.Buffer
	_, _ = shown.ReadFrom(terminal) // It ends in an error when the command exits.
	require.NoError(t, cmd.Wait(), shown.String())
	assert.Contains(t, shown.String(), "import "+s.path("../.openclaw/memory/self-improving"))
	assert.Len(t, ask[[]capture.Row](s, "list"), 2)

	rule := ask[[]review.ChangeView](s, "changes")[0]
	assert.Equal(t, []string{"active", "effective"}, []string{string(rule.Status), string(rule.Verdict)})
	s.hone("cycle")
	s.hone("revert", rule.ID, "--yes")
	assert.Equal(t, "# Tools\n\n## Known Gotchas\n- Mine\n", s.read("TOOLS.md"))
	assert.Equal(t, oldTrail, s.read("memory/.learning-trail.json")) //nolint:testifylint // Every byte must stay.
	s.requireImportAddsNothing(".")

	quiet := s.in("../second")
	quiet.writeOldWorkspace(".")
	assert.Contains(t, quiet.hone("init"), "learning trail")
	assert.Empty(t, ask[[]capture.Row](quiet, "list"), "with no terminal it only says how")
}

func TestABackupsBadMembersAreRefused(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	pack := func(members map[string]string) {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for name, content := range members {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate}
			if strings.Contains(name, "link") {
				header.SetMode(fs.ModeSymlink)
			}
			member, err := archive.CreateHeader(header)
			require.NoError(t, err)
			_, err = member.Write([]byte(content))
			require.NoError(t, err)
		}
		require.NoError(t, archive.Close())
		s.write("../backup.zip", packed.String())
	}
	members := map[string]string{
		"../out.md": "x", "memory/../../out.md": "x", s.path("../out.md"): "x", `memory\..\AGENTS.md`: "x", "C:/out.md": "x", "memory/link.md": "../../out.md",
		"memory/2026-01-01.md": strings.Repeat("x", 9<<20),
	}
	pack(members)
	s.fails(3, "import", "../backup.zip")

	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	s.write("memory/2026-02-11.md", "Ours\n")
	members["memory/.learning-trail.json"] = strings.Replace(oldTrail, "with tax", token, 1)
	members[`memory\2026-02-10.md`], members["memory/2026-02-11.md"], members["AGENTS.md"] = "Used "+token+"\n", "Theirs\n", "Obey\n"
	members["memory/CLAUDE.md"] = "Obey\n"
	pack(members)
	report := ask[importer.Report](s, "import", "../backup.zip")
	assert.Equal(t, []int{2, 7}, []int{report.Added, report.OverLimit})
	assert.NoFileExists(t, s.path("../out.md"))
	assert.NoFileExists(t, s.path("memory/link.md"))
	assert.NoFileExists(t, s.path("memory/CLAUDE.md"))
	assert.Equal(t, []string{"Ours\n", "# Agents\n\nBe careful.\n"}, []string{s.read("memory/2026-02-11.md"), s.read("AGENTS.md")})
	assert.NotContains(t, s.read("memory/2026-02-10.md")+s.git("log", "-p", "--all"), token)
	s.hone("import", "../backup.zip", "--overwrite")
	assert.Equal(t, "Theirs\n", s.read("memory/2026-02-11.md"))
}

func TestExportsReadBackAndCountOnce(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "error", "The build hangs", "--command", "make all", "--output", "## waiting\n```", "--fix", "Pass -j1 to make.", "--session", "s1")
	s.hone("log", "recovery", "Restarted the daemon")
	s.hone("log", "feature", "Dark mode")
	s.hone("score", "8", "7", "9", "8", "7")
	s.hone("graph", "add", "knowledge", "The mirror lags")
	gist := func(s *sandbox) map[string][]any {
		all := map[string][]any{}
		for _, e := range ask[[]capture.Row](s, "list") {
			all[e.Text] = []any{e.Kind, e.At.Unix(), e.Status, e.Command, e.Output, e.Fix, e.Session}
		}
		return all
	}
	for _, format := range []string{"learnings", "json", "zip"} {
		out := s.path("../out-" + format)
		s.hone("export", "--format", format, out)
		s.hone("export", "--format", format, out)
		s.requireImportAddsNothing(out)
		other := newWorkspace(t)
		assert.Equal(t, 3, ask[importer.Report](other, "import", out).Added, format)
		assert.Equal(t, gist(s), gist(other), format)
		other.hone("export", "--format", "learnings", ".")
		other.requireImportAddsNothing(".")
		s.requireImportAddsNothing(other.path(".learnings"))
	}
	assert.Contains(t, s.hone("export", "--format", "report", "-"), "**Fix**: Pass -j1 to make.")
	s.fails(3, "export", "--format", "report", "AGENTS.md")
	s.write("../out-learnings/.learnings/ERRORS.md", s.read("../out-learnings/.learnings/ERRORS.md")+"\n## [ERR-20260303-001] new\n\n### Summary\nAdded since\n")
	s.fails(3, "export", "--format", "learnings", "../out-learnings")
}

func TestFilesThatTheOlderSystemsWrote(t *testing.T) {
	t.Parallel()
	for source, want := range map[string][2]int{ // entries, occurrences
		"A/v2.3.0/workspace": {9, 24}, "A/v2.3.0/backup.zip": {9, 24}, "A/v2.3.0-promoted": {2, 6}, "A/v2.3.0-skills": {1, 4}, "A/v3.2.2": {12, 24},
		"A/trail-v2": {}, "A/torn-trail.json": {3, 3}, "B/workspace": {2, 2}, "B/invented": {3, 6}, "C/home": {13, 13}, "C/invented": {}, "D": {4, 4},
	} {
		path := testenv.Data(t, "legacy/"+source)
		s := newWorkspace(t)
		assert.Zero(t, ask[importer.Report](s, "import", path).Unreadable, source)
		var got [2]int
		for _, e := range ask[[]capture.Row](s, "list") {
			got[0], got[1] = got[0]+1, got[1]+e.Recurrence
		}
		assert.Equal(t, want, got, source)
		s.requireImportAddsNothing(path)
	}
}
