package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const usersOpenClawSettings = `// Kept by hand.
{
  agents: {
    defaults: { workspace: '~/agents', bootstrapMaxChars: 3000 },
    entries: { family: {}, main: { workspace: "~/claw" } },
  },
  plugins: { $include: "./plugins.json5" },
  hooks: { internal: { entries: { "self-improvement": { enabled: true } } } }, // from 2025
}
`

const usersOpenClawPlugins = "{\n  allow: ['memory-core'],\n}\n"

func TestInstallOpenClaw(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	s.write(".openclaw/openclaw.json", usersOpenClawSettings)
	s.write(".openclaw/plugins.json5", usersOpenClawPlugins)
	s.write("claw/skills/self-improving-agent/SKILL.md", "---\nname: self-improvement-llm\n---\n")
	s.write("claw/report.py", "")
	s.write("claw/MEMORY.md", strings.Repeat("fact\n", 1000))
	before := s.filesUnder(".openclaw")

	plan := ask[installPlan](s, "install", "openclaw")
	assert.Equal(t, s.path("claw"), plan.Workspace)
	assert.Equal(t, []string{"dreaming", "workshop", "older-skills"}, plan.overlaps())
	assert.Contains(t, plan.Notes[0], "-C "+s.path("agents/family"))
	assert.Contains(t, plan.Notes[1], "MEMORY.md has 5000 characters")
	assert.Equal(t, usersOpenClawSettings, s.read(".openclaw/openclaw.json"), "the edit goes to the included file")
	assert.Contains(t, s.read(".openclaw/plugins.json5"), `allow: ['memory-core', "hone"]`)
	assert.Contains(t, s.read(".openclaw/plugins.json5"), `"allowConversationAccess": true`)
	for key, value := range map[string]string{"host": "openclaw", "kind": "personal", "budget.file_cap": "3000", "budget.user_cap": "3000"} {
		assert.Equal(t, value+"\n", s.hone("config", "get", key))
	}

	s.hone("install", "openclaw", "--switch-off", "all", "-C", "claw")
	assert.Contains(t, s.read(".openclaw/openclaw.json"), `"self-improvement": { enabled: false }`)
	assert.Contains(t, s.read(".openclaw/openclaw.json"), `"self-improvement-llm"`)
	again := ask[installPlan](s, "install", "openclaw")
	assert.Empty(t, again.Steps)
	assert.Empty(t, again.Overlaps)
	assert.NotEqual(t, plan.Workspace, ask[installPlan](s, "install", "codex", "--dry-run").Workspace, "a coding agent does not get the persona")

	s.hone("uninstall", "openclaw")
	assert.Equal(t, before, s.filesUnder(".openclaw"))
}

func TestInstallUsesOpenClawsScheduler(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	s.writeProgram("bin/openclaw", `echo "gateway closed" >&2; exit 1`)
	assert.Contains(t, s.fails(1, "install", "openclaw", "--nightly", "openclaw"), "start the Gateway")
	s.writeProgram("bin/openclaw", `echo "$@" >> "$HOME/calls"; echo '{"jobs":[{"id":"j1","name":"backup"},{"id":"j2","name":"hone nightly cycle"}]}'`)
	for range 2 {
		assert.Equal(t, "openclaw", ask[installPlan](s, "install", "openclaw", "--nightly", "openclaw").Nightly)
	}
	s.hone("uninstall", "openclaw")
	calls := strings.Split(strings.TrimSpace(s.read("calls")), "\n")
	require.Len(t, calls, 3)
	assert.Contains(t, calls[0], fmt.Sprintf(`--command-argv [%q,"cycle","--all"]`, binary))
	assert.Equal(t, "automations remove j2", calls[2])
}

func TestInstallAsksInATerminal(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	answer := func(answers string) (screen string) {
		command := s.command(binary, "install", "openclaw")
		terminal, err := pty.Start(command)
		require.NoError(t, err)
		defer terminal.Close()
		fmt.Fprint(terminal, answers)
		for lines := bufio.NewScanner(terminal); lines.Scan(); {
			screen += lines.Text() + "\n"
		}
		_ = command.Wait()
		return screen
	}
	assert.Regexp(t, `(?s)allowConversationAccess.*Make these changes\?.*nothing was changed`, answer("y\ny\ny\n\n"))
	assert.NoDirExists(t, s.path(".openclaw"))
	assert.Contains(t, answer("y\nn\nn\ny\n"), "Installed hone")
	assert.Equal(t, []string{"workshop"}, ask[installPlan](s, "install", "openclaw").overlaps())
}

// pluginDriver loads the plugin as OpenClaw does, and prints what its handlers return for the calls on standard input.
const pluginDriver = `
import { readFileSync } from "node:fs";
import plugin from "./.openclaw/extensions/hone/index.js";
const handlers = {};
plugin.register({ on: (name, handler) => { handlers[name] = handler; }, registerAgentToolResultMiddleware: (handler) => { handlers.middleware = handler; } });
const answers = [];
for (const [name, event, ctx] of JSON.parse(readFileSync(0, "utf8"))) answers.push(await handlers[name](event, ctx));
console.log(JSON.stringify(answers));
`

func TestOpenClawPluginRelaysAndNeverFails(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed")
	}
	t.Parallel()
	s := newInstallHome(t)
	s.hone("install", "openclaw")
	s.write("driver.mjs", pluginDriver)
	s.write(".openclaw/extensions/hone/settings.js", strings.Replace(s.read(".openclaw/extensions/hone/settings.js"), binary, s.path("relay"), 1))
	drive := func(calls ...string) string {
		r := s.exec("["+strings.Join(calls, ",")+"]", "node", "driver.mjs")
		require.Zero(t, r.code, r)
		return r.stdout
	}
	const ctx = `{"agentId":"main","runId":"r","config":{"apiKey":"k"}}`
	const before = `["before_tool_call",{"toolName":"exec","params":{"command":"ls"}},` + ctx + `]`

	s.writeProgram("relay", `cat >> "$HOME/sent"; echo >> "$HOME/sent"; echo '{"context":"advice","block":true,"reason":"known"}'`)
	assert.JSONEq(t, `[{"prependContext":"advice"},{"block":true,"blockReason":"known"},
		{"result":{"content":[{"type":"image","data":"AAAA"},{"type":"text","text":"advice"}]}},null,null,null]`, drive(
		`["before_prompt_build",{"prompt":"hi","messages":[1,2,3,4,5,6]},`+ctx+`]`, before,
		`["middleware",{"toolCallId":"c1","result":{"content":[{"type":"image","data":"AAAA"}]}},`+ctx+`]`,
		`["after_tool_call",{"toolCallId":"c1"},`+ctx+`]`, `["after_tool_call",{"toolCallId":"c2"},`+ctx+`]`,
		`["before_prompt_build",{"prompt":"hi"},{"agentId":"family"}]`))
	var hooks []string
	for line := range strings.Lines(s.read("sent")) {
		var sent struct{ Hook string }
		require.NoError(t, json.Unmarshal([]byte(line), &sent))
		hooks = append(hooks, sent.Hook)
	}
	assert.Equal(t, []string{"before_prompt_build", "before_tool_call", "tool_result_middleware", "after_tool_call"}, hooks)
	assert.NotRegexp(t, `apiKey|AAAA|\[1,2`, s.read("sent"))

	for _, broken := range []string{"echo '{not json'", "exit 2", "exec sleep 60"} {
		s.writeProgram("relay", broken)
		assert.JSONEq(t, `[null]`, drive(before), broken)
	}
	require.Zero(t, s.exec("", "rm", "relay").code)
	assert.JSONEq(t, `[null,null]`, drive(before, `["before_tool_call",null,null]`))
}
