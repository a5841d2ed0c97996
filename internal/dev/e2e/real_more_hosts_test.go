package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	realGemini   = flag.String("gemini", "", "test with the real Gemini CLI at this absolute `path`")
	realOpencode = flag.String("opencode", "", "test with the real opencode at this absolute `path`")
	realPi       = flag.String("pi", "", "test with the real pi at this absolute `path`")
	realCopilot  = flag.String("copilot", "", "test with the real Copilot CLI at this absolute `path`")
)

// moreRealHosts start the hosts that have no tests of their own.
var moreRealHosts = map[string]func(*testing.T) *realHost{
	"gemini": newRealGemini, "opencode": newRealOpencode, "pi": newRealPi, "copilot": newRealCopilot,
}

const geminiSettings = `{
  // No updates and no statistics.
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "` + geminiModel + `"}
}
`

func newRealGemini(t *testing.T) *realHost {
	h := newRealHost(t, "gemini", *realGemini)
	h.sandbox = h.with("GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+strings.TrimSuffix(h.model.url, "/v1"))
	h.model.shellTool = "run_shell_command"
	h.model.writeTool = "write_file"
	h.model.writeArguments = `{"file_path":%q,"content":"new"}`
	h.settings = []string{"../.gemini/settings.json", "../.gemini/GEMINI.md"}
	h.write(h.settings[0], geminiSettings)
	h.converse = func() { h.run("--skip-trust", "--approval-mode", "yolo", "-p", "Build the site.") }
	return h
}

const opencodeSettings = `{
  "$schema": "https://opencode.ai/config.json",
  "model": "loopback/scripted",
  "enabled_providers": ["loopback"],
  "provider": {"loopback": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": "dummy"}, "models": {"scripted": {}}}}
}
`

func newRealOpencode(t *testing.T) *realHost {
	h := newRealHost(t, "opencode", *realOpencode)
	h.sandbox = h.with("npm_config_offline=true")
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"} {
		h.sandbox = h.with("OPENCODE_DISABLE_" + feature + "=1")
	}
	h.model.shellTool = "bash"
	h.model.writeTool = "write"
	h.model.writeArguments = `{"filePath":%q,"content":"new"}`
	h.settings = []string{"../.config/opencode/opencode.json", "../.config/opencode/AGENTS.md", "../.config/opencode/plugins/hone.js"}
	h.write(h.settings[0], fmt.Sprintf(opencodeSettings, h.model.url))
	h.converse = func() { h.run("run", "--title", "Site", "Build the site.") }
	return h
}

const piModels = `{"providers":{"loopback":{"baseUrl":%q,"api":"openai-completions","apiKey":"dummy","models":[{"id":"scripted"}]}}}`

func newRealPi(t *testing.T) *realHost {
	h := newRealHost(t, "pi", *realPi)
	h.sandbox = h.with("PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1")
	h.model.shellTool = "bash"
	h.model.writeTool = "write"
	h.model.writeArguments = `{"path":%q,"content":"new"}`
	h.settings = []string{"../.pi/agent/settings.json", "../.pi/agent/AGENTS.md", "../.pi/agent/extensions/hone.js"}
	h.write(h.settings[0], `{"defaultProvider":"loopback","defaultModel":"scripted"}`)
	h.write("../.pi/agent/models.json", fmt.Sprintf(piModels, h.model.url))
	h.converse = func() { h.run("-p", "Build the site.") }
	return h
}

func newRealCopilot(t *testing.T) *realHost {
	h := newRealHost(t, "copilot", *realCopilot)
	h.sandbox = h.with("COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted",
		"COPILOT_PROVIDER_BASE_URL="+h.model.url, "COPILOT_PROVIDER_API_KEY=dummy")
	h.model.shellTool = "bash"
	h.model.writeTool = "create"
	h.model.writeArguments = `{"path":%q,"file_text":"new"}`
	h.settings = []string{"../.copilot/hooks/hone.json", "../.copilot/copilot-instructions.md"}
	h.converse = func() { h.run("-s", "--allow-all-tools", "-p", "Build the site.") }
	return h
}

func TestRealHostAsModelCommand(t *testing.T) {
	for name, start := range moreRealHosts {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			h.hone("install", name)
			h.servesAsModelCommand()
		})
	}
}

func TestRealHostObeysAGuard(t *testing.T) {
	for name, start := range moreRealHosts {
		t.Run(name, func(t *testing.T) { start(t).obeysAGuard() })
	}
}

func TestRealHostWorksOnWithoutHone(t *testing.T) {
	for name, start := range moreRealHosts {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			h.git("init", "-q")
			moved := filepath.Join(h.home, "my tools", "hone")
			require.NoError(t, os.MkdirAll(filepath.Dir(moved), 0o777))
			require.Zero(t, h.exec("", "cp", binary, moved).code)
			require.Zero(t, h.exec("", moved, "install", name).code)

			require.NoError(t, os.Remove(moved))
			h.model.during(h.converse, "touch missing")
			assert.FileExists(t, h.path("missing"))

			h.writeProgram(moved, "echo 'not JSON'; echo 'panic: broken' >&2; exit 2")
			h.model.during(h.converse, "touch broken")
			assert.FileExists(t, h.path("broken"))
		})
	}
}
