// Package claudecode describes Claude Code: its folders, hooks and transcripts.
package claudecode

import (
	"io"
	"path/filepath"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
)

const (
	homeVar = "CLAUDE_CONFIG_DIR"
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
		Setup: &host.Setup{
			HooksFile: "settings.json",
			Hooks: []host.Hook{
				{Event: "SessionStart"},
				{Event: "UserPromptSubmit"},
				{Event: "PreToolUse", Matcher: "Bash"},
				{Event: "PostToolUse"},
				{Event: "PostToolUseFailure"},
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
		LoadedPart:        host.HeadOnly,
		ProjectSkills:     ".claude/skills",
		History:           func(home string) []string { return []string{filepath.Join(home, "projects")} },
		OwnsLine:          ownsLine,
		ReadLine:          readLine,
		ReadEvent:         func(input io.Reader) (hookio.Event, error) { return hookio.ReadCommandHook(input, nil) },
		Answer:            hookio.CommandAnswer,
	}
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
