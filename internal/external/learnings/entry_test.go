package learnings

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/entry"
)

const fullError = `## [ERR-20260301-A1B] cargo_build

**Logged**: 2026-03-01T09:10:00Z
**Priority**: high
**Status**: fixed
**Area**: ci, rust
**Project**: ferry

### Summary
The linker is missing

### Error
It printed:
'''text
error: linker not found
Status: 1
'''

### Context
- Command: 'cargo build' in the image
- Cause: a slim base image

### Suggested Fix
Install gcc first

### Attempts
Two

### Metadata
- Reproducible: yes
- Source: error (second try)
- Related Files: 'Dockerfile', ci/build.sh (lines 1, 2)
Tags: rust，docker
- See Also: the image notes, ERR-20260101-001 (same image)
**Pattern-Key**: build.no_linker
- Recurrence-Count: 4 (this week)
- First-Seen: 2026-02-27
- Last-Seen: 2026-03-02
- Owner: ops

### Resolution
- **Resolved**: 2026-03-02
- **Commit/PR**: #42
- **Notes**: Added gcc`

func day(month time.Month, d int) time.Time {
	return time.Date(2026, month, d, 0, 0, 0, 0, time.UTC)
}

func parseOne(t *testing.T, fileName, text string) entry.Entry {
	t.Helper()
	result := parse(fileName, text)
	require.Len(t, result.Entries, 1)
	return result.Entries[0]
}

func TestEveryFieldOfAnError(t *testing.T) {
	got := parseOne(t, "ERRORS.md", "# Errors\n\n"+fullError)
	got.Imported.Raw = ""
	assert.Equal(t, entry.Entry{
		Kind: entry.Error, Origin: entry.FromImport, Aliases: []string{"ERR-20260301-A1B"},
		Title: "cargo_build", Text: "The linker is missing", At: day(3, 1).Add(9*time.Hour + 10*time.Minute),
		Status: entry.Resolved, Priority: entry.High, Area: "ci, rust", Source: "error (second try)",
		Output: "error: linker not found\nStatus: 1", Command: "cargo build", Cause: "a slim base image", Fix: "Install gcc first",
		Context:      "- Command: `cargo build` in the image\n- Cause: a slim base image",
		Reproducible: "yes", Files: []string{"Dockerfile", "ci/build.sh (lines 1, 2)"}, Tags: []string{"rust", "docker"},
		SeeAlso: []string{"the image notes", "ERR-20260101-001"}, PatternKey: "build.no_linker",
		Recurrence: 4, FirstSeen: day(2, 27), LastSeen: day(3, 2),
		Resolution: &entry.Resolution{At: day(3, 2), Ref: "#42", Notes: "Added gcc"},
		Imported: &entry.Imported{Line: 3, Status: "fixed", Extra: []entry.Field{
			{Name: "Project", Value: "ferry"}, {Name: "Attempts", Value: "Two"}, {Name: "Owner", Value: "ops"},
		}},
	}, got)
}

func TestFeatureRequest(t *testing.T) {
	e := parseOne(t, "LEARNINGS.md", "## [FEAT-20260301-001] csv\n### Requested Capability\nExport CSV\n### User Context\nAudits\n"+
		"### Complexity Estimate\nsimple\n### Suggested Implementation\nAdd a flag\n### Metadata\n- Frequency: recurring\n- Related Features: export, report")
	assert.Equal(t, entry.Feature, e.Kind)
	assert.Equal(t, []string{"Export CSV", "Audits", "simple", "Add a flag", "recurring"}, []string{e.Text, e.Context, e.Complexity, e.Fix, e.Frequency})
	assert.Equal(t, []string{"export", "report"}, e.RelatedFeatures)
}

func TestKindAndTitle(t *testing.T) {
	for _, c := range []struct {
		file, text string
		kind       entry.Kind
		title      string
	}{
		{"LEARNINGS.md", "[LRN-20260301-001] correction\nAsk first", entry.Correction, "Ask first"},
		{"LEARNINGS.md", "[LRN-20260301-001] best-practice - Pin it", entry.BestPractice, "Pin it"},
		{"LEARNINGS.md", "[LRN-20260301-001] knowledge_gap:tz_rules", entry.KnowledgeGap, "tz_rules"},
		{"LEARNINGS.md", "[LRN-20260301-001] Correction of totals", entry.Learning, "Correction of totals"},
		{"LEARNINGS.md", "[LRN-20260301-001] insight-panel", entry.Learning, "insight-panel"},
		{"LEARNINGS.md", "2026-03-01 先备份\n**类别**：最佳实践", entry.BestPractice, "先备份"},
		{"LEARNINGS.md", "[BUG-20260301-001] --force is ignored", entry.Error, "--force is ignored"},
		{"ERRORS.md", "[SEC-20260301-001] leak", entry.Error, "leak"},
		{"ERRORS.md", "2026-03-01 Bad api-2024-06-01", entry.Error, "Bad api-2024-06-01"},
		{"feature-requests.md", "2026-03-01 Dark mode", entry.Feature, "Dark mode"},
	} {
		e := parseOne(t, c.file, "## "+c.text)
		assert.Equal(t, c.kind, e.Kind, c.text)
		assert.Equal(t, c.title, e.Title, c.text)
	}
}

func TestFields(t *testing.T) {
	fix := func(e entry.Entry) any { return e.Fix }
	status := func(e entry.Entry) any { return string(e.Status) + " " + e.PromotedTo }
	output := func(e entry.Entry) any { return e.Output }
	command := func(e entry.Entry) any { return e.Command }
	priority := func(e entry.Entry) any { return e.Priority }
	at := func(e entry.Entry) any { return e.At.Format(time.RFC3339) }
	for _, c := range []struct {
		body string
		get  func(entry.Entry) any
		want any
	}{
		{"**Fix**: retry\n**Impact**: none", fix, "retry"},
		{"- **Lesson:** wait\n- **Fix:** restarted", fix, "wait"},
		{"**教训**：\n- **先**：备份\n- 再迁移", fix, "- **先**：备份\n- 再迁移"},
		{"### Решение\nждать", fix, "ждать"},
		{"### ✅ Fix / Next steps\nwait\n#### Later\nmore", fix, "wait\n#### Later\nmore"},
		{"### Details\nIt hung.\n**Fix**: wait", fix, "wait"},
		{"### Suggested Fix\nN/A\n### Lesson\nwait", fix, "wait"},
		{"### Suggested Fix\nTriage this entry: keep it or delete it.", fix, ""},
		{"**Learning rate**: 0.1\n**Fix**: halve it", fix, "halve it"},
		{"**修复时间**：下午", fix, ""},
		{"**Status**: resolved | by hand", status, "resolved "},
		{"**Status**: pending | resolved", status, "unknown "},
		{"### Error\nIt hung", output, "It hung"},
		{"### Error\n'\nno such host\n'", output, "no such host"},
		{"**Error**:\n'''\n  at main\n'''", output, "  at main"},
		{"### Context\n- Command: tried the build", command, ""},
		{"### Context\n- Command attempted:\n  '''sh\n  make all\n  '''", command, "make all"},
		{"**Priority:** low", priority, entry.Low},
		{"**严重程度**: 🔴 高", priority, entry.High},
		{"**Status**: open | **Priority**: P0", priority, entry.Critical},
		{"x", priority, entry.Medium},
		{"**Logged**: 2026-03-02T09:10+08:00", at, "2026-03-02T09:10:00+08:00"},
		{"**时间**：2026-03-02 09:10 GMT+8 左右", at, "2026-03-02T09:10:00+08:00"},
		{"**Logged**: yesterday", at, "2026-03-01T00:00:00Z"},
		{"**Status**: pending_review", status, "pending "},
		{"**Status**: workaround-found", status, "in_progress "},
		{"**Status**: ✅ 已解决", status, "resolved "},
		{"**Status**: wont_fix", status, "wont_fix "},
		{"### Error\nStatus: closed", status, "unknown "},
		{"### Resolution\n- **Notes**: done", status, "unknown "},
		{"**Status**: promoted (to TOOLS.md, git part)", status, "promoted TOOLS.md, git part"},
		{"**Status**: promoted_to_skill\n**Skill-Path**: skills/x", status, "promoted skills/x"},
		{"**Status**: resolved\n**Promoted**: 'AGENTS.md'", status, "promoted AGENTS.md"},
		{"**Status**: pending\n**Promoted**: not yet", status, "pending "},
		{"**Status**: pending\n**Promotion target**: SOUL.md", status, "pending "},
		{"### Promoted\n- Date: 2026-03-02\n- **Target**: SOUL.md", status, "promoted SOUL.md"},
		{"### Promoted\n- ../team/RULES.md", status, "promoted ../team/RULES.md"},
		{"### Promoted to USER.md", status, "promoted USER.md"},
		{"- Recurrence-Count: 2\n### Recurrence\n- **Recurrence-Count**: 7", func(e entry.Entry) any { return e.Recurrence }, 7},
	} {
		assert.Equal(t, c.want, c.get(parseOne(t, "ERRORS.md", "## [ERR-20260301-001] a\n"+c.body)), c.body)
	}
}

func TestClaims(t *testing.T) {
	e := parseOne(t, "LEARNINGS.md", `## [LRN-20260301-001] insight
### Maintenance: image
- Claim: The image lacks gcc
- Scope: CI only
- Authority: Dockerfile
- Decay: reality + dependency (slow mirror) / fast
- Revalidate: on a new image; run gcc
- Validation: verified
- Evidence:
  - 2026-03-01, not on the path
  - 2026-03-04, still absent
- Disposition: revise; narrowed to CI
- Guidance: TOOLS.md
- Review 2026-03-09: unchanged
### Maintenance
- Claim: unknown — needs triage
- Scope: unknown
- Decay: unknown / unknown
- Validation: pending
- Evidence: none yet
- Disposition: retain — provisional
- Guidance: none
- Claim: Builds need a linker
- Decay: unknown / durable
### Maintenance
- Claim: reusable inference/instruction, or unknown — needs triage
- Decay: reality | decision | dependency | relevance | unknown / fast | medium
- Validation: pending | verified | unresolved | contradicted
- Evidence: none yet; when checked, actual date`)
	assert.Equal(t, []entry.Claim{
		{
			Name: "image", Text: "The image lacks gcc", Scope: "CI only", Authority: "Dockerfile",
			Causes: []entry.DecayCause{entry.Reality, entry.Dependency}, Rate: entry.Fast, Trigger: "on a new image; run gcc",
			Validation: entry.Verified, Disposition: entry.Revise, Reason: "narrowed to CI", Guidance: "TOOLS.md",
			Evidence: []entry.ClaimEvidence{
				{At: day(3, 1), Text: "2026-03-01, not on the path"},
				{At: day(3, 4), Text: "2026-03-04, still absent"},
				{At: day(3, 9), Text: "Review 2026-03-09: unchanged"},
			},
		},
		{Validation: entry.Unchecked, Disposition: entry.Retain, Reason: "provisional"},
		{Text: "Builds need a linker", Rate: entry.Durable},
	}, e.Claims)
}
