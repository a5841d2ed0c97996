// Package openclaw describes OpenClaw: its folders, plugin callbacks, transcripts and store.
package openclaw

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
)

// Name is OpenClaw's name in settings and commands.
const Name = "openclaw"

// StoreName is the name of an agent's database of transcripts.
const StoreName = "openclaw-agent.sqlite"

// Profile describes OpenClaw.
func Profile() *host.Profile {
	return &host.Profile{
		Name:          Name,
		Title:         "OpenClaw",
		Home:          StateDir,
		HomeVar:       "OPENCLAW_STATE_DIR",
		Program:       "openclaw",
		OwnWorkspace:  WorkspaceDir,
		Loads:         []string{change.Agents, change.Soul, change.Memory, change.User},
		OneShot:       host.OneShot{Command: oneShot, ArgumentBytes: argumentBytes()},
		LoadedPart:    LoadedPart,
		History:       history,
		OwnsLine:      ownsLine,
		ReadLine:      readLine,
		PrepareReader: new(sessionLists).prepare,
		CatchUp:       host.OnlyTranscript,
		Database:      &host.Database{FileName: StoreName, Table: "transcript_events", Open: openStore},
		ReadEvent:     readEvent,
		Answer:        hookio.PluginAnswer,
	}
}

// WorkspaceDir is where OpenClaw keeps its workspace by default.
func WorkspaceDir() string {
	return cmp.Or(os.Getenv("OPENCLAW_WORKSPACE_DIR"), filepath.Join(StateDir(), "workspace"))
}

// StateDir is where OpenClaw keeps its settings, plugins and sessions.
func StateDir() string {
	home, _ := os.UserHomeDir()
	state := ".openclaw"
	if profile := os.Getenv("OPENCLAW_PROFILE"); profile != "" && profile != "default" {
		state += "-" + profile
	}
	return cmp.Or(os.Getenv("OPENCLAW_STATE_DIR"), filepath.Join(cmp.Or(os.Getenv("OPENCLAW_HOME"), home), state))
}

// LoadedPart says how many characters OpenClaw still loads at each end of a file that is over the limit.
func LoadedPart(file string, limit int) (head, tail int) {
	if path.Base(file) == change.Agents {
		return limit * 45 / 100, limit * 15 / 100
	}
	return limit * 75 / 100, limit * 25 / 100
}

func history(home string) (places []string) {
	agents, _ := os.ReadDir(filepath.Join(home, "agents"))
	for _, agent := range agents {
		dir := filepath.Join(home, "agents", agent.Name())
		places = append(places, filepath.Join(dir, "agent", StoreName), filepath.Join(dir, "sessions"))
	}
	return places
}

func ownsLine(has transcript.Shape) bool {
	switch {
	case bool(has.Payload):
		return false
	case bool(has.TraceSchema):
		return true
	case bool(has.ParentID):
		return !strings.Contains(has.Type, ".")
	case has.Type == "session":
		return bool(has.ID)
	case has.Type == "message":
		return bool(has.Message)
	}
	return has.Type == "" && bool(has.Event)
}

func oneShot(string) []string {
	return []string{"openclaw", "infer", "model", "run", "--local", "--prompt"}
}

// argumentBytes stays below what the system allows for one argument.
func argumentBytes() int {
	if runtime.GOOS == "windows" {
		return 24_000
	}
	return 120_000
}
