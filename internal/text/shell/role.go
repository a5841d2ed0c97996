package shell

import (
	"slices"
	"strings"
)

// Routine reports whether a call only looks at things or arranges the shell around other work.
func (c Call) Routine() bool {
	switch {
	case c.Program == "find":
		return !c.HasArg("-delete -exec -execdir")
	case isScaffolding(c), len(c.Args) == 1 && c.HasArg("--version --help"):
		return true
	case c.Program == "git" && among(c.Sub, "branch tag remote"):
		return len(c.Operands()) == 0
	case c.Sub != "":
		return among(c.Sub, "status log logs diff show list ls ps info version help blame grep describe reflog "+
			"rev-parse ls-files check-ignore shortlog images inspect view whoami")
	}
	return among(c.Program, "cat grep egrep fgrep rg fd tree stat file du df ps which type command test [ [[ diff cmp "+
		"env printenv id uname hostname basename dirname realpath readlink")
}

// HasArg reports whether any argument is in a space-separated list.
func (c Call) HasArg(list string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return among(arg, list) })
}

// Operands returns the arguments that are neither flags, numbers nor settings.
func (c Call) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool {
		return strings.HasPrefix(arg, "-") || strings.Trim(arg, "0123456789./") == "" || IsAssignment(arg)
	})
}

// IsRunner reports whether a call is that of an interpreter or a task runner.
func (c Call) IsRunner() bool {
	return among(c.Program, "python node bash sh zsh ruby perl php java make just npx bunx uvx") || among(c.Sub, "run exec")
}

// Target is the script, module or task that a runner is asked to run, or "".
func (c Call) Target() string {
	if !c.IsRunner() {
		return ""
	}
	for _, operand := range c.Operands() {
		at := slices.Index(c.Args, operand)
		if at == 0 || !among(c.Args[at-1], "-C -f -w -v --workspace --prefix --filter --dir --cwd -cp --name") ||
			(c.Args[at-1] == "-v" && c.Sub == "") {
			return operand
		}
	}
	return ""
}

// Direct turns `bash deploy.sh` into the call of deploy.sh, and leaves any other call as it is.
func (c Call) Direct() Call {
	if script := c.Target(); script != "" && among(c.Program, "bash sh zsh") {
		return newCall(c.Args[slices.Index(c.Args, script):])
	}
	return c
}
