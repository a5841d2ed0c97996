// Package copilot describes GitHub Copilot CLI: its folders, hooks and transcripts.
package copilot

import (
	"path/filepath"
	"strings"

	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
)

const (
	name    = "copilot"
	homeVar = "COPILOT_HOME"
)

// Profile describes Copilot CLI.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    name,
		Title:   "Copilot CLI",
		Home:    home,
		HomeVar: homeVar,
		Program: "copilot",
		Setup: &host.Setup{
			HooksFile:    "hooks/hone.json",
			OwnHooks:     hooksFile,
			Instructions: []string{"copilot-instructions.md"},
			FileCap:      host.UncutFileCap,
			SharedSkills: []string{".agents/skills"},
			Advise:       host.AdviseNewSession("Copilot CLI"),
		},
		Loads:         []string{change.Agents},
		ProjectFiles:  projectFiles,
		OneShot:       host.OneShot{Command: oneShot},
		LoadedPart:    host.HeadOnly,
		ProjectSkills: ".agents/skills",
		History:       func(home string) []string { return []string{sessionsDir(home)} },
		OwnsLine:      ownsLine,
		ReadLine:      readLine,
		CatchUp:       host.OnlyTranscript,
		SessionVars:   []string{"COPILOT_AGENT_SESSION_ID"},
		ReadEvent:     readEvent,
		Answer:        answerOf,
	}
}

func home() string { return host.HomeFolder(homeVar, ".copilot") }

func sessionsDir(home string) string { return filepath.Join(home, "session-state") }

func projectFiles(func(string) bool) []string {
	return []string{change.Agents, change.Claude, ".github/copilot-instructions.md"}
}

func ownsLine(has transcript.Shape) bool {
	return bool(has.Data && has.ID) && strings.Contains(has.Type, ".")
}

func oneShot(string) []string {
	return []string{"copilot", "-s", "--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user"}
}
