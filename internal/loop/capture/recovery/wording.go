package recovery

import (
	"slices"
	"strings"

	"hone/internal/text/secret"
	"hone/internal/text/shell"
)

// longestFix is the most bytes of a command that is a way of doing things rather than a script for one occasion.
const longestFix = 160

// worded writes the commands that worked as a fix, or returns "" if they would not make one.
func (a attempt) worded(commands []string) string {
	var lines []string
	for _, command := range commands {
		if command = withoutSecrets(a.withoutSameFolder(bare(command))); !slices.Contains(lines, command) {
			lines = append(lines, command)
		}
	}
	unfit := func(line string) bool { return len(line) > longestFix || strings.ContainsAny(line, "\n`") }
	switch {
	case len(lines) == 0 || len(lines) > mostRepairs || slices.ContainsFunc(lines, isUnsafe):
		return ""
	case len(lines) == 1 && unfit(lines[0]):
		return a.difference(lines[0])
	case slices.ContainsFunc(lines, unfit):
		return ""
	case !slices.ContainsFunc(lines, func(line string) bool { return !shell.LooksLikeCommand(line) }):
		return strings.Join(lines, "\n")
	}
	return "Run `" + strings.Join(lines, "`, then `") + "`."
}

// withoutSecrets keeps the name of a variable whose value was redacted, and so cannot be typed.
func withoutSecrets(command string) string {
	words := strings.Split(command, " ")
	for i, word := range words {
		if name, value, _ := strings.Cut(word, "="); strings.Contains(value, secret.MarkerOpen) && !mentions(name, `"`, "'") && strings.Count(value, `"`)%2 == 0 {
			words[i] = name + "=..."
		}
	}
	return strings.Join(words, " ")
}

// difference says in what few words a long command differs from the one that failed.
func (a attempt) difference(command string) string {
	const few = 4
	old, changed := trimAlike(strings.Fields(a.withoutSameFolder(bare(a.Command))), strings.Fields(command))
	switch now := strings.Join(changed, " "); {
	case len(changed) == 0 || max(len(old), len(changed)) > few || len(now) > longestFix || strings.Contains(now, "`"):
		return ""
	case len(old) == 0:
		return "Run it with `" + now + "`."
	default:
		return "Use `" + now + "` in place of `" + strings.Join(old, " ") + "`."
	}
}

// withoutSameFolder drops a `cd` that the failed command had too.
func (a attempt) withoutSameFolder(command string) string {
	if lead, rest, found := strings.Cut(command, " && "); found && strings.HasPrefix(lead, "cd ") && strings.HasPrefix(a.Command, lead+" && ") {
		return rest
	}
	return command
}

// bare is a command line without what only delays it or trims its output.
func bare(command string) string {
	command = strings.TrimSpace(command)
	if wait, isWait := strings.CutPrefix(command, "sleep "); isWait {
		if rest := strings.TrimLeft(wait, "0123456789.sm "); strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, ";") {
			command = strings.TrimLeft(rest, "&; ")
		}
	}
	if at := strings.LastIndexByte(command, '|'); at > 0 && command[at-1] != '|' {
		if filter := strings.Fields(command[at+1:]); len(filter) > 0 && len(filter) <= 3 && among(filter[0], "head tail cat") {
			command = strings.TrimSpace(command[:at])
		}
	}
	command = strings.TrimSpace(strings.TrimSuffix(command, "2>&1"))
	if inner, found := strings.CutPrefix(command, "("); found && strings.IndexAny(inner, "()") == len(inner)-1 {
		return strings.TrimSuffix(inner, ")")
	}
	return command
}

// isUnsafe reports whether a command works but is nothing to teach: it was a judgement about one occasion.
func isUnsafe(command string) bool { return shell.Bypasses(command) || shell.Destroys(command) }
