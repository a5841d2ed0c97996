// Package cursor describes Cursor from its documentation: its folders and hooks.
// Its transcripts are not documented, and it has no command that asks a model without tools.
package cursor

import (
	"os"
	"path/filepath"

	"hone/internal/external/host"
	"hone/internal/model/change"
)

// Profile describes Cursor.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    "cursor",
		Title:   "Cursor",
		Home:    home,
		Program: "cursor",
		Setup: &host.Setup{
			HooksFile: "hooks.json",
			Hooks: []host.Hook{
				{Event: "sessionStart"},
				{Event: "beforeSubmitPrompt"},
				{Event: "preToolUse", Matcher: "Shell|Write|Delete"},
				{Event: "postToolUse"},
				{Event: "postToolUseFailure"},
				{Event: "stop"},
				{Event: "sessionEnd"},
			},
			FlatHooks: true,
			// Its user rules are in its settings window, not in a file.
			GuidanceByHook: true,
			FileCap:        host.UncutFileCap,
			SharedSkills:   []string{".agents/skills"},
			Advise:         advise,
		},
		Loads:         []string{change.Agents},
		ProjectFiles:  host.FirstOf(change.Agents),
		LoadedPart:    host.HeadOnly,
		ProjectSkills: ".agents/skills",
		ReadEvent:     readEvent,
		Answer:        answerOf,
	}
}

func home() string {
	dir, _ := os.UserHomeDir()
	return filepath.Join(dir, ".cursor")
}

func advise(installed host.Installed) []string {
	if !installed.Changed {
		return nil
	}
	return []string{"Start a new Cursor chat, then see with `hone doctor` that a hook has run: hone has not been tested with the real Cursor."}
}
