package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unwrap drops the assignments and wrapper programs in front of a command.
func unwrap(words []string) []string {
	for range maxNesting {
		for len(words) > 0 && IsAssignment(words[0]) {
			words = words[1:]
		}
		if len(words) == 0 {
			break
		}
		inner := wrapped(ProgramName(words[0]), words[1:])
		if len(inner) == 0 {
			break
		}
		words = inner
	}
	return words
}

// wrapped returns the command that program runs, if it is a wrapper.
func wrapped(program string, args []string) []string {
	switch program {
	case "sudo", "doas":
		return args[skipFlags(args, "-u -g -h -p -C -D --user --group"):]
	case "env":
		return args[skipFlags(args, "-u -C --unset --chdir"):]
	case "time":
		return args[skipFlags(args, "-f -o"):]
	case "nice", "ionice", "stdbuf":
		return args[skipFlags(args, "-n -c -i -o -e"):]
	case "xargs":
		return args[skipFlags(args, "-I -n -P -L -d -a -s -E"):]
	case "nohup", "setsid", "exec", "builtin":
		return args[skipFlags(args, "-a"):]
	case "timeout", "gtimeout":
		duration := skipFlags(args, "-s -k --signal --kill-after")
		return args[min(duration+1, len(args)):]
	case "command":
		if len(args) > 0 && !among(args[0], "-v -V") {
			return args[skipFlags(args, ""):]
		}
	case "python":
		if len(args) > 1 && args[0] == "-m" && among(args[1], "pip pytest") {
			return args[1:]
		}
	}
	return nil
}

// inlineScript returns the script of a command such as `bash -lc SCRIPT`.
func inlineScript(words []string) (script string, ok bool) {
	if !among(ProgramName(words[0]), "bash sh zsh dash ksh ash") {
		return "", false
	}
	args := words[1:]
	i := 0
	for ; i < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		if flags := args[i]; !strings.HasPrefix(flags, "--") {
			ok = ok || strings.Contains(flags, "c")
			if strings.HasSuffix(flags, "o") { // -euo pipefail
				i++
			}
		}
	}
	if !ok || i >= len(args) {
		return "", false
	}
	return args[i], true
}

// IsAssignment reports whether a word sets a variable, as in NAME=value.
func IsAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}
