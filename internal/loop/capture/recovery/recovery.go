// Package recovery tells from the steps around a failure what became of it.
package recovery

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/step"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

const (
	// Reach is how long before and after a failure other steps can bear on it.
	Reach = 30 * time.Minute
	// ReachSteps bounds the same by the number of steps.
	ReachSteps = 20
	// mostRepairs is how many commands can still be told apart from other work.
	mostRepairs = 3
	// timedOut is the status of a command that `timeout` stopped.
	timedOut = 124
)

// Outcome is what became of a failure.
type Outcome int

// The outcomes.
const (
	Open      Outcome = iota // nothing that says anything about it has happened
	Recovered                // a related command worked
	Transient                // a plain retry worked
	Work                     // it is a fault in code that the agent is changing
)

// Sequel is an outcome and its evidence.
type Sequel struct {
	Outcome Outcome
	// Fix is what worked, one command a line.
	Fix string
	// By is the index of the step that settled it.
	By int
}

// attempt is a failed call, diagnosed.
type attempt struct {
	step.Step
	failure.Diagnosis
	calls []shell.Call
}

// Judge finds what became of the failure at an index, among the steps of one conversation.
func Judge(steps []step.Step, at int) Sequel {
	before := neighbours(steps, at, -1)
	after := neighbours(steps, at, 1)
	if !slices.ContainsFunc(slices.Concat(before, after), func(i int) bool { return steps[i].Kind == step.Call && steps[i].Exit == 0 }) {
		return Sequel{}
	}
	failed := attempt{steps[at], failure.Diagnose(steps[at].Command, steps[at].Output), shell.Significant(steps[at].Command)}
	sequel := failed.follow(steps, after)
	if sequel.Outcome == Open && slices.ContainsFunc(before, func(i int) bool { return failed.isWorkOn(steps[i]) }) {
		return Sequel{Outcome: Work, By: at}
	}
	return sequel
}

// neighbours lists the steps within reach on one side, nearest first.
func neighbours(steps []step.Step, at, direction int) (near []int) {
	for i := at + direction; 0 <= i && i < len(steps) && len(near) < ReachSteps; i += direction {
		if steps[i].Kind == step.Reset || steps[i].At.Sub(steps[at].At).Abs() > Reach {
			break
		}
		if steps[i].Project == steps[at].Project || steps[i].Project == "" || steps[at].Project == "" {
			near = append(near, i)
		}
	}
	return near
}

// interlude is what happened between a failure and the call that worked.
type interlude struct {
	// commands may have repaired something.
	commands []string
	// moves are the `cd` commands, which last into the next call.
	moves []string
	// edited and spoken mean that a file or a person may have done it instead.
	edited, spoken bool
}

func (a attempt) follow(steps []step.Step, after []int) Sequel {
	var since interlude
	for _, i := range after {
		switch next := steps[i]; {
		case next.Kind == step.Turn:
			since.spoken = true
		case a.isWorkOn(next):
			return Sequel{Outcome: Work, By: i}
		case next.Exit != 0:
		case a.isRepeatedBy(next):
			if worked(next) {
				return a.afterRetry(since, i)
			}
		case a.isReplacedBy(next):
			if worked(next) {
				return a.afterReplacement(since, next, i)
			}
		case changesFiles(next) && !strings.HasPrefix(a.Label, "vcs."), next.Edits():
			since.edited = true
		case a.mayBeRepairedBy(next) && worked(next):
			since.commands = append(since.commands, next.Command)
		case strings.HasPrefix(next.Command, "cd "):
			move, _, _ := strings.Cut(strings.ReplaceAll(next.Command, ";", " &&"), " &&")
			since.moves = append(since.moves, move)
		}
	}
	return Sequel{}
}

func (a attempt) afterRetry(since interlude, by int) Sequel {
	repairs := a.aimed(since.commands)
	if len(repairs) == 0 && !since.edited && !a.isRemote() && len(since.commands) < mostRepairs &&
		!among(a.Label, "runtime.type-error runtime.undefined-name") {
		repairs = a.plausible(since.commands)
	}
	if len(repairs) == 0 && len(since.moves) == 1 && a.mayBeInWrongFolder() {
		repairs = []string{since.moves[0] + " && " + a.Command}
	}
	switch fix := a.worded(repairs); {
	case fix != "":
		return Sequel{Recovered, fix, by}
	case a.isRemote() && !since.edited, len(since.commands) == 0 && !since.edited && !since.spoken:
		return Sequel{Outcome: Transient, By: by}
	}
	return Sequel{}
}

func (a attempt) afterReplacement(since interlude, next step.Step, by int) Sequel {
	// A network that is back, or a longer wait, lets any spelling of the command through.
	if (a.isRemote() && !a.addressesNetwork(next.Command)) || a.Exit == timedOut {
		return Sequel{Outcome: Transient, By: by}
	}
	if fix := a.worded(append(a.aimed(since.commands), next.Command)); fix != "" {
		return Sequel{Recovered, fix, by}
	}
	// Of a long line, only the part that did the job is kept.
	for _, statement := range shell.Statements(next.Command) {
		if fix := a.worded([]string{statement.String()}); fix != "" && a.isDoneBy(statement.Call()) && !a.hadToo(statement) {
			return Sequel{Recovered, fix, by}
		}
	}
	return Sequel{}
}

// hadToo reports whether the failed line held a statement as well.
func (a attempt) hadToo(statement shell.Statement) bool {
	return slices.ContainsFunc(shell.Statements(a.Command), func(old shell.Statement) bool { return slices.Equal(old, statement) })
}

// isRemote reports whether the failure was at the other end of a network, where nothing local mends it.
func (a attempt) isRemote() bool {
	return among(a.Label, "net.timeout net.dns-failure net.connection-reset api.rate-limit api.server-error")
}

func (a attempt) mayBeInWrongFolder() bool {
	return !a.isLooking() && !strings.HasPrefix(a.Command, "cd ") &&
		among(a.Label, "config.missing-manifest config.missing-script build.missing-target fs.no-such-file vcs.not-a-repository deps.module-not-found")
}

// worked looks behind a status of zero that may be a filter's.
func worked(s step.Step) bool {
	if mentions(s.Command, "|| echo", "|| true", "|| :") {
		return false
	}
	if !s.Masked() {
		return true
	}
	calls := shell.Calls(s.Command)
	hides := len(calls) > 1 && slices.ContainsFunc(calls[1:], func(c shell.Call) bool { return among(c.Program, "grep egrep rg true") })
	return !hides && !strings.HasSuffix(s.Command, "&") && !failure.Diagnose(s.Command, s.Output).Recognised
}

func mentions(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func among(word, list string) bool { return strutil.HasWord(list, word) }
