// Package usercmd runs the commands that a user has set up on this machine. They are kept
// in the clone's local state and never in a committed file, so no clone or sync can bring one.
package usercmd

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/external/host/known"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Name is the setting that holds a command.
type Name string

// The commands.
const (
	OnSessionEnd Name = "hooks.on_session_end"
	OnError      Name = "hooks.on_error"
	OnRecovery   Name = "hooks.on_recovery"
	OnProposal   Name = "hooks.on_proposal"
	OnRevert     Name = "hooks.on_revert"
	Dream        Name = "dream.command"
	Model        Name = "model.command"

	hookTimeout  Name = "hooks.timeout"
	dreamTimeout Name = "dream.timeout"
	modelTimeout Name = "model.timeout"
	modelCalls   Name = "model.calls_per_day"
	// modelProgram is no setting. It is where a preset's program was found, for a scheduler with a short PATH.
	modelProgram = "model.program"
)

type setting struct {
	name           Name
	help, fallback string
}

func settings() []setting {
	return []setting{
		{OnSessionEnd, "command to run when a session ends", ""},
		{OnError, "command to run when an error is captured", ""},
		{OnRecovery, "command to run when a failure is recovered from", ""},
		{OnProposal, "command to run when a proposal opens", ""},
		{OnRevert, "command to run when a change is reverted", ""},
		{hookTimeout, "how long one of those may run", "10s"},
		{Dream, "command that answers a dream's brief, in place of model.command", ""},
		{dreamTimeout, "how long it may run", "5m"},
		{Model, "a host's name, or a command, that answers briefs with your model", ""},
		{modelTimeout, "how long one answer may take", "10m"},
		{modelCalls, "how often the cycle may ask the model in 24 hours", "2"},
	}
}

// Has reports whether a key is one of the local settings.
func Has(name string) bool {
	return slices.ContainsFunc(settings(), func(s setting) bool { return string(s.name) == name })
}

func values(w *workspace.Workspace) (map[Name]string, error) {
	local, err := w.Local()
	all := map[Name]string{}
	for _, s := range settings() {
		all[s.name] = cmp.Or(local.Commands[w.Config.Ledger][string(s.name)], s.fallback)
	}
	return all, err
}

// Keys lists the local settings as `hone config` shows them.
func Keys(w *workspace.Workspace) (keys []config.Key, err error) {
	all, err := values(w)
	for _, s := range settings() {
		keys = append(keys, config.Key{Name: string(s.name), Value: new(all[s.name]), Help: s.help + " (this clone only)"})
	}
	return keys, err
}

// Set changes a local setting. An empty value removes it.
func Set(w *workspace.Workspace, name, value string) error {
	value = strings.TrimSpace(value)
	if err := check(Name(name), value); err != nil {
		return err
	}
	return w.Lock(func() error {
		local, err := w.Local()
		if err != nil {
			return err
		}
		commands := local.Commands[w.Config.Ledger]
		if commands == nil {
			commands = map[string]string{}
			local.Commands[w.Config.Ledger] = commands
		}
		if value == "" {
			delete(commands, name)
		} else {
			commands[name] = value
		}
		if Name(name) == Model {
			rememberProgram(commands, value)
			local.ModelCalls[w.Config.Ledger] = workspace.ModelCalls{Unattended: local.ModelCalls[w.Config.Ledger].Unattended}
		}
		return w.SaveLocal(local)
	})
}

func check(name Name, value string) error {
	switch {
	case value == "":
	case name == hookTimeout, name == dreamTimeout, name == modelTimeout:
		if limit, err := time.ParseDuration(value); err != nil || limit <= 0 {
			return problem.Usage("%s: cannot read %.40q as a length of time", name, value).Next("write it as 30s or 2m")
		}
	case name == Model && preset(value) == nil && slices.Contains(known.Names(), value):
		return problem.Usage("hone has no preset of %s for %s", Model, value).Next("give a shell line that reads a prompt on standard input and prints the answer")
	case name == modelCalls:
		if calls, err := strconv.Atoi(value); err != nil || calls < 0 {
			return problem.Usage("%s: cannot read %.40q as a number", name, value).Next("give a whole number; 0 keeps the cycle from asking")
		}
	}
	return nil
}

// IsSet reports whether the user has named a command.
func IsSet(w *workspace.Workspace, name Name) bool {
	all, err := values(w)
	return err == nil && all[name] != ""
}
