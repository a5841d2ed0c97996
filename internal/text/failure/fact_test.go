package failure

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFacts(t *testing.T) {
	for _, c := range []struct {
		command, output string
		kind            FactKind
		name            string
	}{
		{"git status && rg x", "zsh:1: command not found: rg", NoProgram, "rg"},
		{"timeout 5 make", "bash: timeout: command not found", NoProgram, "timeout"},
		{"cargo nextest run", "error: no such command: `nextest`", NoSubcommand, "nextest"},
		{"git lfs pull", "git: 'lfs' is not a git command. See 'git --help'.", NoSubcommand, "lfs"},
		{"kubectl neat", `error: unknown command "neat" for "kubectl"`, NoSubcommand, "neat"},
		{"date -d yesterday", "date: illegal option -- d\nusage: date [-jnRu]", NoFlag, "-d"},
		{"git gc --dry-run", "error: unknown option `dry-run'", NoFlag, "--dry-run"},
		{"ls --color=auto", "ls: unrecognized option '--color=auto'", NoFlag, "--color"},
		{"pytest --cov", "pytest: error: unrecognized arguments: --cov", NoFlag, "--cov"},
		{"gh pr view --json url,merged", `Unknown JSON field: "merged"`, NoField, "merged"},
		{"", "Unknown skill: ship", NoSkill, "ship"},
		{"ls ~/a/*.log", "(eval):1: no matches found: /home/me/a/*.log", UnmatchedGlob, "/home/me/a/*.log"},

		{command: "make", output: "sh: cc: command not found"},
		{command: "gh api x", output: "gh: Not Found (HTTP 404)"},
		{command: "go test ./cli", output: "cli_test.go:9: unknown flag: --fast"},
		{command: "cargo test a b", output: "error: unexpected argument 'b' found"},
	} {
		fact := Diagnose(c.command, c.output).Fact
		assert.Equal(t, c.kind, fact.Kind, c.command)
		assert.Equal(t, c.name, fact.Name, c.command)
	}
}

func TestAFactIsAFailureEvenBehindAPipe(t *testing.T) {
	assert.True(t, IsReal("cat -A a.go | head", 0, "cat: illegal option -- A"))
	assert.False(t, IsReal("cat build.log | head", 0, "bash: cc: command not found"))
	assert.False(t, IsReal("grep -rn option . | head", 0, "a.go:3: unknown option -n"))
}

func TestTheCommandThatFailedIsNamed(t *testing.T) {
	for _, c := range []struct{ command, output, want string }{
		{"git add web/a.js && git commit -m x", "fatal: pathspec 'web/a.js' did not match any files", "git add"},
		{"git add out && git commit -m x", "The following paths are ignored by one of your .gitignore files:\nout", "git add"},
		{"cargo check && git status", "error: could not compile", "cargo check"},
		{"hk install; git commit -m x", "zsh: command not found: hk\nerror: nothing to do", "hk"},
	} {
		assert.Equal(t, c.want, Diagnose(c.command, c.output).Culprit.Name(), c.command)
	}
}
