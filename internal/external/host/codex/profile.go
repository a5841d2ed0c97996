// Package codex describes Codex: its folders, hooks and rollouts.
package codex

import (
	"path/filepath"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
)

const homeVar = "CODEX_HOME"

// Profile describes Codex.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    "codex",
		Title:   "Codex",
		Home:    home,
		HomeVar: homeVar,
		Program: "codex",
		Setup: &host.Setup{
			HooksFile: "hooks.json",
			Hooks: []host.Hook{
				// This hook carries guidance files, each within its cap, and Codex would cut their middle out at 2,500 tokens.
				{Event: "SessionStart", Unlimited: true},
				{Event: "UserPromptSubmit"},
				{Event: "PreToolUse", Matcher: "Bash|apply_patch"},
				{Event: "PostToolUse"},
				{Event: "Stop"},
				{Event: "SessionEnd"},
			},
			RejectsBOM:     true,
			AfterHooksMove: "Codex trusts a hook by its place in the list, and some of yours have moved up: trust them again with /hooks.",
			Instructions:   []string{"AGENTS.override.md", change.Agents},
			FileCap:        fileCap,
			SharedSkills:   []string{".agents/skills"},
			Advise:         advise,
		},
		Loads:         []string{change.Agents},
		ProjectFiles:  projectFiles,
		ProjectBytes:  fileCap,
		OneShot:       host.OneShot{Command: oneShot},
		LoadedPart:    host.HeadOnly,
		ProjectSkills: ".agents/skills",
		History: func(home string) []string {
			return []string{filepath.Join(home, "sessions"), filepath.Join(home, "archived_sessions")}
		},
		OwnsLine:    func(has transcript.Shape) bool { return bool(has.Payload) },
		ReadLine:    readLine,
		ReadEvent:   readEvent,
		Answer:      hookio.CommandAnswer,
		CatchUp:     host.OnlyTranscript,
		SessionVars: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		SandboxHint: "if Codex's sandbox is the cause, use hone's MCP tools, which run outside it; `hone install codex` says how to add them",
		LateExit:    func(rollout, call string) (int, bool) { return exitInRollout(rollout, call, lateBytes) },
	}
}

func home() string { return host.HomeFolder(homeVar, ".codex") }

// projectFiles names one file, since Codex loads only the first that it finds in a folder.
func projectFiles(exists func(string) bool) []string {
	for _, name := range []string{"AGENTS.override.md", change.Agents} {
		if exists(name) {
			return []string{name}
		}
	}
	for _, name := range readSettings(home()).fallbackFiles() {
		if exists(name) {
			return []string{name}
		}
	}
	return []string{change.Agents}
}

// oneShot keeps the user's settings, which name their model, and switches off each tool that they allow.
func oneShot(home string) []string {
	command := []string{"codex", "exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only", "-c", `web_search="disabled"`}
	for _, feature := range []string{"hooks", "shell_tool", "multi_agent", "view_image", "goals"} {
		command = append(command, "--disable", feature)
	}
	for _, server := range readSettings(home).mcpServers() {
		command = append(command, "-c", "mcp_servers."+server+".enabled=false")
	}
	return append(command, "-")
}
