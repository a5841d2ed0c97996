// Package compat translates the command lines of the older systems into hone's, and writes shims under their names.
package compat

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/problem"
)

// Action is something that an old script did and no one command of hone's does.
type Action string

// The actions, with their arguments.
const (
	CycleSteps   Action = "cycle steps"   // their names
	PrintTrail   Action = "print trail"   // none
	RecordChange Action = "record change" // file, what, why
	AddPrinciple Action = "add principle" // text
	BuildIndex   Action = "build index"   // none
	Collect      Action = "collect"       // recent, failed or all; hours
	CheckMemory  Action = "check memory"  // command
	ApproveSkill Action = "approve skill" // name
	BackupStatus Action = "backup status" // none
	ImportOwn    Action = "import own"    // none, or "check" to write nothing
	Candidates   Action = "candidates"    // a file, or -
	Scaffold     Action = "scaffold"      // name, folder
)

// Step is an action or, with none, a command line of hone's.
type Step struct {
	Action Action
	Args   []string
	// Optional lets the plan go on if this step fails.
	Optional bool
}

// Plan is the translation of an old command line.
type Plan struct {
	Steps []Step
	// Help is set in place of steps when it was asked for.
	Help         string
	Workspace    string
	JSON, DryRun bool
}

type script struct {
	name, usage string
	// options gives each flag's least and greatest number of values.
	options   map[string]arity
	translate func(*commandLine) ([]Step, error)
	// operands is how many arguments it takes outside its flags.
	operands int
}

func scripts() []script {
	return slices.Concat(llmScripts(), logScripts(), []script{extractSkill(), improver(), candidates()})
}

// Translate reads an old command line, from the script's name on.
func Translate(args []string, now time.Time) (Plan, error) {
	for len(args) > 1 && slices.Contains([]string{"python", "python3", "py", "bash", "sh", "-m"}, args[0]) {
		args = args[1:]
	}
	name := bareName(args[0])
	switch {
	// `learn` is also learn.py without its ending, which takes other flags.
	case slices.Contains(improverCommands(), args[0]) && (args[0] != "learn" || onlyImproverFlags(args[1:])):
		name = "self_improving_agent"
		args = append([]string{""}, args...)
	case slices.Contains([]string{"main", "self_improve_claw", "self_improver"}, name):
		name = "self_improving_agent"
	}
	var names []string
	for _, s := range scripts() {
		names = append(names, s.name)
		if bareName(s.name) == name {
			return s.plan(args[1:], now)
		}
	}
	return Plan{}, problem.Usage("%.40q is no script of an older system", args[0]).
		Next("use one of: %s", strings.Join(append(names, improverCommands()...), ", "))
}

// NamedWorkspace is the workspace that the old scripts' own environment variables name, or "".
func NamedWorkspace() string {
	for _, variable := range []string{"OPENCLAW_WORKSPACE", "SELF_IMPROVING_WORKSPACE"} {
		if dir := os.Getenv(variable); dir != "" {
			return dir
		}
	}
	return ""
}

func bareName(given string) string {
	name := path.Base(strings.ReplaceAll(given, `\`, "/"))
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, ".py"), ".sh"), "-", "_")
}

func (s script) plan(args []string, now time.Time) (plan Plan, err error) {
	l, err := s.parse(args)
	if err == nil && l.has("--help") {
		return Plan{Help: fmt.Sprintf("usage: %s %s\n\nhone runs this in place of the old script. It also "+
			"takes -C DIR and --json.", s.name, s.usage)}, nil
	}
	if err == nil {
		l.now = now
		plan = Plan{Workspace: cmp.Or(l.value("-C"), l.value("--workspace")), JSON: l.has("--json"), DryRun: l.has("--dry-run")}
		plan.Steps, err = s.translate(l)
	}
	if err != nil {
		return plan, problem.Usage("%s: %w", s.name, err).Next("see `hone compat %s --help`", s.name)
	}
	return plan, nil
}

// hone is a command of one or more words, with its arguments. flags alternates names and values; one with no value is left out.
func hone(command string, flags []string, args ...string) []Step {
	words := strings.Fields(command)
	for pair := range slices.Chunk(flags, 2) {
		if pair[1] != "" {
			words = append(words, "--"+pair[0]+"="+pair[1])
		}
	}
	return []Step{{Args: slices.Concat(words, []string{"--"}, args)}}
}

func act(action Action, args ...string) []Step { return []Step{{Action: action, Args: args}} }

// log is the command that logs an entry.
func log(e entry.Entry) []Step {
	return hone("log", []string{
		"title", e.Title, "details", e.Details, "context", e.Context, "cause", e.Cause, "fix", e.Fix, "command", e.Command,
		"output", e.Output,
		"area", e.Area, "source", e.Source, "priority", string(e.Priority), "pattern-key", e.PatternKey, "tag",
		strings.Join(e.Tags, ","),
		"see-also", strings.Join(e.SeeAlso, ","),
	}, string(e.Kind), e.Text)
}
