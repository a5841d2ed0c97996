package recovery

import (
	"slices"
	"strings"

	"hone/internal/model/step"
	"hone/internal/text/shell"
)

// isWorkOn reports whether a step is an edit, and the failure a fault in the code rather than in how it was run.
func (a attempt) isWorkOn(s step.Step) bool {
	if a.Command == "" || s.Exit != 0 || !a.mayBeInCode() || !changesFiles(s) {
		return false
	}
	return a.isInCode() || slices.ContainsFunc(a.calls, isCheck) ||
		(s.Input != "" && strings.Contains(a.Command+" "+a.Output, shell.BaseName(s.Input)))
}

// isInCode reports whether a compiler or a test found the fault.
func (a attempt) isInCode() bool {
	return among(a.Label, "runtime.test-failure runtime.syntax-error runtime.type-error runtime.undefined-name "+
		"build.compile-error build.type-error build.syntax-error")
}

func (a attempt) mayBeInCode() bool {
	if a.Fact.Kind != "" {
		return false
	}
	if a.isInCode() || among(a.Label, "runtime.error runtime.crash deps.import-error deps.circular-import build.link-error") {
		return true
	}
	// The code under test meets missing files and refused connections too.
	return !among(a.Label, "shell.command-not-found shell.invalid-option deps.module-not-found config.missing-env config.missing-script net.connection-refused") &&
		reportsTests(a.Output)
}

func reportsTests(output string) bool {
	return mentions(output, "--- FAIL", "FAILED ", " failed, ", " failed in ", " failing", "not ok ", "Tests: ", "Tests run: ", "test result: FAILED")
}

// isCheck reports whether a call tests, lints or compiles.
func isCheck(c shell.Call) bool {
	return isTest(c) || runs(c, "build compile tsc tsgo gcc g++ clang javac rustc mvn gradle gradlew xcodebuild ninja") ||
		(c.Program == "make" && c.Target() == "")
}

// isTest reports whether a call judges code and changes nothing.
func isTest(c shell.Call) bool {
	return isLinter(c) ||
		(runs(c, "test tests check verify e2e pytest unittest tox nox jest vitest mocha playwright cypress rspec phpunit ctest") && c.Program != "test")
}

func isLinter(c shell.Call) bool {
	return runs(c, "lint typecheck vet clippy ruff mypy pyright ty flake8 pylint eslint biome golangci-lint staticcheck shellcheck rubocop prettier pre-commit")
}

// runs reports whether the program, its subcommand or its task is one of some names, as in `npm run test:unit`.
func runs(c shell.Call, names string) bool {
	task := strings.FieldsFunc(shell.BaseName(c.Target()), func(r rune) bool { return strings.ContainsRune(":_-.", r) })
	return slices.ContainsFunc(append(task, c.Program, c.Sub, c.Target()), func(word string) bool { return among(word, names) })
}

// changesFiles reports whether a step is an edit, made with a tool or through the shell.
func changesFiles(s step.Step) bool {
	return s.Edits() || slices.ContainsFunc(shell.Calls(s.Command), func(c shell.Call) bool {
		switch c.Program {
		case "sed", "perl":
			return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "-pi" || arg == "--in-place" })
		case "git":
			return among(c.Sub, "apply restore") || (c.Sub == "stash" && !c.HasArg("list show")) || (c.Sub == "checkout" && c.HasArg("-- ."))
		case "cat", "tee":
			return strings.Contains(s.Command, "<<") && !strings.Contains(s.Command, "$(cat")
		}
		return among(c.Program, "apply_patch patch") || (isTest(c) && c.HasArg("--fix --write -u --updateSnapshot --update-snapshots --snapshot-update"))
	})
}
