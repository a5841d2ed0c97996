package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/host/openclaw"
	"hone/internal/external/learnings"
	"hone/internal/loop/capture"
	"hone/internal/store/workspace"
)

// Find is data of an older system that could be imported.
type Find struct {
	// Source is what to give to `hone import`.
	Source string   `json:"source"`
	Holds  []string `json:"holds"`
}

// logsDir is where Self-Improving Agent v2 keeps its logs, whatever the workspace, or "".
func logsDir() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".openclaw", "memory", "self-improving")
}

// FindOldData looks in a workspace's folder and, for a personal workspace, in the older systems' usual places. It goes
// by names alone.
func FindOldData(dir string, personal bool) []Find {
	places := []string{dir}
	if personal {
		places = append(places, openclaw.WorkspaceDir(), os.Getenv("OPENCLAW_WORKSPACE"), logsDir())
	}
	finds := []Find{}
	for _, place := range places {
		found, err := workspace.RealPath(place)
		covered := slices.ContainsFunc(finds, func(f Find) bool {
			return strings.HasPrefix(found+string(filepath.Separator), f.Source+string(filepath.Separator))
		})
		if place == "" || err != nil || covered {
			continue
		}
		var holds []string
		if capture.HasLogs(found) {
			holds = append(holds, learnings.Folder)
		}
		for _, f := range folderSource(found, capture.ShallowSearch).files {
			if !slices.Contains(holds, string(f.format)) {
				holds = append(holds, string(f.format))
			}
		}
		if len(holds) > 0 {
			finds = append(finds, Find{found, holds})
		}
	}
	return finds
}
