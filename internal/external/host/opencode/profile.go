// Package opencode describes opencode: its folders, plugin callbacks and store.
package opencode

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/model/change"
)

const (
	name      = "opencode"
	storeName = "opencode.db"
	storeVar  = "OPENCODE_DB"
)

//go:embed plugin.js
var plugin string

// Profile describes opencode.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    name,
		Title:   "opencode",
		Home:    func() string { return filepath.Join(host.HomeFolder("XDG_CONFIG_HOME", ".config"), name) },
		HomeVar: storeVar,
		Program: "opencode",
		Setup: &host.Setup{
			HooksFile:    "plugins/hone.js",
			OwnHooks:     host.Plugin(name, plugin),
			Instructions: []string{change.Agents},
			// A new AGENTS.md here would hide the user's ~/.claude/CLAUDE.md, which opencode loads in its absence.
			GuidanceByHook: true,
			FileCap:        host.UncutFileCap,
			SharedSkills:   []string{".agents/skills"},
			Advise:         host.AdviseNewSession("opencode"),
		},
		Loads:        []string{change.Agents},
		ProjectFiles: host.FirstOf(change.Agents, change.Claude),
		OneShot: host.OneShot{
			Command: func(string) []string { return []string{"opencode", "run", "--pure", "--title", "hone"} },
			Env:     []string{storeVar + "=:memory:", "OPENCODE_DISABLE_CLAUDE_CODE=1", `OPENCODE_PERMISSION={"*":"deny"}`},
		},
		LoadedPart:    host.HeadOnly,
		ProjectSkills: ".agents/skills",
		History:       func(string) []string { return []string{storePath()} },
		Database:      &host.Database{FileName: storeName, Table: "part", Open: openStore},
		ReadLine:      readRow,
		CatchUp:       host.OnlyTranscript,
		SessionVars:   []string{"OPENCODE_SESSION_ID"}, // The plugin sets it.
		ReadEvent:     readEvent,
		Answer:        hookio.PluginAnswer,
	}
}

func storePath() string {
	store := cmp.Or(os.Getenv(storeVar), storeName)
	if !filepath.IsAbs(store) {
		store = filepath.Join(host.HomeFolder("XDG_DATA_HOME", ".local/share"), name, store)
	}
	return store
}
