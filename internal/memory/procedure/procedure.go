// Package procedure finds the reusable procedures in what an agent was seen to do.
// It would rather find none than junk: most tasks are one-off edits, and teach no procedure.
package procedure

import (
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/text/secret"
)

// Procedure is a way to do something again.
type Procedure struct {
	// Name is a few English words; Goal is a phrase in the user's own, where they gave one.
	Name, Goal string
	// Named means that Name says what the job is, and not just which program ran.
	Named bool
	// Job is what the commands suggest that it is for, such as "release", or "".
	Job string
	// Requests are the ways in which it was asked for.
	Requests   []string
	Project    string
	Parameters []Parameter
	Steps      []Step
	Pitfalls   []Pitfall
	Checks     []Step
	// Edited lists other files that the one run changed on the way.
	Edited []string
	// Tools names the programs that do the work, in order.
	Tools []string
}

// Step is a command, or something else to do.
type Step struct {
	// Says is a sentence. It may be empty beside a command.
	Says    string
	Command string
	// Apart means that the command changes folder, and the next does not expect it to have.
	Apart bool
	// Manual means that it has no place in a script.
	Manual bool
}

// Commands returns the commands among some steps.
func Commands(steps []Step) (commands []string) {
	for _, step := range steps {
		if step.Command != "" {
			commands = append(commands, step.Command)
		}
	}
	return commands
}

// The runs that are compared, and the pitfalls and checks that are kept.
const (
	mostRuns     = 10
	mostPitfalls = 8
	mostChecks   = 4
)

func newFound(group []*run, trigger change.Trigger, why string) Found {
	found := Found{Trigger: trigger, Why: why}
	for _, r := range group {
		found.Tasks = append(found.Tasks, r.task)
	}
	group = group[max(0, len(group)-mostRuns):]
	typicalRun := typical(group)
	others := slices.DeleteFunc(slices.Clone(group), func(r *run) bool { return r == typicalRun })
	calls := slices.Concat(typicalRun.steps, typicalRun.checks[max(0, len(typicalRun.checks)-mostChecks):])
	for _, call := range calls {
		line := withoutMessage(call.text())
		if call.dir != "" {
			line = "cd " + call.dir + " && " + line
		}
		found.Calls = append(found.Calls, line)
	}
	lines, parameters := generalise(calls, others, typicalRun.task.Request)
	p := Procedure{Parameters: parameters, Project: typicalRun.task.Project}
	p.setSteps(calls, lines, len(typicalRun.steps))
	if len(others) == 0 {
		p.Edited = typicalRun.edited
	}
	for _, r := range slices.Backward(group) {
		for _, pitfall := range r.pitfalls {
			p.Pitfalls = withPitfall(p.Pitfalls, pitfall.spelledAs(calls, lines))
		}
		if r.task.Project != p.Project {
			p.Project = ""
		}
	}
	p.Pitfalls = p.Pitfalls[:min(len(p.Pitfalls), mostPitfalls)]
	p.name(typicalRun, group)
	found.Procedure = p
	return found
}

// spelledAs gives a pitfall's commands the variables that they have as steps.
func (p Pitfall) spelledAs(calls []*Call, lines []string) Pitfall {
	spell := func(text string) string {
		if at := slices.IndexFunc(calls, func(c *Call) bool { return text != "" && c.line == text }); at >= 0 {
			text = lines[at]
		}
		return secretShape().ReplaceAllLiteralString(withoutMessage(text), "$SECRET")
	}
	p.Tried = spell(p.Tried)
	p.Worked = spell(p.Worked)
	p.Fixes = slices.Clone(p.Fixes)
	for i, fix := range p.Fixes {
		p.Fixes[i] = spell(fix)
	}
	return p
}

// typical picks the run that the user asked to have kept, or else the one that has
// most in common with the others and least of its own. Of several it takes the latest.
func typical(group []*run) (best *run) {
	for _, r := range slices.Backward(group) {
		if r.task.Remember {
			return r
		}
	}
	bestScore := 0
	for _, r := range group {
		score := 0
		for _, other := range group {
			score += 4*len(align(r.keys, other.keys)) - len(r.keys) - len(other.keys)
		}
		if best == nil || score >= bestScore {
			best = r
			bestScore = score
		}
	}
	return best
}

// setSteps turns calls into steps and checks. A folder that every command starts in becomes the first step.
func (p *Procedure) setSteps(calls []*Call, lines []string, steps int) {
	dirs := map[string]int{}
	commands := 0
	for _, call := range calls[:steps] {
		if call.Command != "" {
			dirs[call.dir]++
			commands++
		}
	}
	shared := ""
	for dir, count := range dirs {
		if dir != "" && count == commands && commands > 1 {
			shared = dir
			p.Steps = []Step{{Says: "Go to the folder", Command: "cd " + dir}}
		}
	}
	for i, call := range calls {
		step := Step{
			Says:    call.Purpose,
			Command: lines[i],
			Manual:  call.Command == "" || call.keepsRunning() || strings.Contains(lines[i], secret.MarkerOpen),
		}
		switch {
		case call.Edits():
			step.Says = "Edit `" + call.Input + "`"
		case call.Command == "" && call.Input != "":
			step.Says = "Call the `" + call.Tool + "` tool with `" + call.Input + "`"
		case call.Command == "":
			step.Says = "Call the `" + call.Tool + "` tool"
		case call.dir != "" && call.dir != shared:
			step.Command = "cd " + call.dir + " && " + step.Command
			step.Apart = dirs[call.dir] > 1
		}
		if call.Command != "" {
			step.Says = p.withVariables(step.Says)
		}
		if i >= steps {
			step.Manual = step.Manual || slices.Contains(calls[:steps], call) // A script has run it already.
			p.Checks = append(p.Checks, step)
			continue
		}
		p.Steps = append(p.Steps, step)
		if tool := call.main().Program; call.role == notable && !slices.Contains(p.Tools, tool) {
			p.Tools = append(p.Tools, tool)
		}
	}
}

// withVariables puts parameters in the place of the values that they had.
func (p *Procedure) withVariables(text string) string {
	for _, parameter := range p.Parameters {
		for _, value := range parameter.Seen {
			for _, at := range slices.Backward(occurrences(text, value)) {
				text = text[:at.from] + "$" + parameter.Name + text[at.to:]
			}
		}
	}
	return text
}
