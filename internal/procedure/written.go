package procedure

import (
	"regexp"
	"strings"
	"sync"

	"hone/internal/shell"
)

var (
	listMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d+[.)]\s+|\d+、\s*|[-*]\s+)`) })
	codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`([^`]+)`") })
)

// StepOf reads one step as a person wrote it: a command, or a sentence.
func StepOf(text string) Step {
	text = strings.TrimPrefix(strings.TrimSpace(text), "$ ")
	if found := codeSpan().FindStringSubmatch(text); found != nil && found[0] == text {
		return Step{Command: found[1]}
	}
	if !strings.Contains(text, "`") && shell.LooksLikeCommand(text) {
		return Step{Command: text, Manual: strings.Contains(text, redacted)}
	}
	return Step{Says: text, Manual: true}
}

// StepsIn reads the steps in a text: its list items, the lines of its code blocks, and lines that are commands.
func StepsIn(text string) (steps []Step) {
	fenced := false
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line = strings.TrimSpace(line)
		switch item := listMark().ReplaceAllString(line, ""); {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced = !fenced
		case line == "" || strings.HasPrefix(line, "#"):
		case item != line && !fenced:
			steps = append(steps, StepOf(item))
		case StepOf(line).Command != "":
			steps = append(steps, StepOf(line))
		}
	}
	return steps
}

// CommandsIn returns the commands of a text's steps, those that its sentences quote included.
func CommandsIn(text string) (commands []string) {
	for _, step := range StepsIn(text) {
		if step.Command != "" {
			commands = append(commands, step.Command)
		}
		for _, quoted := range codeSpan().FindAllStringSubmatch(step.Says, -1) {
			if shell.LooksLikeCommand(quoted[1]) {
				commands = append(commands, quoted[1])
			}
		}
	}
	return commands
}

// Ran reports whether a task did all that some commands do, and succeeded.
func (t *Task) Ran(keys []string) bool {
	var done []string
	for _, call := range t.Calls {
		if call.counts() && !call.Failed {
			done = append(done, strings.Split(call.key(), ", ")...)
		}
	}
	return len(keys) > 0 && len(align(keys, done)) == len(keys) && t.Unfinished() == ""
}
