package guard

import (
	"path"
	"slices"
	"strings"

	"hone/internal/text/shell"
)

// alternativeSeparator stands between the commands of an item of After, any of which will do.
const alternativeSeparator = " || "

// splitPattern splits a command pattern into its leading NAME=value words and the rest.
func splitPattern(pattern string) (variables, words []string) {
	words = strings.Fields(pattern)
	for i, word := range words {
		words[i] = strings.Trim(word, `"'`)
	}
	at := 0
	for at < len(words) && shell.IsAssignment(words[at]) {
		at++
	}
	return words[:at], words[at:]
}

// withoutBraces returns the patterns with "{a,b}" written out, so that each is read as the command that it is.
func withoutBraces(patterns []string) []string {
	const most = 256
	for i := 0; i < len(patterns) && len(patterns) < most; {
		before, rest, closed := strings.Cut(patterns[i], "}")
		open := strings.LastIndexByte(before, '{')
		if !closed || open < 0 || strings.Contains(before, `\`) {
			i++
			continue
		}
		var written []string
		for choice := range strings.SplitSeq(before[open+1:], ",") {
			written = append(written, before[:open]+choice+rest)
		}
		patterns = slices.Concat(patterns[:i], written, patterns[i+1:])
	}
	return patterns
}

// mayName is a cheap test that rules out most patterns by their first word.
func mayName(pattern string, v invocation) bool {
	first, _, _ := strings.Cut(pattern, " ")
	return strings.HasPrefix(first, v.program) || strings.ContainsAny(first, `/*?[{=."'`) || first == v.words[0]
}

// matchesCommand reports whether an invocation is of the pattern's program and has all that the pattern has.
func (p *Parsed) matchesCommand(pattern string, v invocation) bool {
	if !mayName(pattern, v) {
		return false
	}
	variables, words := splitPattern(pattern)
	if len(words) == 0 || !p.matchesProgram(words[0], v) {
		return false
	}
	if isGlob(words[0]) {
		words[0] = v.words[0]
	}
	wanted := newInvocation(words)
	if v.onlyLooks() && !asksForLooking(wanted, v) {
		return false
	}
	return hasVariables(variables, v) && p.hasArguments(wanted, v)
}

// asksForLooking reports whether a pattern names the harmless form itself, as "git stash list" or a bare "npm" does.
func asksForLooking(wanted, v invocation) bool {
	if v.has("--help --version -h") {
		return wanted.has("--help --version -h")
	}
	return len(wanted.words) == 1 || (len(wanted.words) > 2 && wanted.onlyLooks())
}

func (p *Parsed) matchesProgram(pattern string, v invocation) bool {
	typed := v.words[0]
	if strings.Contains(strings.TrimPrefix(pattern, "./"), "/") {
		isScript := strings.ContainsAny(typed, "/.")
		return pattern == typed || (isScript && p.matchesPath(pattern, p.resolve(v.dir, typed)))
	}
	if strings.HasPrefix(pattern, "./") && !strings.ContainsAny(typed, "/.") {
		return false
	}
	pattern = strings.TrimPrefix(pattern, "./")
	name := shell.BaseName(typed)
	sameVersion := pattern != v.program && strings.HasPrefix(name, pattern+".") && shell.ProgramName(pattern) == v.program
	isCompose := pattern == "docker-compose" && v.is("docker compose")
	return matchesWord(pattern, name) || matchesWord(pattern, v.program) || sameVersion || isCompose
}

// hasWords reports whether an invocation has the flags, operands or variables in an item of With or Needs.
func (p *Parsed) hasWords(item string, v invocation) bool {
	variables, words := splitPattern(item)
	wanted := invocation{program: v.program, name: v.name}
	wanted.readArguments(words)
	v.subcommands = 0
	return hasVariables(variables, v) && p.hasArguments(wanted, v)
}

// hasVariables looks for NAME=value before the program, and after it, where make takes them.
func hasVariables(patterns []string, v invocation) bool {
	for _, pattern := range patterns {
		matches := func(variable string) bool { return matchesWord(pattern, variable) }
		if !slices.ContainsFunc(v.variables, matches) && !slices.ContainsFunc(v.words, matches) {
			return false
		}
	}
	return true
}

func (p *Parsed) hasArguments(wanted, v invocation) bool {
	if wanted.afterDashes && !v.afterDashes && len(wanted.arguments()) == 0 && len(wanted.flags) == 0 {
		return false
	}
	operands := wanted.operands
	for _, want := range wanted.flags {
		if !slices.ContainsFunc(v.flags, func(have flag) bool { return sameFlag(want, have) }) {
			return false
		}
		if !hasValue(want) {
			continue
		}
		withValue := slices.ContainsFunc(v.flags, func(have flag) bool {
			return sameFlag(want, have) && matchesWord(want.value, have.value)
		})
		at := slices.Index(operands, want.value)
		switch {
		case at < 0 && !withValue:
			return false
		case at >= wanted.subcommands && withValue: // `--profile release` was written `--profile=release`.
			operands = slices.Delete(slices.Clone(operands), at, at+1)
		}
	}
	return p.hasOperands(operands, v)
}

func sameFlag(want, have flag) bool {
	return matchesWord(want.name, have.name) || (isGlob(want.cluster) && matchesWord(want.cluster, have.cluster))
}

// hasValue tells a flag's value in a pattern from the next flag, and from the other letters of its cluster.
func hasValue(want flag) bool {
	if want.value == "" || isFlag(want.value) {
		return false
	}
	isRestOfCluster := strings.HasSuffix(want.cluster, want.value) && isLetter(want.value[0])
	return !isRestOfCluster
}

// hasOperands finds subcommands in their places, and other operands in their order.
func (p *Parsed) hasOperands(patterns []string, v invocation) bool {
	operands := v.operands
	for i, pattern := range patterns {
		at := slices.IndexFunc(operands, func(operand string) bool { return p.matchesOperand(pattern, operand, v) })
		isSubcommand := i < v.subcommands && shell.IsPlainWord(pattern)
		switch {
		case pattern == "*" && !takesFiles(v):
		case at < 0, isSubcommand && at > 0:
			return false
		default:
			operands = operands[at+1:]
		}
	}
	return true
}

// takesFiles reports whether a lone * in a pattern is the shell's own, as in `git add *`.
func takesFiles(v invocation) bool { return v.program == "rm" || v.is("git add") }

func (p *Parsed) matchesOperand(pattern, operand string, v invocation) bool {
	if strings.Trim(pattern, "./~*") == "" { // These name one place, and not all that is in it.
		return path.Clean(pattern) == path.Clean(operand) && operand != ""
	}
	if matchesWord(pattern, operand) || matchesWord(pattern, path.Clean(operand)) {
		return true
	}
	return strings.Contains(pattern, "/") && p.matchesFolder(pattern, p.resolve(v.dir, operand))
}
