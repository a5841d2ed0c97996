package procedure

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/markdown"
	"hone/internal/text/secret"
	"hone/internal/text/shell"
)

var (
	listMark    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d+[.)]\s+|\d+、\s*|[-*]\s+)`) })
	programName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z./~][\w./-]*$`) })
	codeSpan    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`([^`]+)`") })
)

// StepOf reads one step as a person wrote it: a command, or a sentence.
func StepOf(text string) Step {
	text = strings.TrimPrefix(strings.TrimSpace(text), "$ ")
	if found := codeSpan().FindStringSubmatch(text); found != nil && found[0] == text {
		return Step{Command: found[1]}
	}
	if !strings.Contains(text, "`") && readsAsCommand(text) {
		return Step{Command: text, Manual: strings.Contains(text, secret.MarkerOpen)}
	}
	return Step{Says: text, Manual: true}
}

// readsAsCommand also takes an unknown program, where a step is expected and nothing suggests a sentence.
func readsAsCommand(text string) bool {
	if shell.LooksLikeCommand(text) {
		return true
	}
	words := strings.Fields(text)
	if len(words) < 2 {
		return false
	}
	if (among(words[0], "cd source") && len(words) == 2) || (words[0] == "export" && strings.Contains(words[1], "=")) {
		return true
	}
	const verbs = "ask tell check verify confirm ensure wait run use edit open read review add remove copy stop start log go " +
		"make click notify test"
	return programName().MatchString(words[0]) && !among(words[0], verbs+" "+jobVerbs) &&
		!strings.ContainsAny(text[len(text)-1:], ".!?:") &&
		!slices.ContainsFunc(words, func(word string) bool {
			return among(word, "the a an to of and is if it that with for when then") || word[0] > '~'
		})
}

// StepsIn reads the steps in a text: its list items, the lines of its code blocks, and lines that are commands.
func StepsIn(text string) (steps []Step) {
	var fences markdown.Scanner
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line = strings.TrimSpace(line)
		kind := fences.Scan(line)
		fenced := kind == markdown.Code
		shellBlock := fenced && among(fences.Open.Language, "sh bash zsh shell")
		switch item := listMark().ReplaceAllString(line, ""); {
		case kind == markdown.Opening || kind == markdown.Closing:
		case line == "" || strings.HasPrefix(line, "#"):
		case item != line && !fenced:
			steps = append(steps, StepOf(item))
		case shellBlock, shell.LooksLikeCommand(strings.TrimPrefix(line, "$ ")), fenced && readsAsCommand(line):
			steps = append(steps, Step{Command: strings.TrimPrefix(line, "$ "), Manual: strings.Contains(line, secret.MarkerOpen)})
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
			if readsAsCommand(quoted[1]) {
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
