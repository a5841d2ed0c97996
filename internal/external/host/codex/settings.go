package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hone/internal/external/host"
	"hone/internal/text/textfile"
)

// defaultFileCap is the default of project_doc_max_bytes.
const defaultFileCap = 32 << 10

// settings is the text of config.toml, which hone never edits.
type settings string

func settingsPath(home string) string { return filepath.Join(home, "config.toml") }

func readSettings(home string) settings {
	content, _ := os.ReadFile(settingsPath(home))
	return settings(textfile.Decode(content))
}

// value returns the number or boolean whose key matches an expression.
func (s settings) value(key string) string {
	if found := regexp.MustCompile(`(?m)^\s*` + key + `\s*=\s*(\w+)`).FindStringSubmatch(string(s)); found != nil {
		return found[1]
	}
	return ""
}

// mcpServers lists the names of the MCP servers that the settings define.
func (s settings) mcpServers() (names []string) {
	for _, found := range regexp.MustCompile(`(?m)^\s*\[?\s*mcp_servers\.["']?([\w-]+)`).FindAllStringSubmatch(string(s), -1) {
		if !slices.Contains(names, found[1]) {
			names = append(names, found[1])
		}
	}
	return names
}

// fallbackFiles lists the names that Codex tries in a folder with no AGENTS.md.
func (s settings) fallbackFiles() (names []string) {
	list := regexp.MustCompile(`(?m)^\s*project_doc_fallback_filenames\s*=\s*\[([^\]]*)`).FindStringSubmatch(string(s))
	if list == nil {
		return nil
	}
	for _, found := range regexp.MustCompile(`["']([^"'\n]+)["']`).FindAllStringSubmatch(list[1], -1) {
		names = append(names, found[1])
	}
	return names
}

func fileCap(home string) int {
	limit, _ := strconv.Atoi(strings.ReplaceAll(readSettings(home).value("project_doc_max_bytes"), "_", ""))
	return cmp.Or(max(limit, 0), defaultFileCap)
}

func advise(installed host.Installed) (todo []string) {
	config := readSettings(installed.Home)
	if config.value(`(?:features\.)?(?:codex_)?hooks`) == "false" {
		todo = append(todo, "Switch the hooks feature on in "+settingsPath(installed.Home)+": while it is off, hone sees nothing.")
	}
	trusted := strings.Contains(string(config), "hooks.json:session_start:"+installed.StartGroup+":"+installed.StartHandler)
	if installed.Changed || !trusted {
		todo = append(todo, "Start Codex, type /hooks, and trust hone's hooks. Until they are trusted Codex skips them without a warning.")
	}
	if !strings.Contains(string(config), "mcp_servers.hone") {
		// Codex keeps XDG_CONFIG_HOME from a server, which then could not find the workspace by itself.
		add := "codex mcp add hone -- " + installed.Binary + " mcp -C " + installed.Workspace
		todo = append(todo, "So that the agent can log lessons from inside its sandbox, run: "+add)
	}
	return todo
}
