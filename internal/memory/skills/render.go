package skills

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/memory/procedure"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

// scriptPath is where a skill's script lies in its folder.
const scriptPath = "scripts/run.sh"

// noChecks starts the verification of a procedure that was seen to have none of its own.
const noChecks = "- Each command exits with status 0, the last being "

// code quotes a command within a sentence.
func code(command string) string {
	const longest = 200
	command = sanitize.Clip(sanitize.Line(strings.ReplaceAll(command, "<!--", "‹!--")), longest)
	if strings.Contains(command, "`") {
		return "`` " + strings.ReplaceAll(command, "``", "` `") + " ``"
	}
	return "`" + command + "`"
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func sentence(text string) string {
	text = sanitize.Rule(text)
	if last, _ := utf8.DecodeLastRuneInString(text); text == "" || strings.ContainsRune(".!?:。！？", last) {
		return text
	}
	return text + "."
}

// codeBlock is indented to belong to a list item. Its fence is longer than any in the command.
func codeBlock(command, indent string) string {
	fence := sanitize.Fence(command)
	return indent + strings.ReplaceAll(fence+"sh\n"+sanitize.Terminal(command)+"\n"+fence, "\n", "\n"+indent)
}

func renderSteps(steps []procedure.Step) string {
	items := make([]string, len(steps))
	gap := "\n"
	for i, step := range steps {
		mark := fmt.Sprintf("%d. ", i+1)
		says := capitalised(strings.TrimRight(sanitize.Rule(step.Says), ".:"))
		switch fitsALine := code(step.Command) == "`"+step.Command+"`"; {
		case step.Command == "":
			items[i] = mark + sentence(step.Says)
		case fitsALine && says == "":
			items[i] = mark + code(step.Command)
		case fitsALine:
			items[i] = mark + says + ": " + code(step.Command)
		case says == "":
			says = "Run"
			fallthrough
		default:
			items[i] = mark + says + ":\n\n" + codeBlock(step.Command, strings.Repeat(" ", len(mark)))
			gap = "\n\n"
		}
	}
	return strings.Join(items, gap)
}

func renderProcedure(p *procedure.Procedure) string {
	text := renderSteps(p.Steps)
	if warnings := hazards(p.Steps); len(warnings) > 0 {
		text = "**Warning:** " + strings.Join(warnings, "; ") + ". Go ahead only if the user asked for that.\n\n" + text
	}
	if script(p) != "" {
		text += "\n\n`" + scriptPath +
			"`, in this skill's folder, runs these steps and stops at the first that fails. Start it where you would run step 1."
	}
	return text
}

// hazards names the steps that delete, deploy or skip a safeguard.
func hazards(steps []procedure.Step) (warnings []string) {
	for i, step := range steps {
		if hazard := step.Hazard(); hazard != "" {
			warnings = append(warnings, fmt.Sprintf("step %d %s", i+1, hazard))
		}
	}
	return warnings
}

func renderParameters(parameters []procedure.Parameter) string {
	const mostShown = 3
	if len(parameters) == 0 {
		return ""
	}
	text := "Export these shell variables first:\n"
	for _, p := range parameters {
		about := p.About
		if len(p.Seen) > 0 {
			about = "for example " + codes(p.Seen[:min(len(p.Seen), mostShown)], ", ")
		}
		text += "\n- `" + p.Name + "`: " + about
	}
	return text
}

func codes(commands []string, joint string) string {
	quoted := make([]string, len(commands))
	for i, command := range commands {
		quoted[i] = code(command)
	}
	return strings.Join(quoted, joint)
}

func renderPitfall(p procedure.Pitfall) string {
	const mostFixes = 4
	text := code(p.Tried) + " failed"
	if p.Symptom != "" {
		text += " with " + code(strings.TrimRight(p.Symptom, "."))
	}
	fixes := codes(p.Fixes[:min(len(p.Fixes), mostFixes)], ", then ")
	switch {
	case p.Worked != "" && fixes != "":
		return text + ". What worked was " + fixes + ", then " + code(p.Worked) + "."
	case p.Worked != "":
		return text + ". Use " + code(p.Worked) + " instead."
	case fixes != "":
		return text + ". It worked after " + fixes + "."
	}
	return text + ". It worked when it was tried again."
}

func renderChecks(p *procedure.Procedure) string {
	var lines []string
	for _, check := range p.Checks {
		switch says := capitalised(strings.TrimRight(sanitize.Rule(check.Says), ".:")); {
		case check.Command == "":
			lines = append(lines, "- "+sentence(check.Says))
		case says == "":
			lines = append(lines, "- "+code(check.Command)+expected(check.Command))
		default:
			lines = append(lines, "- "+says+": "+code(check.Command)+expected(check.Command))
		}
	}
	if commands := procedure.Commands(p.Steps); len(lines) == 0 && len(commands) > 0 {
		return noChecks + code(commands[len(commands)-1]) + "."
	}
	return strings.Join(lines, "\n")
}

// expected says what to look for. Some checks exit with 0 whatever they find.
func expected(check string) string {
	calls := shell.Calls(check)
	if len(calls) != 1 {
		return " succeeds."
	}
	failsOnError := func(arg string) bool {
		isShortFlags := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return strings.HasPrefix(arg, "--fail") || (isShortFlags && strings.Contains(arg, "f"))
	}
	switch call := calls[0]; {
	case call.Program == "curl" && !slices.ContainsFunc(call.Args, failsOnError):
		return " gets a normal answer, not an HTTP error."
	case call.Program == "journalctl" || call.Sub == "logs" || slices.Contains(call.Args, "logs"):
		return " shows no new errors."
	}
	return " succeeds."
}

// script returns a shell script of the steps and checks, or "" unless every step is a command that can run unattended.
func script(p *procedure.Procedure) string {
	manual := func(step procedure.Step) bool { return step.Manual || step.Command == "" }
	isOneCommand := len(p.Steps) == 1 && !strings.Contains(p.Steps[0].Command, "&&")
	if len(p.Steps) == 0 || isOneCommand || slices.ContainsFunc(p.Steps, manual) {
		return ""
	}
	text := "#!/usr/bin/env bash\n# The steps of ../SKILL.md.\n"
	for _, warning := range hazards(p.Steps) {
		text += "# Warning: " + warning + ".\n"
	}
	text += "set -eo pipefail\n"
	for _, parameter := range p.Parameters {
		text += fmt.Sprintf(": \"${%s:?see Parameters in SKILL.md}\"\n", parameter.Name)
	}
	text += "\n"
	for _, step := range slices.Concat(p.Steps, slices.DeleteFunc(slices.Clone(p.Checks), manual)) {
		if says := sanitize.Line(step.Says); says != "" {
			text += "# " + says + "\n"
		}
		text += scriptLine(step) + "\n"
	}
	return text
}

func scriptLine(step procedure.Step) string {
	command := sanitize.Terminal(step.Command)
	opening := "{ "
	closing := "; }"
	if step.Apart {
		opening = "("
		closing = ")"
	} else if !strings.Contains(command, "&&") {
		return command
	}
	if strings.ContainsAny(command, "\n#") || strings.HasSuffix(command, "&") || strings.HasSuffix(command, ";") {
		closing = "\n" + strings.TrimPrefix(closing, "; ")
	}
	// set -e overlooks a failure on the left of &&.
	return opening + command + closing + " || exit"
}
