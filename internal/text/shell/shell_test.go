package shell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func names(calls []Call) string {
	var all []string
	for _, c := range calls {
		all = append(all, c.Name())
	}
	return strings.Join(all, ", ")
}

func TestCalls(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "",
		"cd web && CI=1 npm i | tail -3; ls": "cd, npm install, tail, ls",
		"time (git -C repo -c a=b push)":     "git push",
		"sudo -u app env A=1 timeout -s KILL 5 make": "make",
		"find . | xargs -I {} nohup /bin/rm {}":      "find, rm",
		`bash -lc 'cargo +nightly t && echo "ok"'`:   "cargo test, echo",
		"bash -euo pipefail -c 'go vet'":             "go vet",
		"bash build.sh":                              "bash",
		"python3.11 -m pip install x; base64 a":      "pip install, base64",
		`C:\tools\npm.cmd run-script lint`:           "npm run",
		"kill $(pgrep app)":                          "pgrep, kill",
		"command -v go || [[ -f a ]]":                "command, [[",
		"cat <<EOF\nrm -rf x\nEOF":                   "cat",
		"cd a && git commit -m 'cut; short":          "cd, git commit",
		"if true; then make 2>&1 | less":             "true, make, less",
		"python3 - <<EOF\nimport os":                 "python",
	} {
		assert.Equal(t, want, names(Calls(line)), line)
	}
}

func TestArgs(t *testing.T) {
	want := []Call{{Program: "git", Typed: "git", Sub: "commit", Args: []string{"-C", "my repo", "-m", `say "hi" to $USER`}}}
	assert.Equal(t, want, Calls(`git -C my\ repo commit -m "say \"hi\" to $USER" >log`))
}

func TestDeepNestingIsSplit(t *testing.T) {
	assert.Equal(t, "make", names(Calls(strings.Repeat("( ", 100_000)+"make")))
}

func TestSignificant(t *testing.T) {
	for line, want := range map[string]string{
		"export A=1; cd x && go test ./... | tail -5": "go test",
		"git log | cat": "git log",
		"cd x && ls":    "cd, ls",
	} {
		assert.Equal(t, want, names(Significant(line)), line)
	}
}

func TestLooksLikeCommand(t *testing.T) {
	for _, text := range []string{"pnpm install --frozen-lockfile", "make test", "go test ./...", "$ git pull --rebase", "cd web && npm ci",
		"./scripts/setup.sh", "CI=1 pytest", `git commit -m "fix the build"`, "source .venv/bin/activate", "hugo --minify", "docker build ."} {
		assert.True(t, LooksLikeCommand(text), text)
	}
	for _, text := range []string{"", "Use pnpm here", "make sure the port is free", "go slowly", "git needs an identity", "use --force",
		"npm is broken", "don't push", "pnpm 安装依赖", "find another way", "pnpm install, then retry"} {
		assert.False(t, LooksLikeCommand(text), text)
	}
}

func FuzzCalls(f *testing.F) {
	for _, seed := range []string{"a | b && (c; d)", `bash -c "sudo x $(y)"`, "git -C", "echo 'open", "timeout", "cat <<E\n`a`\nE"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		calls := Calls(line)
		for _, c := range calls {
			assert.NotEmpty(t, c.Program)
		}
		assert.Equal(t, len(calls) == 0, len(Significant(line)) == 0)
		assert.Equal(t, LooksLikeCommand(line), LooksLikeCommand(" "+line))
	})
}

func FuzzPlainLinesReadAsTheParserReadsThem(f *testing.F) {
	for _, line := range []string{
		"cd /srv/app && npm i @acme/ui@1.2 --tag=next", "A=1 make", "a+=1 make", "export A=1", "time make", "let a=1", "a &&  && b", "a && ", " ls  -l ", "",
		"if a", "a && done", "a & b", "function f", "coproc make", "in a", "@test a", "declare -x a",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if plain, ok := plainCommands(line); ok && len(line) <= maxParsedBytes {
			parsed, _ := parseCommands(line)
			assert.Equal(t, parsed, plain)
		}
	})
}

func TestJoinKeepsEachWordWhole(t *testing.T) {
	for _, words := range [][]string{{"grep", "-E", "a|b", "x y"}, {"curl", "example.com?a=1&b=2"}, {"ls", "/srv/app(old)", "", "$x"}} {
		assert.Equal(t, []Call{{Program: words[0], Typed: words[0], Args: words[1:]}}, Calls(Join(words)))
	}
	assert.Equal(t, "cd app; make 2>&1 && ls", Join([]string{"cd", "app;", "make", "2>&1", "&&", "ls"}), "a line that an unquoted variable split")
}
