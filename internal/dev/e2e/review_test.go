package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	pnpmRule  = "Install packages with pnpm."
	tabsRule  = "Indent Makefiles with tabs."
	plainFile = "# Agents\n\nBe careful.\n"
)

// hunksOf drops a diff's headers, which git and hone write differently.
func hunksOf(diff string) (lines []string) {
	_, body, _ := strings.Cut(diff, "\n@@")
	for line := range strings.Lines("@@" + strings.TrimSuffix(body, "\n") + "\n") {
		if strings.HasPrefix(line, "@@") {
			line = line[:strings.LastIndex(line, "@@")]
		}
		lines = append(lines, line)
	}
	return lines
}

// placeOf returns FILE:LINE for the first line that holds text.
func (s *sandbox) placeOf(file, text string) string {
	s.t.Helper()
	before, _, found := strings.Cut(s.read(file), text)
	require.True(s.t, found, "%s lacks %q", file, text)
	return fmt.Sprint(file, ":", strings.Count(before, "\n")+1)
}

func TestMainLoop(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b")
	assert.Contains(t, s.hone("cycle"), "seen 2 times in 2 sessions")
	s.logNpmFailure("c")
	require.Len(t, ask[[]patternRow](s, "patterns"), 1)
	head := s.git("rev-parse", "HEAD")
	s.hone("cycle")
	assert.Contains(t, s.hone("cycle"), "waiting for review")
	require.Len(t, s.proposals(), 1)
	shown := ask[proposal](s, "diff", "1")
	assert.Equal(t, head, s.git("rev-parse", "HEAD"))
	assert.Equal(t, plainFile, s.read("AGENTS.md"))
	assert.Equal(t, hunksOf(shown.Diff), hunksOf(s.git("show", shown.Branch)))

	rule := s.approve("1")
	assert.Equal(t, s.git("rev-parse", "HEAD"), rule.Commit)
	assert.Equal(t, hunksOf(shown.Diff), hunksOf(s.git("show", "HEAD")))
	assert.Equal(t, strings.Join([]string{
		"Hone-Change: " + rule.ID, "Hone-Kind: promotion", "Hone-Evidence: " + strings.Join(shown.Evidence, ", "),
		"Hone-Hypothesis: `npm install` fails in this way less often.", "Hone-Approved-By: Test User <test@example.com>\n",
	}, "\n"), s.git("log", "-1", "--format=%(trailers)"))
	assert.Empty(t, s.git("status", "--porcelain")+s.git("branch", "--list", "hone/proposal/*"))
	assert.Equal(t, "promoted", s.entries()[0].Status)
	why := s.hone("why", s.placeOf("AGENTS.md", "pnpm"))
	for _, want := range append(shown.Evidence, rule.Commit, "Test User") {
		assert.Contains(t, why, want)
	}
	assert.Contains(t, s.hone("why", "AGENTS.md:3"), head[:7])
	s.fails(3, "approve", "1")

	s.hone("revert", rule.Commit[:8], "--yes")
	assert.Contains(t, s.git("log", "-1", "--format=%b"), "This reverts commit "+rule.Commit+".")
	assert.NotContains(t, s.read("AGENTS.md"), "pnpm")
	rule.Status = "reverted"
	rule.RevertCommit = s.git("rev-parse", "HEAD")
	assert.Equal(t, []changeRow{rule}, s.changes())
	assert.Contains(t, s.hone("cycle"), "was reverted")
	assert.Empty(t, s.proposals())
}

func TestReviewIgnoresRepeatsInOneSession(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var lines strings.Builder
	for i := range 600 {
		fmt.Fprintf(&lines, `{"type":"log","at":"2026-03-02T08:%02d:%02dZ","session":"s","kind":"error","text":"npm install failed",`+
			`"command":"npm install","output":"npm error code EUNSUPPORTEDPROTOCOL","fix":"pnpm install"}`+"\n", i/60, i%60)
	}
	require.Zero(t, s.exec(lines.String(), binary, "ingest", "-").code)
	assert.Contains(t, s.hone("cycle"), "seen 600 times in 1 session")
	assert.Empty(t, s.proposals())
}

func TestReviewNeverMakesARuleOfALogLine(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, session := range []string{"a", "b", "c"} {
		s.hone("log", "error", "Error: connect ECONNREFUSED 127.0.0.1:5432", "--command", "make test", "--session", session)
	}
	assert.Contains(t, s.hone("cycle"), "needs a lesson")
	assert.Contains(t, s.fails(3, "promote", s.entries()[0].ID), "--text")
	assert.Empty(t, s.proposals())
}

func TestRejectedLessonWaitsForNewEvidence(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b", "c")
	s.hone("cycle")
	s.hone("skip", "1", "--reason", "only on CI")
	assert.Empty(t, s.git("branch", "--list", "hone/proposal/*"))
	s.fails(3, "approve", "1")
	s.passDays(1)
	s.logNpmFailure("d")
	assert.Contains(t, s.hone("cycle"), "was rejected")
	assert.Empty(t, s.proposals())

	s.logNpmFailure("e", "f")
	s.hone("cycle")
	again := s.proposals()
	require.Len(t, again, 1)
	assert.Equal(t, 2, again[0].Number)
	assert.Contains(t, strings.Join(again[0].Warnings, "\n"), "new evidence")
}

func TestStaleProposalIsRefused(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*sandbox, changeRow){
		"rule reworded": func(s *sandbox, _ changeRow) {
			s.commit("AGENTS.md", strings.Replace(s.read("AGENTS.md"), "pnpm", "pnpm 9", 1))
		},
		"rule reverted": func(s *sandbox, old changeRow) { s.git("revert", old.Commit) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			old := s.addRule(pnpmRule)
			swap := s.propose(tabsRule, "--replace", old.ID)
			spoil(s, old)
			assert.Contains(t, s.hone("diff", swap.ID), "Stale")
			before := s.footprint()
			assert.Contains(t, s.fails(3, "approve", swap.ID), "stale")
			assert.Equal(t, before, s.footprint())
		})
	}
}

func TestDryRunsOfReviewWriteNothing(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.addRule(pnpmRule)
	open := s.propose(tabsRule)
	s.logNpmFailure("a", "b", "c")
	byHand := s.commit("SOUL.md", "Be kind.\n")
	s.write("SOUL.md", "Be kind.\n\nBe brief.\n")
	s.proposals()
	entry := ask[logged](s, "log", "correction", "Never push on Fridays.").ID
	before := s.footprint()
	for want, args := range map[string][]string{
		"+- Never push": {"promote", entry}, "+- " + tabsRule: {"approve", open.ID}, open.ID: {"reject", open.ID},
		"-- " + pnpmRule: {"revert", rule.ID, "--yes"}, "revert in AGENTS.md": {"revert", rule.ID},
		"+Be brief.": {"record-change", "SOUL.md", "Brevity", "Replies ran long"}, "repeats rule": {"cycle"},
	} {
		assert.Contains(t, s.hone(append(args, "--dry-run")...), want)
	}
	s.fails(3, "revert", byHand, "--yes", "--dry-run")
	assert.Equal(t, before, s.footprint())
	assert.Equal(t, open.Number+1, ask[proposal](s, "promote", entry).Number)
}

func TestRuleTargetsAndScope(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	promote := func(kind, text string, flags ...string) proposal {
		return ask[proposal](s, "promote", ask[logged](s, append([]string{"log", kind, text}, flags...)...).ID)
	}
	assert.Equal(t, "SOUL.md", promote("correction", "Stop apologizing in your replies.").Target)
	assert.Equal(t, "USER.md", promote("correction", "I prefer metric units.").Target)
	assert.Equal(t, "MEMORY.md", promote("insight", "The staging database lives in Frankfurt.").Target)
	assert.Equal(t, "AGENTS.md", promote("error", "tar failed", "--command", "tar xf a.zip", "--fix", "unzip a.zip").Target)
	s.commit("TOOLS.md", "# Tools\n")
	assert.Equal(t, "TOOLS.md", promote("error", "pip failed", "--command", "pip install x", "--fix", "uv pip install x").Target)
	s.hone("config", "set", "host", "openclaw")
	assert.Equal(t, "AGENTS.md", promote("error", "make failed", "--command", "make all", "--fix", "gmake all").Target)

	const lint = "Always run the linter before committing."
	scoped := promote("correction", lint, "--project", "shop")
	assert.Contains(t, scoped.Diff, "+- In shop: "+lint)
	assert.Contains(t, ask[proposal](s, "promote", scoped.Evidence[0], "--global").Diff, "+- "+lint)
	assert.Contains(t, promote("correction", lint, "--project", "blog").Diff, "+- "+lint)
	for _, target := range []string{"../outside.md", "main.go", ".git/notes.md"} {
		s.fails(3, "promote", scoped.Evidence[0], "--target", target)
	}
}

func TestFullBlockOffersASwap(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "budget.block", "240")
	weak := s.addRule(tabsRule)
	s.hone("pin", s.addRule("Sign every release tag.").ID)
	entry := ask[logged](s, "log", "correction", "Never push on Fridays.").ID
	refusal := s.fails(3, "promote", entry)
	assert.Contains(t, refusal, "over budget")
	assert.Contains(t, refusal, "--replace "+weak.ID)

	s.logNpmFailure("a", "b", "c")
	s.hone("config", "set", "budget.block", "280")
	s.hone("cycle")
	require.Len(t, s.proposals(), 1)
	swap := s.approve(s.proposals()[0].ID)
	assert.Equal(t, "superseded", s.changes()[0].Status)
	assert.NotContains(t, s.read("AGENTS.md"), tabsRule)
	s.git("revert", swap.Commit)
	assert.Equal(t, "active", s.changes()[0].Status)
	assert.Contains(t, s.read("AGENTS.md"), tabsRule)
}

func TestRealWorkspaceGoesThroughTheLoop(t *testing.T) {
	t.Parallel()
	source := os.DirFS(testenv.Data(t, "workspaces/openclaw-workspace"))
	s := newFolder(t)
	require.NoError(t, os.CopyFS(s.dir, source))
	s.git("init", "-q")
	assert.Equal(t, "personal", ask[initResult](s, "init").Kind)
	for target, text := range map[string]string{"AGENTS.md": pnpmRule, "MEMORY.md": tabsRule, "SOUL.md": "Stop apologizing."} {
		original := s.read(target)
		rule := s.addRule(text, "--target", target)
		assert.Less(t, len([]rune(strings.SplitN(s.read(target), text, 2)[0])), 15000, "the host reads it in %s", target)
		assert.Equal(t, original, s.blobAt("HEAD~2:"+target))
		s.hone("revert", rule.ID, "--yes")
		assert.Equal(t, strings.Fields(original), strings.Fields(withoutBlock(s.read(target))))
	}
}
