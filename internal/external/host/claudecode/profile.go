// Package claudecode describes Claude Code: its folders, hooks and transcripts.
package claudecode

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
)

const (
	homeVar    = "CLAUDE_CONFIG_DIR"
	sessionVar = "CLAUDE_CODE_SESSION_ID"
	// fileCap is where Claude Code starts to warn of a long file. It cuts nothing.
	fileCap = 40000
)

// Profile describes Claude Code.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    "claude-code",
		Title:   "Claude Code",
		Home:    func() string { return host.HomeFolder(homeVar, ".claude") },
		HomeVar: homeVar,
		Program: "claude",
		Setup: &host.Setup{
			HooksFile: "settings.json",
			Hooks: []host.Hook{
				{Event: "SessionStart"},
				{Event: "SubagentStart"},
				{Event: "UserPromptSubmit"},
				{Event: "PreToolUse", Matcher: "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit"},
				{Event: "PostToolUse"},
				{Event: "PostToolUseFailure"},
				{Event: "PostToolBatch"},
				{Event: "Stop"},
				{Event: "SessionEnd"},
			},
			Instructions: []string{change.Claude},
			Imports:      true,
			FileCap:      func(string) int { return fileCap },
			Advise:       advise,
		},
		Loads:             []string{change.Agents},
		PrefersClaudeFile: true,
		ProjectFiles:      projectFiles,
		ProjectImports:    true,
		OneShot:           host.OneShot{Command: oneShot},
		LoadedPart:        host.HeadOnly,
		ProjectSkills:     ".claude/skills",
		History:           func(home string) []string { return []string{filepath.Join(home, "projects")} },
		OwnsLine:          ownsLine,
		ReadLine:          readLine,
		CatchUp:           withSubagents,
		SessionVars:       []string{sessionVar},
		ReadEvent:         readEvent,
		Answer:            hookio.CommandAnswer,
	}
}

func readEvent(input io.Reader) (hookio.Event, error) {
	e, err := hookio.ReadCommandHook(input, nil)
	// The variables may have been inherited from another conversation.
	if session := os.Getenv(sessionVar); session == "" || session == e.Step.Session {
		e.Scripted, e.ScriptedIfFirst = scriptedPrompts(os.Getenv("CLAUDE_CODE_ENTRYPOINT"))
	}
	if e.Moment == hookio.Prompt {
		e.Outcomes = notifiedOutcomes(e.Step.Text)
	}
	return e, err
}

// withSubagents adds the transcripts of a conversation's sub-agents to its own.
func withSubagents(transcript string) []string {
	files := []string{transcript}
	dir := filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		if filepath.Ext(item.Name()) == ".jsonl" {
			files = append(files, filepath.Join(dir, item.Name()))
		}
	}
	return files
}

func ownsLine(has transcript.Shape) bool {
	hasID := has.SessionID || has.UUID || has.LeafUUID || has.MessageID
	return has.Type != "" && bool(hasID || has.Message) && !bool(has.Payload)
}

func advise(installed host.Installed) (todo []string) {
	if installed.Setting("disableAllHooks") == "true" {
		todo = append(todo, "Take disableAllHooks out of "+installed.HooksPath+": while it is set, hone sees nothing.")
	}
	if installed.Changed {
		todo = append(todo, "Start a new Claude Code session, which loads the hooks and the rules.")
	}
	return todo
}

func projectFiles(exists func(string) bool) []string {
	own := []string{change.Claude, ".claude/CLAUDE.md", "CLAUDE.local.md"}
	files := slices.Concat(own, []string{".claude/rules/*.md", ".claude/rules/*/*.md"})
	if !slices.ContainsFunc(own, exists) {
		files = append(files, change.Agents)
	}
	return files
}

// oneShot uses --safe-mode, not --bare, which would ignore a subscription's login.
func oneShot(string) []string {
	return []string{
		"claude", "-p", "--safe-mode", "--tools", "", "--no-session-persistence",
		"--system-prompt", "Follow the instructions at the top of the brief, and answer with JSON alone.",
	}
}
