package shell

import (
	"slices"
	"strings"
)

// innerCommand returns the command that words start through a wrapper, a package runner or an interpreter.
// Calls does not look through the last two, since `uv run pytest` and `pytest` fail for different reasons.
func innerCommand(words []string) []string {
	program, args := ProgramName(words[0]), words[1:]
	if inner := wrapped(program, args); len(inner) > 0 {
		return inner
	}
	switch program {
	case "npx", "bunx", "pnpx", "uvx":
		return packageCommand(args)
	case "rtk":
		if len(args) > 1 && among(args[0], "proxy err test summary") {
			return args[1:]
		}
		return args[skipFlags(args, ""):]
	case "watch", "caffeinate", "cross-env", "xcrun", "corepack":
		return args[skipFlags(args, "-n --sdk"):]
	case "find":
		return findCommand(args)
	case "python", "node", "bash", "sh", "zsh", "ruby", "tsx", "source", ".":
		return scriptCommand(args)
	}
	at := subcommandIndex(program, args)
	if among(program, "mise hatch pixi rye") && len(args) > 0 {
		at = 0
	}
	if at < 0 {
		return nil
	}
	return runnerCommand(program, args[at], args[at+1:])
}

func runnerCommand(program, sub string, args []string) []string {
	switch {
	case among(program, "npm pnpm yarn bun bundle") && among(sub, "exec dlx x"):
		return packageCommand(args)
	case among(program, "uv poetry pipenv pdm pipx conda mamba micromamba hatch pixi rye") && sub == "run":
		return packageCommand(args)
	case program == "mise" && among(sub, "exec x") && slices.Contains(args, "--"):
		return args[slices.Index(args, "--")+1:]
	}
	return nil
}

// packageCommand skips a runner's own flags, and drops the version from a name such as "prisma@5".
func packageCommand(args []string) []string {
	const valueFlags = "-p --package --from --with --python --project --directory --group --extra --env-file -n --name -e"
	words := slices.Clone(args[skipFlags(args, valueFlags):])
	if len(words) > 0 {
		if at := strings.LastIndexByte(words[0], '@'); at > 0 {
			words[0] = words[0][:at]
		}
	}
	return words
}

func findCommand(args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool { return among(arg, "-exec -execdir") })
	if at < 0 {
		return nil
	}
	return args[at+1:]
}

// scriptCommand returns the script or module that an interpreter runs, with its arguments.
func scriptCommand(args []string) []string {
	at := skipFlags(args, "-o -W -X -r --require --import")
	runsNoFile := slices.ContainsFunc(args[:at], func(flag string) bool {
		isShort := !strings.HasPrefix(flag, "--")
		return among(flag, "- -e -p -n --eval --print --check") || (isShort && strings.Contains(flag, "c"))
	})
	if runsNoFile {
		return nil
	}
	return args[at:]
}

// ParseCall builds a call from the words of one layer of a command, of which there is at least one.
func ParseCall(words []string) Call { return newCall(words) }

// IsKnownProgram reports whether a word is the name of a common program, and seldom anything else.
func IsKnownProgram(word string) bool {
	program := ProgramName(word)
	return among(program, toolsWithSubcommands) || among(program, commonPrograms)
}
