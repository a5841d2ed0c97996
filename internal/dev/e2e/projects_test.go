package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const installRule = "Install with `pnpm install`, never `npm install`."

type scopedProposal struct{ ID, Text, Target, Project, Package, Diff, Replaces string }

type scopedChange struct {
	ID, Target, Commit, Status string
	Learned                    bool
}

// installedHome has hone installed for Claude Code. It returns the home and the personal workspace.
func installedHome(t *testing.T) (home, personal *sandbox) {
	home = newInstallHome(t).with("HONE_HOOK_TIMEOUT=1m", "HONE_HOOK_BACKGROUND=off")
	return home, home.in(ask[installPlan](home, "install", "claude-code").Workspace)
}

// repository makes a code repository with one commit.
func (s *sandbox) repository(dir string) *sandbox {
	require.NoError(s.t, os.MkdirAll(s.path(dir), 0o777))
	repo := s.in(dir)
	repo.git("init", "-q")
	repo.commit("package.json", "{}\n")
	return repo
}

// proposeHere logs a lesson from the sandbox's folder, and proposes it.
func (s *sandbox) proposeHere(text string) scopedProposal {
	logged := ask[struct{ ID string }](s, "log", "learning", text)
	return ask[scopedProposal](s, "promote", logged.ID, "--text", text, "--keep-both")
}

// longRules returns unlike rules of 200 characters.
func longRules(count int) (rules []string) {
	for i := range count {
		words := strings.Repeat(fmt.Sprintf("thing%c%[1]c ", 'a'+i), 30)
		rules = append(rules, "Mind "+words[:193]+"s.")
	}
	return rules
}

func (s *sandbox) startOfSession() string {
	return s.claudeSession(fmt.Sprint("s", hookCallNumber.Add(1))).send("SessionStart", hookFields{"source": "startup"}).text
}

func (s *sandbox) scopedStatus(id string) string {
	for _, c := range ask[[]scopedChange](s, "changes") {
		if c.ID == id {
			return c.Status
		}
	}
	return ""
}

func TestAProjectsRuleReachesThatProjectOnly(t *testing.T) {
	t.Parallel()
	home, personal := installedHome(t)
	ours := home.repository("client-a/backend")
	namesake := home.repository("client-b/backend")
	ours.git("worktree", "add", "-q", "../experiment")
	underWay := ours.claudeSession("under way")
	underWay.send("SessionStart", nil)

	p := ours.proposeHere(installRule)
	assert.Equal(t, "projects/backend.md", p.Target)
	assert.Equal(t, installRule, p.Text)
	approved := ask[[]scopedChange](ours, "approve", p.ID)[0]

	assert.Contains(t, ours.startOfSession(), "backend.md:\n- "+installRule+"\n")
	assert.Contains(t, ours.in("../experiment").startOfSession(), installRule)
	assert.NotContains(t, namesake.startOfSession(), "pnpm")
	assert.Empty(t, namesake.claudeSession("other").before("npm install").text)
	assert.NotContains(t, personal.read("AGENTS.md"), "pnpm")
	assert.Contains(t, underWay.prompt("Go on."), installRule, "a conversation under way gets a new rule")
	assert.Empty(t, underWay.prompt("And on."), "once")
	assert.Contains(t, underWay.send("SubagentStart", hookFields{"agent_id": "a1"}).text, installRule)
	assert.Contains(t, underWay.send("SessionStart", hookFields{"source": "compact"}).text, installRule)

	assert.Contains(t, ours.hone("check", "npm install"), "pnpm")
	assert.NotContains(t, namesake.hone("check", "npm install"), "pnpm")
	assert.Contains(t, ours.hone("recall", "pnpm", "--project", "backend"), "projects/backend.md")
	assert.NotContains(t, ours.hone("recall", "pnpm", "--project", "client-b/backend"), "projects/backend.md")
	assert.True(t, ask[scopedChange](ours, "why", "projects/backend.md:6").Learned)
	assert.Contains(t, ours.hone("verify"), p.ID)

	personal.git("revert", "--no-edit", approved.Commit)
	assert.NotContains(t, ours.startOfSession(), "standing rules")
	assert.Equal(t, "reverted", ours.scopedStatus(p.ID))
}

func TestARuleIsSharedInTheProjectsOwnRepository(t *testing.T) {
	t.Parallel()
	home, personal := installedHome(t)
	shop := home.repository("shop")
	shop.commit("CLAUDE.md", "# Shop\n")
	shop.write("CLAUDE.md", "# Shop\n\nNot committed yet.\n")
	p := shop.proposeHere(installRule)
	before := personal.git("rev-parse", "HEAD")
	assert.Contains(t, home.hone("approve", p.ID, "--share", "--dry-run"), "+++ b/CLAUDE.md")
	assert.NotContains(t, shop.read("CLAUDE.md"), "pnpm")

	shared := ask[[]scopedChange](home, "approve", p.ID, "--share")[0]

	assert.Equal(t, scopedChange{ID: shared.ID, Target: "shop:CLAUDE.md", Commit: shop.git("rev-parse", "HEAD"), Status: "active"}, shared)
	assert.Contains(t, shop.git("show", "HEAD:CLAUDE.md"), "\n- "+installRule+"\n")
	assert.Equal(t, "M CLAUDE.md", strings.TrimSpace(shop.git("status", "--porcelain")), "the user's edit stays uncommitted")
	assert.Equal(t, "main", shop.git("branch", "--format=%(refname:short)"), "nothing else of hone's is in the repository")
	assert.Equal(t, before, personal.git("rev-parse", "HEAD"))
	assert.Empty(t, personal.git("branch", "--list", "hone/proposal/*"))
	assert.NotContains(t, shop.startOfSession(), "standing rules", "the host loads it by itself")
	assert.Contains(t, shop.hone("check", "npm install"), shared.ID)
	assert.Contains(t, shop.hone("recall", "pnpm"), shared.ID)
	assert.Contains(t, shop.hone("verify"), shared.ID)
	assert.NotContains(t, shop.try("doctor").String(), shared.ID)
	line := strings.Count(strings.Split(shop.read("CLAUDE.md"), installRule)[0], "\n") + 1
	assert.Equal(t, shared.ID, ask[scopedChange](shop, "why", fmt.Sprint("CLAUDE.md:", line)).ID)

	require.NoError(t, os.Rename(shop.dir, home.path("away")))
	assert.Equal(t, "absent", home.scopedStatus(shared.ID))
	assert.Contains(t, home.fails(3, "revert", shared.ID, "--yes"), "shop:CLAUDE.md")
	require.NoError(t, os.Rename(home.path("away"), shop.dir))
	home.hone("revert", shared.ID, "--yes")
	assert.NotContains(t, shop.read("CLAUDE.md"), "pnpm")
	assert.Contains(t, shop.read("CLAUDE.md"), "Not committed yet.")
	assert.Contains(t, shop.git("log", "-1"), "This reverts commit "+shared.Commit)

	shop.commit("apps/web/package.json", "{}\n")
	inPackage := ask[[]scopedChange](home, "approve", shop.proposeHere("Keep components small.").ID, "--share", "--target", "apps/web")[0]
	assert.Equal(t, "shop:apps/web/CLAUDE.md", inPackage.Target)
	shop.git("revert", "--no-edit", inPackage.Commit)
	assert.Equal(t, "reverted", home.scopedStatus(inPackage.ID))
}

func TestSharingAtATerminal(t *testing.T) {
	t.Parallel()
	home, _ := installedHome(t)
	shop := home.repository("shop")
	shop.proposeHere(installRule)
	c := home.atConsole(200, "review")

	assert.Contains(t, c.answer(keyPrompt, "s"), "[s]hare")
	assert.Contains(t, c.answer(keyPrompt, "a"), "the commit goes to the branch main in "+shop.dir)
	c.ends("Approved 1")

	assert.Contains(t, shop.git("show", "HEAD:AGENTS.md"), installRule)
}

func TestALessonOfOnePackageStaysWithIt(t *testing.T) {
	t.Parallel()
	mono := newFolder(t).with("HONE_HOOK_TIMEOUT=1m", "HONE_HOOK_BACKGROUND=off").repository("mono")
	for _, file := range []string{"AGENTS.md", "apps/web/AGENTS.md", "apps/web/src/index.js", "apps/api/package.json"} {
		mono.commit(file, "# Notes\n")
	}
	mono.hone("init")
	for _, c := range []struct{ start, now, said, target, prefix string }{
		{"apps/web/src", "apps/web/src", "no, never use default exports", "apps/web/AGENTS.md", ""},
		{"apps/api", "apps/api", "no, never log request bodies", "AGENTS.md", "In apps/api: "},
		{".", "apps/web", "no, never push to main", "AGENTS.md", ""},
	} {
		mono.in(c.start).claudeSession(c.said).send("SessionStart", nil)
		mono.in(c.now).claudeSession(c.said).prompt(c.said)
		mono.flushHooks()
		entries := ask[[]struct{ ID string }](mono, "list", "--session", c.said)
		require.Len(t, entries, 1)
		p := ask[scopedProposal](mono, "promote", entries[0].ID, "--text", "Heed: "+c.said)
		assert.Equal(t, c.target, p.Target, c.said)
		assert.Equal(t, c.prefix+"Heed: "+c.said, p.Text)
	}
}

func TestConversationsInWorkTreesThatAreGoneAreOneProject(t *testing.T) {
	t.Parallel()
	home, _ := installedHome(t)
	shop := home.repository("shop")
	for i, dir := range []string{"shop-fix-login", "shop/.claude/worktrees/calm-fox", ".codex/worktrees/4af4/shop", "shop"} {
		home.write(fmt.Sprintf(".claude/projects/p/s%d.jsonl", i), fmt.Sprintf(
			`{"type":"user","sessionId":"s%d","uuid":"u%[1]d","cwd":%q,"gitBranch":"fix-login","timestamp":"2026-03-01T09:00:00Z",`+
				`"message":{"role":"user","content":"no, never use default exports in part %[1]d"}}`+"\n", i, filepath.Join(home.dir, dir)))
	}

	home.hone("ingest", "--host", "claude-code", "--days", "0")

	assert.Len(t, ask[[]struct{}](shop, "list", "--project", "shop"), 4)
}

func TestASharedRuleThatAnInstalledHostIgnoresIsReported(t *testing.T) {
	t.Parallel()
	home, _ := installedHome(t)
	home.hone("install", "codex")
	shop := home.repository("shop")
	shop.commit("CLAUDE.md", "# Shop\n")
	assert.Contains(t, home.try("approve", shop.proposeHere(installRule).ID, "--share").stderr, "Codex does not load CLAUDE.md")
	assert.Contains(t, home.try("doctor").stdout, "in shop, Codex does not load CLAUDE.md")

	require.NoError(t, os.Symlink("CLAUDE.md", shop.path("AGENTS.md")))
	assert.NotContains(t, home.try("doctor").stdout, "does not load")
}
