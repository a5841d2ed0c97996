// Package known is the table of the hosts that hone supports.
package known

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"hone/internal/external/host"
	"hone/internal/external/host/claudecode"
	"hone/internal/external/host/codex"
	"hone/internal/external/host/copilot"
	"hone/internal/external/host/cursor"
	"hone/internal/external/host/gemini"
	"hone/internal/external/host/openclaw"
	"hone/internal/external/host/opencode"
	"hone/internal/external/host/pi"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/problem"
)

// Hosts lists them. Where two recognise a line of a transcript, the first has it.
var Hosts = sync.OnceValue(func() []*host.Profile {
	return []*host.Profile{
		openclaw.Profile(),
		claudecode.Profile(),
		codex.Profile(),
		gemini.Profile(),
		opencode.Profile(),
		pi.Profile(),
		copilot.Profile(),
		cursor.Profile(),
	}
})

// Names lists the hosts' names.
func Names() (names []string) {
	for _, profile := range Hosts() {
		names = append(names, profile.Name)
	}
	return names
}

// Present lists the hosts that are on this machine.
func Present() (present []*host.Profile) {
	for _, profile := range Hosts() {
		if profile.IsPresent() {
			present = append(present, profile)
		}
	}
	return present
}

// Host returns the host with a name.
func Host(name string) (*host.Profile, error) {
	for _, profile := range Hosts() {
		if profile.Name == name {
			return profile, nil
		}
	}
	return nil, problem.Usage("%.40q is not a host", name).Next("give one of: %s", strings.Join(Names(), ", "))
}

// Configured returns the host that the setting "host" names, which may also be "generic".
func Configured(name string) (*host.Profile, error) {
	if name == config.Generic {
		return generic(), nil
	}
	profile, err := Host(name)
	if err != nil {
		return nil, fmt.Errorf("host: want one of %s, %s, not %.40q", config.Generic, strings.Join(Names(), ", "), name)
	}
	return profile, nil
}

// generic assumes the least of an agent that hone knows nothing about.
func generic() *host.Profile {
	return &host.Profile{
		Name:              config.Generic,
		Loads:             []string{change.Agents, change.Soul, change.Tools, change.Memory, change.User},
		PrefersClaudeFile: true,
		LoadedPart: func(file string, limit int) (head, tail int) {
			head, _ = openclaw.LoadedPart(file, limit)
			return head, 0
		},
	}
}

// OwnerOf returns the host whose transcripts have lines of a shape, or nil if it could be any.
func OwnerOf(shape transcript.Shape) *host.Profile {
	for _, profile := range Hosts() {
		if profile.OwnsLine != nil && profile.OwnsLine(shape) {
			return profile
		}
	}
	return nil
}

// SkillFolders lists the folders of a workspace from which some host loads skills.
func SkillFolders() []string {
	folders := []string{"skills"}
	for _, profile := range Hosts() {
		if profile.ProjectSkills != "" && !slices.Contains(folders, profile.ProjectSkills) {
			folders = append(folders, profile.ProjectSkills)
		}
	}
	return folders
}

// IsInstructionFile reports whether some host loads a file of that name from any folder of a project.
func IsInstructionFile(name string) bool {
	return slices.ContainsFunc(Hosts(), func(profile *host.Profile) bool {
		isAlone := func(other string) bool { return other == name }
		return profile.ProjectFiles != nil && slices.Contains(profile.ProjectFiles(isAlone), name)
	})
}
