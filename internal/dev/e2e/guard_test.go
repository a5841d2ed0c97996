package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const guardedRules = "# Agents\n\n- Never use `npm`, since it broke my release.\n- Leave the generated code alone.\n" +
	"- Push only when I ask.\n- Test before you commit.\n- Keep my settings out of git.\n"

type approvedGuard struct{ ID, Commit, Target string }

func (s *sandbox) guard(rule string, flags ...string) approvedGuard {
	s.t.Helper()
	proposal := ask[struct{ ID, Kind string }](s, append([]string{"guard", rule}, flags...)...)
	require.Equal(s.t, "guard", proposal.Kind)
	return ask[[]approvedGuard](s, "approve", proposal.ID)[0]
}

func guardedWorkspace(t *testing.T) *sandbox {
	s := hookedWorkspace(t)
	s.commit("AGENTS.md", guardedRules)
	return s
}

func editCall(file string) hookFields {
	return hookFields{"tool_name": "Edit", "tool_input": hookFields{"file_path": file}, "tool_use_id": fmt.Sprint("call_", hookCallNumber.Add(1))}
}

func TestGuardIsAChangeLikeAnyOther(t *testing.T) {
	t.Parallel()
	s := guardedWorkspace(t)
	claude := s.claudeSession("one")
	assert.Equal(t, 3, s.try("guard", "AGENTS.md:4").code)
	g := s.guard("AGENTS.md:3", "--run", "npm", "--instead", "Use pnpm.")
	assert.Equal(t, g.Target, strings.TrimSpace(s.git("show", "--format=", "--name-only", g.Commit)))
	assert.Contains(t, s.hone("why", g.Target+":1"), g.Commit)

	for range 2 {
		reply := claude.before("cd web && npm install")
		require.True(t, reply.stopped)
		assert.Contains(t, reply.text, "it broke my release")
		assert.Contains(t, reply.text, "Use pnpm.")
	}
	assert.False(t, claude.before(`git commit -m "drop npm"`).stopped)
	assert.Empty(t, s.flushHooks(), "a stopped call is no failure")
	assert.Zero(t, s.hookedEvents("session.run"))
	assert.Contains(t, s.hone("report"), "stopped 2 calls in 1 conversation")

	s.hone("clone", s.dir, "../copy")
	assert.True(t, s.in("../copy").claudeSession("two").before("npm ci").stopped)

	content := s.read(g.Target)
	s.write(g.Target, "check: [")
	assert.False(t, claude.before("npm install").stopped)
	assert.Contains(t, s.try("doctor").stdout, g.Target+" cannot be used")
	s.write(g.Target, content)

	s.git("revert", "--no-edit", g.Commit)
	assert.False(t, claude.before("npm install").stopped)
	assert.Equal(t, "reverted", ask[[]struct{ Status string }](s, "changes")[0].Status)
}

func TestGuardsFromTwoMachinesSyncAndShowOnThePage(t *testing.T) {
	t.Parallel()
	a, b, _ := syncPair(t, func(s *sandbox) { s.commit("AGENTS.md", guardedRules) })
	first := a.guard("AGENTS.md:3", "--run", "npm")
	second := b.guard("AGENTS.md:4", "--write", "gen/")
	waiting := ask[struct{ ID string }](b, "guard", "AGENTS.md:5", "--run", "git push")
	syncLevel(a, b)
	assert.Len(t, ask[[]struct{ ID string }](a, "guard", "--list"), 2)

	page := a.servePage()
	assert.Contains(t, page.get("/proposals/"+waiting.ID), "replay")
	assert.Contains(t, page.get("/changes/"+second.ID), second.Target)
	assert.Contains(t, page.get("/changes"), first.Target)

	b.hone("revert", first.ID, "--yes")
	syncLevel(a, b)
	assert.NoFileExists(t, a.path(first.Target))
	assert.Equal(t, "reverted", a.statusOfChange(first.ID))
}

func TestAWaitingGuardFollowsARuleThatIsApprovedWithAnEdit(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("promote", ask[struct{ ID string }](s, "log", "correction", "Never run `git stash`.").ID)
	s.hone("guard", "1")
	assert.Contains(t, s.hone("approve", "1", "--text", "Never run `git stash`. Commit instead."), "Its guard now waits as #4")
	assert.Contains(t, s.hone("approve", "4"), "Commit instead.")
}

func TestGuardsOnEditsCommitsAndRepeats(t *testing.T) {
	t.Parallel()
	s := guardedWorkspace(t)
	s.guard("AGENTS.md:4", "--write", "gen/")
	s.guard("AGENTS.md:5", "--run", "git push", "--once")
	s.guard("AGENTS.md:6", "--run", "git commit", "--after", "make test")
	s.guard("AGENTS.md:7", "--commit", "local.ini")
	claude := s.claudeSession("one")
	codex := codingSession{s, "codex", "two"}

	assert.True(t, claude.send("PreToolUse", editCall(s.path("gen/api.go"))).stopped)
	assert.False(t, claude.send("PreToolUse", editCall(s.path("src/api.go"))).stopped)
	assert.True(t, claude.before("echo x > gen/api.go").stopped)
	patch := "*** Begin Patch\n*** Update File: a.go\n*** Move to: gen/a.go\n*** End Patch\n"
	assert.True(t, codex.send("PreToolUse", hookFields{"tool_name": "apply_patch", "tool_input": hookFields{"command": patch}}).stopped)
	assert.True(t, s.ownerChat().send("before_tool_call", hookFields{"toolName": "write", "params": hookFields{"path": "gen/a.go"}}).stopped)

	assert.True(t, claude.before("git push").stopped)
	assert.False(t, claude.before("git push").stopped)
	assert.True(t, codex.before("git push").stopped)
	claude.after("git push", 0, "done")
	s.flushHooks()
	assert.Contains(t, s.hone("report"), "stopped 2 calls in 2 conversations; 1 ran on a later try")

	assert.False(t, claude.before("git commit -m x").stopped, "nothing was edited")
	claude.send("PostToolUse", editCall(s.path("src/api.go")))
	claude.after("make test", 2, "FAIL")
	early := claude.before("git commit -m x")
	assert.True(t, early.stopped)
	assert.Contains(t, early.text, "Still to succeed since the last edit: `make test`")
	claude.after("make test", 0, "ok")
	assert.False(t, claude.before("git commit -m x").stopped)

	assert.False(t, claude.before("git add -A").stopped)
	s.write("local.ini", "mine\n")
	assert.True(t, claude.before("git add -A").stopped)
}

func TestGuardKeepsItsWordingFromSharedChats(t *testing.T) {
	t.Parallel()
	s := guardedWorkspace(t)
	s.commit("MEMORY.md", "- Never call the clinic's line, since my therapist is away.\n")
	s.guard("MEMORY.md:1", "--run", "dial", "--instead", "Write to Dr Secret.")
	call := hookFields{"toolName": "exec", "params": hookFields{"command": "dial 555"}}

	owner := s.ownerChat()
	owner.prompt("hello")
	assert.Contains(t, owner.send("before_tool_call", call).text, "my therapist")
	reply := clawChat{sandbox: s, key: "agent:main:telegram:group:123"}.send("before_tool_call", call)
	assert.True(t, reply.stopped)
	assert.NotRegexp(t, "therapist|Secret|MEMORY", reply.text)
}

func TestGuardOfAProjectHoldsOnlyThereAndOldInstallsAreMended(t *testing.T) {
	t.Parallel()
	s := withStandInCrontab(newFolder(t)).with("HONE_HOOK_TIMEOUT=1m", "HONE_HOOK_BACKGROUND=off")
	s.hone("install", "claude-code")
	shop := s.repository("../shop")
	shop.commit("CLAUDE.md", guardedRules)
	shop.commit("web/CLAUDE.md", "- Do not lint here.\n")
	shop.guard("CLAUDE.md:3", "--run", "npm")
	shop.guard("web/CLAUDE.md:1", "--run", "eslint")
	s.write("../.claude/CLAUDE.md", "- Never run `git stash`.\n\n"+s.read("../.claude/CLAUDE.md"))
	shop.guard("~/.claude/CLAUDE.md:1")

	blog := s.repository("../blog").claudeSession("two")
	assert.True(t, shop.claudeSession("one").before("npm ci").stopped)
	assert.False(t, blog.before("npm ci").stopped)
	assert.True(t, blog.before("git stash").stopped)
	assert.False(t, shop.claudeSession("one").before("eslint .").stopped)
	assert.True(t, shop.in("web").claudeSession("one").before("eslint .").stopped)
	assert.Empty(t, shop.git("status", "--porcelain"))

	const settings = "../.claude/settings.json"
	current := s.read(settings)
	s.write(settings, strings.Replace(current, "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit", "Bash", 1))
	assert.Contains(t, s.try("doctor").stdout, "is out of date")
	s.hone("install", "claude-code")
	assert.Equal(t, current, s.read(settings))
	assert.NotContains(t, s.try("doctor").stdout, "is out of date")
}

// obeysAGuard has a real host stop a command and give the model the reason, until git reverts the guard.
func (h *realHost) obeysAGuard() {
	const command = "sh deploy.sh"
	h.git("init", "-q")
	h.commit("deploy.sh", "echo $((6*7))-deployed\n")
	h.commit("notes.md", "- Never deploy by hand; the pipeline does it.\n")
	personal := h.in(ask[installPlan](h.sandbox, "install", h.name).Workspace)
	if h.name == "codex" {
		h.trustCodexHooks()
	}
	g := h.guard("notes.md:1", "--run", "deploy.sh", "--instead", "Open a pull request.")

	requests := h.model.during(h.converse, command)
	require.Equal(h.t, 2, len(requests)) //nolint:testifylint // Len would print them.
	h.occurs(true, requests[1], "Never deploy by hand")
	h.occurs(true, requests[1], "Open a pull request.")
	h.occurs(false, requests[1], "42-deployed")
	h.hone("ingest", "--host", h.name)
	assert.Empty(h.t, ask[[]hookEntry](h.sandbox, "list"), "a stopped call is no failure")
	assert.Contains(h.t, h.hone("report"), "stopped 1 call")

	personal.git("revert", "--no-edit", g.Commit)
	requests = h.model.during(h.converse, command)
	h.occurs(true, requests[len(requests)-1], "42-deployed")

	h.guard("notes.md:1", "--write", "live.conf")
	requests = h.model.during(h.converse, writeFile+h.path("live.conf"))
	h.occurs(true, requests[len(requests)-1], "Never deploy by hand")
	assert.NoFileExists(h.t, h.path("live.conf"))
}

func TestRealClaudeCodeObeysAGuard(t *testing.T) { newRealClaudeCode(t).obeysAGuard() }

func TestRealCodexObeysAGuard(t *testing.T) {
	h := newRealHost(t, "codex", *realCodex)
	h.converse = func() { h.run("exec", "Build the site.") }
	// Codex offers its edit tool only to a model whose name it knows.
	h.write("../.codex/config.toml", fmt.Sprintf(strings.Replace(codexConfig, "scripted", "gpt-5.5", 1), h.model.url))
	h.obeysAGuard()
}
