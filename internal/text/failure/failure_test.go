package failure

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestDiagnose(t *testing.T) {
	tests := []struct {
		command, output, label, culprit string
		recognised                      bool
	}{
		{"just lint && make", "bash: just: command not found", "shell.command-not-found", "just", true},
		{"git add . && git push && ./notify", "error: failed to push some refs\n ! [rejected] a -> a (fetch first)", "vcs.push-rejected", "git push", true},
		{"cat a.txt | wc -l; make", "cat: a.txt: No such file or directory", "fs.no-such-file", "cat", true},
		{"npm run lint && npm test", `npm error Missing script: "lint"`, "config.missing-script", "npm run", true},
		{"python3 a.py | jq .", "KeyError: 'API_URL'", "config.missing-env", "python", true},
		{"python3 a.py", "FileNotFoundError: [Errno 2] No such file or directory: 'a'", "fs.no-such-file", "python", true},
		{"node a.js", "Error: getaddrinfo ENOTFOUND api.example.com", "net.dns-failure", "node", true},
		{"node a.js", "TypeError: x is not a function", "runtime.type-error", "node", true},
		{"go build", "./a.go:3:2: undefined: load", "build.compile-error", "go build", true},
		{"npm i", "npm install failed: EUNSUPPORTEDPROTOCOL", "deps.unsupported-protocol", "npm install", true},
		{"", "ENOENT: no such file or directory, open 'a.md'", "fs.no-such-file", "", true},
		{"", "The deploy failed because I used the wrong region", "runtime.error", "", false},
		{"", "Deploy: could not get the staging site to load", "runtime.error", "", false},
		{"./job", "processed 12 rows", "runtime.error", "job", false},
		{"./job", "exit status 1", "runtime.error", "job", false},
	}
	for _, tt := range tests {
		t.Run(tt.output, func(t *testing.T) {
			d := Diagnose(tt.command, tt.output)
			assert.Equal(t, tt.label, d.Label)
			assert.Equal(t, tt.culprit, d.Culprit.Name())
			assert.Equal(t, tt.recognised, d.Recognised)
			assert.NotEmpty(t, d.Signature)
		})
	}
}

func TestNothingToGoOn(t *testing.T) {
	for _, output := range []string{"", "Error", "exit status 1", "Command failed with exit code 2"} {
		assert.Empty(t, Diagnose("", output).Signature, output)
	}
}

func TestHeadline(t *testing.T) {
	noise := strings.Repeat("compiled one more file\n", 10_000)
	assert.Equal(t, "fatal: bad object", Diagnose("git show", noise+"\x1b[31mfatal:\x1b[m bad object\r\ndone").Headline)
	assert.Equal(t, maxHeadlineRunes, utf8.RuneCountInString(Diagnose("", "error: "+strings.Repeat("é", 500)).Headline))
}

func TestIsReal(t *testing.T) {
	tests := []struct {
		command string
		exit    int
		output  string
		want    bool
	}{
		{"make", 0, "error: ignored", false},
		{"make", 2, "", true},
		{"grep x a", 1, "", false},
		{"grep x a", 2, "grep: a: No such file or directory", true},
		{"cat a | grep x", 1, "cat: a: No such file or directory", true},
		{"cat app.log; grep x a", 1, "Error: boom", false},
		{"grep -q x a && make", 1, "", false},
		{"grep -q x a && node a.js", 1, "TypeError: boom", true},
		{"npm test && grep x a", 1, "npm error Missing script: \"test\"", true},
		{"cd nowhere && grep x a", 1, "bash: line 1: cd: nowhere: No such file or directory", true},
		{"find . | xargs grep x", 123, "", false},
		{"cmp a b", 1, "cmp: EOF on a after byte 3", false},
		{"git diff --quiet", 1, "", false},
		{"git diff --no-index a b", 1, "error: Could not access 'a'", true},
		{"[[ -f a ]]", 1, "", false},
		{"[ a -eq 1 ]", 2, "bash: [: a: integer expression expected", true},
		{"which a b", 2, "", false},
		{"command -v a", 1, "", false},
		{"pgrep a", 1, "", false},
		{"pgrep a", 127, "bash: pgrep: command not found", true},
		{"npm start", 130, "", false},
		{"yes | head", 141, "y", false},
		{"", 1, "The user doesn't want to proceed with this tool use.", false},
		{"", 1, "String to replace not found in file.", true},
	}
	for _, tt := range tests {
		assert.Equal(t, tt.want, IsReal(tt.command, tt.exit, tt.output), "%s: %q", tt.command, tt.output)
	}
}

func TestGenericKey(t *testing.T) {
	for _, key := range []string{"", "runtime.error", "Runtime.Failure", "shell.nonzero_exit", "deps.npm-error", "vcs.fatal-error",
		"runtime.python-exception", "`none`", "N/A", "unknown", "misc", "-", "area.symptom"} {
		assert.True(t, GenericKey(key), key)
	}
	for _, key := range []string{"deps.module-not-found", "build.type-error", "use-pnpm"} {
		assert.False(t, GenericKey(key), key)
	}
}

func FuzzDiagnose(f *testing.F) {
	for _, r := range loadRuns(f, "testdata/runs.jsonl") {
		f.Add(r.Command, r.Output)
	}
	f.Add("npm i", "npm error code E404\nnpm error 404 'a/' is not in this registry")
	f.Fuzz(func(t *testing.T, command, output string) {
		d := Diagnose(command, output)
		assert.LessOrEqual(t, utf8.RuneCountInString(d.Headline), maxHeadlineRunes)
		assert.NotContains(t, d.Headline, "\x1b")
		assert.Contains(t, d.Label, ".")
		assert.Equal(t, IsReal(command, 1, output), IsReal(command, 1, output+"\n"))
	})
}
