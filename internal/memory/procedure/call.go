package procedure

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/model/step"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// Call is one tool call of a task.
type Call struct {
	step.Action
	At     time.Time
	Failed bool
	// Entry is the id of the error entry that a failure became, and Symptom the line of output that states the error.
	Entry, Symptom string
	// Fix is the command that was seen to work in its place.
	Fix string

	role role
	// dir is the folder of a leading `cd DIR &&`, and line the command without that or a trailing pager.
	dir, line string
	// work holds the programs that give the call its role.
	work []shell.Call
}

func (c *Call) acts() bool { return c.role >= everyday }

// counts reports whether the call's failure means that the work is not done.
func (c *Call) counts() bool { return c.role >= testOrLint }

// key is equal for calls that do the same thing, perhaps to different things.
func (c *Call) key() string {
	if c.Command == "" {
		if c.Edits() {
			return "edit " + path.Base(c.Input)
		}
		return c.Tool
	}
	names := make([]string, len(c.work))
	for i, program := range c.work {
		names[i] = strings.TrimSpace(program.Name() + " " + shell.BaseName(program.Target()))
	}
	return strings.Join(names, ", ")
}

// main is the program that gives a command its role.
func (c *Call) main() shell.Call {
	if len(c.work) == 0 {
		return shell.Call{Program: c.Tool}
	}
	return c.work[len(c.work)-1]
}

func (c *Call) text() string { return cmp.Or(c.line, c.String()) }

// writes is the file that a call fills or edits, or "".
func (c *Call) writes() string {
	if c.Edits() {
		return c.Input
	}
	return writtenFile(c.line)
}

// inspects reports whether a call only looks, in a way that would show whether a result exists.
func (c *Call) inspects() bool {
	main := c.main()
	return c.role == readOnly && len(c.work) > 0 &&
		(among(main.Program, "ls test stat file which") || among(main.Sub, "status log"))
}

// keepsRunning reports whether a command does not end by itself.
func (c *Call) keepsRunning() bool {
	return slices.ContainsFunc(c.work, func(p shell.Call) bool {
		return among(jobOf(p), "dev serve watch port-forward") || p.HasArg("--watch --follow") ||
			(p.Sub == "logs" && p.HasArg("-f"))
	})
}

// Keys says what a list of commands does, without the ones that only look, for comparing procedures.
func Keys(commands []string) (keys []string) {
	for _, command := range commands {
		call := Call{Action: step.Action{Command: command}}
		call.classify()
		if call.counts() {
			keys = append(keys, strings.Split(call.key(), ", ")...)
		}
	}
	return keys
}

// Substantial reports whether commands are too much for a rule: any three, or two of which one is not everyday work.
func Substantial(commands []string) bool {
	count := 0
	hasNotable := false
	for _, command := range commands {
		for _, program := range programs(command) {
			if role := programRole(program); role >= probe {
				count++
				hasNotable = hasNotable || role == notable
			}
		}
	}
	return count >= 3 || (count == 2 && hasNotable)
}

func among(word, list string) bool { return strutil.HasWord(list, word) }
