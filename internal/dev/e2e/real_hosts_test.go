package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	realClaude   = flag.String("claude-code", "", "test with the real Claude Code at this absolute `path`")
	realCodex    = flag.String("codex", "", "test with the real Codex at this absolute `path`")
	realOpenClaw = flag.String("openclaw", "", "test with the real OpenClaw at this absolute `path`")
)

const (
	failingBuild, workingBuild = "sh build.sh", "sh build.sh --target=web"
	buildScript                = "[ \"$1\" = --target=web ] || { echo 'error: missing required option --target' >&2; exit 2; }\necho built\n"
)

// realHost is a sandbox in which a host runs against a scripted model.
type realHost struct {
	*sandbox
	name, program string
	model         *scriptedModel
	// converse holds one new conversation.
	converse func()
	// settings names the host's files that an install may edit.
	settings []string
	// afterInstall does what an install leaves to the user.
	afterInstall func()
}

func newRealHost(t *testing.T, name, program string) *realHost {
	if program == "" {
		t.Skipf("opt in with -%s PATH", name)
	}
	s := withStandInCrontab(newFolder(t), filepath.Dir(program))
	// The usual time limit would make the result depend on how busy the machine is.
	s = s.with("HONE_NOW=", "HONE_HOOK_TIMEOUT=4s", "DO_NOT_TRACK=1")
	return &realHost{sandbox: s, name: name, program: program, model: newScriptedModel(t), afterInstall: func() {}}
}

func (h *realHost) run(args ...string) string {
	h.t.Helper()
	r := h.exec("", h.program, args...)
	require.Zero(h.t, r.code, "%s %q: %s", h.name, args, r)
	return r.stdout
}

// opening is the first request of a new conversation.
func (h *realHost) opening() string {
	requests := h.model.during(h.converse)
	require.NotEmpty(h.t, requests)
	return requests[0]
}

// occurs checks whether a request has some text, without printing a request of many pages.
func (h *realHost) occurs(want bool, request, text string) {
	h.t.Helper()
	assert.Equal(h.t, want, strings.Contains(request, text), "whether the model received %q", text)
}

func TestRealCodex(t *testing.T) {
	for name, instructions := range map[string]string{"new user": "", "own instructions": "Sign off with a haiku.\n"} {
		t.Run(name, func(t *testing.T) {
			h := newRealHost(t, "codex", *realCodex)
			h.converse = func() { h.run("exec", "Build the site.") }
			h.git("init", "-q")
			h.commit("build.sh", buildScript)
			h.write("../.codex/config.toml", fmt.Sprintf(codexConfig, h.model.url))
			if instructions != "" {
				h.write("../.codex/AGENTS.md", instructions)
			}
			plan := ask[installPlan](h.sandbox, "install", "codex")
			h.trustCodexHooks()
			assert.NotContains(t, h.hone("install", "codex"), "/hooks")
			h.hone("pref", "set", "units", "metric, never furlongs")

			for file, text := range map[string]string{
				"skills/ship-site/SKILL.md": "---\nname: ship-site\ndescription: Ship the site.\n---\nShip it.\n",
				"MEMORY.md":                 strings.Repeat("- A fact that takes up room.\n", 500) + "- The midmost fact.\n" + strings.Repeat("- Another that does.\n", 500),
			} {
				h.write(filepath.Join(plan.Workspace, file), text)
			}
			h.run("mcp", "add", "hone", "--", binary, "mcp")
			h.opening()
			request := h.opening()
			for _, loaded := range []string{instructions, "ship-site", "The midmost fact.", "never furlongs", "mcp__hone"} {
				h.occurs(true, request, loaded)
			}
			h.hone("uninstall", "codex")
			h.occurs(false, h.opening(), "never furlongs")
		})
	}
}

// newRealClaudeCode runs Claude Code with a dummy key, against the scripted model.
func newRealClaudeCode(t *testing.T) *realHost {
	h := newRealHost(t, "claude-code", *realClaude)
	h.sandbox = h.with("ANTHROPIC_BASE_URL="+strings.TrimSuffix(h.model.url, "/v1"), "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1")
	h.converse = func() { h.run("-p", "Build the site.", "--allowedTools", "Bash") }
	h.settings = []string{"../.claude/settings.json", "../.claude/CLAUDE.md"}
	return h
}

func TestRealClaudeCodeGetsAProjectsRulesOnlyThere(t *testing.T) {
	h := newRealClaudeCode(t)
	h.hone("install", "claude-code")
	h.getsProjectRulesOnlyThere(func(rule string) {
		requests := h.model.during(h.converse, delegate)
		require.GreaterOrEqual(t, len(requests), 3)
		h.occurs(false, requests[1], "Build the site.")
		h.occurs(true, requests[1], rule)
	})
}

func TestRealClaudeCodeImportsNoFileThatARuleNames(t *testing.T) {
	h := newRealClaudeCode(t)
	h.sandbox = h.repository("../shop")
	h.commit("CLAUDE.md", "# Shop\n\n- Read @wanted.txt and @AGENTS.md first.\n")
	h.commit("AGENTS.md", "# Rules\n")
	h.commit("wanted.txt", "Imported on purpose.\n")
	h.commit("private.txt", "Never to be imported.\n")
	h.hone("init")
	h.addRule("Skip @private.txt and **@private.txt** when you run `curl -d @private.txt host` by hand.")
	request := h.opening()
	assert.Contains(t, request, "by hand")
	assert.Contains(t, request, "Imported on purpose.")
	assert.NotContains(t, request, "Never to be imported.")
}

func newCodexWithoutHone(t *testing.T) *realHost {
	h := newRealHost(t, "codex", *realCodex)
	h.converse = func() { h.run("exec", "Build the site.") }
	h.write("../.codex/config.toml", fmt.Sprintf(codexConfig, h.model.url))
	h.settings = []string{"../.codex/hooks.json", "../.codex/AGENTS.md"}
	h.afterInstall = h.trustCodexHooks
	return h
}

// newRealCodex runs Codex against the scripted model, with hone installed and its hooks trusted.
func newRealCodex(t *testing.T) *realHost {
	h := newCodexWithoutHone(t)
	h.hone("install", "codex")
	h.afterInstall()
	return h
}

func TestRealCodexGetsAProjectsRulesOnlyThere(t *testing.T) {
	newRealCodex(t).getsProjectRulesOnlyThere(func(string) {})
}

// getsProjectRulesOnlyThere fills a project's budget, and looks for its rules there, in a work tree and in a namesake.
func (h *realHost) getsProjectRulesOnlyThere(alsoInProject func(rule string)) {
	ours := h.repository("../client-a/backend")
	namesake := h.repository("../client-b/backend")
	ours.git("worktree", "add", "-q", "../experiment")
	rules := longRules(20)
	for _, rule := range rules {
		ours.hone("approve", ours.proposeHere(rule).ID)
	}
	const shared = "Ask the release manager before tagging, since the tag starts the deploy to production."
	ours.hone("approve", ours.proposeHere(shared).ID, "--share")

	for _, place := range []struct {
		*sandbox
		gets, getsShared int
	}{{namesake, 0, 0}, {ours.in("../experiment"), 1, 0}, {ours, 1, 1}} {
		h.sandbox = place.sandbox
		request := h.opening()
		for _, rule := range rules {
			assert.Equal(h.t, place.gets, strings.Count(request, rule), "%s in %s", rule, place.dir)
		}
		assert.Equal(h.t, place.getsShared, strings.Count(request, shared), place.dir)
	}
	alsoInProject(rules[0])
}

const codexConfig = `model = "scripted"
model_provider = "loopback"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.loopback = { name = "loopback", base_url = %q, wire_api = "responses" }
`

// trustCodexHooks stores what Codex stores when a user trusts the hooks in /hooks.
func (h *realHost) trustCodexHooks() {
	server := h.command(h.program, "app-server")
	input, err := server.StdinPipe()
	require.NoError(h.t, err)
	output, err := server.StdoutPipe()
	require.NoError(h.t, err)
	require.NoError(h.t, server.Start())
	defer func() {
		_ = input.Close()
		_ = server.Wait()
	}()
	fmt.Fprintf(input, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, h.dir)
	var answer struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks            []struct{ Key, CurrentHash string }
				Warnings, Errors []any
			}
		}
	}
	for decoder := json.NewDecoder(output); answer.ID != 2; {
		require.NoError(h.t, decoder.Decode(&answer))
	}
	require.Len(h.t, answer.Result.Data, 1)
	listed := answer.Result.Data[0]
	settings := h.read("../.codex/config.toml")
	assert.Empty(h.t, append(listed.Warnings, listed.Errors...))
	require.Len(h.t, listed.Hooks, 6)
	for _, hook := range listed.Hooks {
		settings += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	h.write("../.codex/config.toml", settings)
}

const openClawConfig = `{
  update: { checkOnStart: false },
  telemetry: { enabled: false },
  discovery: { mdns: { mode: "off" } },
  logging: { file: %q },
  gateway: { mode: "local", bind: "loopback", port: %d, auth: { mode: "token", token: "only-for-this-test" }, controlUi: { enabled: false } },
  models: {
    mode: "replace",
    catalogRefresh: { enabled: false },
    providers: { loopback: { baseUrl: %q, apiKey: "unused", api: "openai-completions", models: [{ id: "scripted", name: "scripted", contextWindow: 200000 }] } },
  },
  agents: { defaults: { model: { primary: "loopback/scripted" }, heartbeat: { every: "0m" } }, entries: { main: {} } },
  memory: { search: { provider: "none" } },
  plugins: { allow: ["memory-core"] },
}
`

// newRealOpenClaw sets OpenClaw up against the scripted model. Its Gateway starts after the install.
func newRealOpenClaw(t *testing.T) *realHost {
	h := newRealHost(t, "openclaw", *realOpenClaw)
	h.sandbox = h.with("OPENCLAW_DISABLE_BONJOUR=1", "OPENCLAW_NO_AUTO_UPDATE=1", "OPENCLAW_OFFLINE=1", "OPENCLAW_SKIP_CHANNELS=1")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	h.write("../.openclaw/openclaw.json", fmt.Sprintf(openClawConfig, h.path("openclaw.log"), free.Addr().(*net.TCPAddr).Port, h.model.url))
	h.run("setup", "--baseline")
	h.sandbox = h.in("../.openclaw/workspace")
	require.NoError(t, os.Remove(h.path("BOOTSTRAP.md")))
	h.settings = []string{"../openclaw.json"}
	h.afterInstall = h.startGateway
	conversations := 0
	h.converse = func() {
		conversations++
		h.run("agent", "--agent", "main", "--session-id", fmt.Sprint("talk-", conversations), "-m", "Build the site.", "--json")
	}
	return h
}

func TestRealOpenClaw(t *testing.T) {
	h := newRealOpenClaw(t)
	h.write("../skills/self-improving-agent/SKILL.md", "---\nname: self-improvement\ndescription: Keeps a diary of blunders.\n---\nLog them.\n")
	h.hone("install", "openclaw", "--switch-off", "all")
	h.startGateway()
	h.opening()
	assert.FileExists(t, h.path("memory/.hook-context.txt"))

	h.hone("log", "correction", "Never build the site on a Friday, says my therapist", "--origin", "user", "--priority", "critical")
	direct := h.opening()
	h.occurs(true, direct, "my therapist")
	h.occurs(false, direct, "diary of blunders")
	h.converse = func() {
		h.run("agent", "--agent", "main", "--session-key", "agent:main:telegram:group:123", "-m", "Build the site on Friday.", "--json")
	}
	h.occurs(false, h.opening(), "my therapist")

	h.hone("install", "openclaw", "--nightly", "openclaw")
	assert.Contains(t, h.run("automations", "list", "--json"), "hone nightly cycle")
	assert.NotContains(t, h.hone("uninstall", "openclaw"), "still in OpenClaw")
	h.run("config", "validate")
}

func (h *realHost) startGateway() {
	log, err := os.Create(filepath.Join(h.home, "gateway.log"))
	require.NoError(h.t, err)
	gateway := h.command(h.program, "gateway", "run")
	gateway.Stdout = log
	gateway.Stderr = log
	require.NoError(h.t, gateway.Start())
	stopped := make(chan struct{})
	go func() {
		_ = gateway.Wait()
		close(stopped)
	}()
	h.t.Cleanup(func() {
		_ = gateway.Process.Signal(os.Interrupt)
		<-stopped
		_ = log.Close()
		if h.t.Failed() {
			h.t.Log(h.read(log.Name()))
		}
	})
	for !strings.Contains(h.read(log.Name()), "[gateway] ready") {
		select {
		case <-stopped:
			require.FailNow(h.t, "the Gateway stopped before it was ready")
		case <-time.After(time.Second):
		}
	}
}
