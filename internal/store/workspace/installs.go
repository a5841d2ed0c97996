package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/model/config"
)

// Installs is the part of what `hone install` records that other commands need.
type Installs struct {
	Hosts []installedHost `json:"installs"`
	// Nightly names what runs the nightly cycle, and is "" if the user asked for none.
	Nightly string `json:"nightly"`
	// NightlySince is when they asked. It is zero after an install by an earlier release.
	NightlySince time.Time `json:"nightly_since"`
}

type installedHost struct {
	Name string `json:"host"`
}

// InstallsFile is where `hone install` records what it did.
func InstallsFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "hone", "installs.json"), err
}

// ReadInstalls finds none in a file that is missing or damaged. `doctor` reports the damage.
func ReadInstalls() (installs Installs) {
	if path, err := InstallsFile(); err == nil {
		content, _ := os.ReadFile(path)
		_ = json.Unmarshal(content, &installs)
	}
	return installs
}

// IsPersonalDir reports whether this is the workspace that installed hosts use in every folder.
func (w *Workspace) IsPersonalDir() bool { return w.Dir == PersonalDir() }

// IsChatHome reports whether a chat agent lives in this folder. It does not in a repository where a rule is shared.
func (w *Workspace) IsChatHome() bool { return w.Host.IsChat() && w.CachePrefix == "" }

// codingAgents lists the hosts that the guidance is for: the one that the settings name,
// and in a project or the personal workspace each one that hone is installed into.
func (w *Workspace) codingAgents() (agents []*host.Profile) {
	if w.IsChatHome() {
		return nil
	}
	var installed []installedHost
	if w.Config.Kind == config.Project || w.IsPersonalDir() {
		installed = ReadInstalls().Hosts
	}
	for _, profile := range known.Hosts() {
		isUsed := profile.Name == w.Host.Name || slices.Contains(installed, installedHost{profile.Name})
		if isUsed && profile.ProjectFiles != nil {
			agents = append(agents, profile)
		}
	}
	return agents
}
