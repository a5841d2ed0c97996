// Package pi describes the pi coding agent: its folders, extension events and transcripts.
package pi

import (
	_ "embed"
	"path/filepath"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/host/openclaw"
	"hone/internal/model/change"
)

const (
	name    = "pi"
	homeVar = "PI_CODING_AGENT_DIR"
)

//go:embed extension.js
var extension string

// instructions lists the files of which pi loads the first in each folder.
var instructions = []string{"AGENTS.override.md", change.Agents, change.Claude}

// Profile describes pi.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    name,
		Title:   "pi",
		Home:    func() string { return host.HomeFolder(homeVar, ".pi/agent") },
		HomeVar: homeVar,
		Program: "pi",
		Setup: &host.Setup{
			HooksFile:      "extensions/hone.js",
			OwnHooks:       host.Plugin(name, extension),
			Instructions:   instructions,
			GuidanceByHook: true,
			FileCap:        host.UncutFileCap,
			SharedSkills:   []string{".agents/skills"},
			Advise:         host.AdviseNewSession("pi"),
		},
		Loads:         []string{change.Agents},
		ProjectFiles:  host.FirstOf(instructions...),
		OneShot:       host.OneShot{Command: oneShot},
		LoadedPart:    host.HeadOnly,
		ProjectSkills: ".agents/skills",
		History:       func(home string) []string { return []string{filepath.Join(home, "sessions")} },
		// OpenClaw is built on pi, and their transcripts cannot be told apart.
		ReadLine:    openclaw.Profile().ReadLine,
		CatchUp:     host.OnlyTranscript,
		SessionVars: []string{"PI_SESSION_ID"},
		ReadEvent:   readEvent,
		Answer:      hookio.PluginAnswer,
	}
}

func oneShot(string) []string {
	return []string{
		"pi", "-p", "--no-tools", "--no-extensions", "--no-skills", "--no-context-files", "--no-session", "--no-mcp",
		"--system-prompt", "Follow the instructions at the top of the brief, and answer with JSON alone.",
	}
}
