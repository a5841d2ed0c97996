package install

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hone/internal/external/host/known"
	"hone/templates"
)

// outdated says what an install by an earlier release lacks, or "".
func (r *receipt) outdated() string {
	agent, err := known.Host(r.Host)
	if err != nil {
		return ""
	}
	if agent.Setup == nil {
		return outdatedPlugin(r.Home)
	}
	if own := agent.Setup.OwnHooks; own != nil {
		path := filepath.Join(r.Home, agent.Setup.HooksFile)
		if installed, _ := os.ReadFile(path); !bytes.Equal(installed, own(r.Binary)) {
			return path + " is missing, or is not the one of this release"
		}
	}
	plan := &Plan{Host: r.Host, Binary: r.Binary, agent: agent, receipt: r}
	hooks := plan.hookSettings(r.Home)
	for _, wanted := range agent.Setup.Hooks {
		own := plan.ownHooks(hooks, wanted.Event)
		for _, at := range own {
			if powerShellRejects(hooks.get(at.handlerPath("command")...).Text()) {
				return "its hooks start with a quoted path, which PowerShell does not run"
			}
		}
		if missing := unmatchedTools(hooks, own, wanted.Matcher); len(own) > 0 && len(missing) > 0 {
			return "it does not call hone before " + strings.Join(missing, ", ") + ", so no guard can stop those"
		}
	}
	return ""
}

func outdatedPlugin(home string) string {
	installed, err := os.ReadFile(filepath.Join(home, "extensions", pluginID, "index.js"))
	current, _ := templates.OpenClawPlugin.ReadFile("openclaw/index.js")
	if err != nil || bytes.Equal(installed, current) {
		return ""
	}
	return "its plugin is not the one of this release, so guards may not see every call"
}

// powerShellRejects finds a command that starts with a Windows path in quotes.
func powerShellRejects(command string) bool {
	return regexp.MustCompile(`^"([A-Za-z]:|//)`).MatchString(command)
}
