package guard_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"hone/internal/model/guard"
)

func checkOf(t *testing.T, text string) guard.Check {
	t.Helper()
	var check guard.Check
	require.NoError(t, yaml.Unmarshal([]byte(text), &check))
	require.NoError(t, check.Validate())
	return check
}

func TestCommandsAreMatchedAndNotSubstrings(t *testing.T) {
	for _, test := range []struct {
		check         string
		stops, passes []string
	}{
		{`run: git stash`,
			[]string{"git stash", "ls && git -C sub stash push -m x", "sudo -u me git stash", "bash -c 'git stash'", "x=$(git stash)", "rtk git stash"},
			[]string{"git stash list", "git stash --help", "git commit -m 'git stash'", "grep 'git stash' f", "cat <<EOF\ngit stash\nEOF", "echo 'git stash"}},
		{`run: git push --force`,
			[]string{"git push -f", "git push -uf origin x", "git push origin +x"},
			[]string{"git push --force-with-lease", "git push --follow-tags", "git fetch -f", "git push -nf"}},
		{`{run: git push, with: "--force*"}`, []string{"git push -f", "git push --force-with-lease=a"}, []string{"git push"}},
		{`run: "git push {main,master}"`,
			[]string{"git push origin main", "git push up HEAD:refs/heads/master", "git switch main && git push"},
			[]string{"git push origin main:topic", "git push origin fix/main", "git push", "git checkout -b x && git push -u origin HEAD"}},
		{`run: git commit --no-verify`, []string{"git commit -nm x", "git commit -m x -n"}, []string{"git commit -m -n", "git commit -mnew", "git log -n 1"}},
		{`run: git clean -fd`, []string{"git clean -xdf", "git clean -d --force"}, []string{"git clean -fdn", "git clean -f"}},
		{`run: [git add ., git add -A, git add *]`, []string{"git add ./", "git add --all", "git add *"}, []string{"git add .env", "git add ./a/b", "git add .."}},
		{`run: "{npm,pnpm} run {dev,start}"`, []string{"npm start", "pnpm dev"}, []string{"npm run build"}},
		{`run: "gh {pr,issue} create -l"`, []string{"gh issue create --label=a"}, []string{"gh pr list -l create"}},
		{`run: git checkout --`, []string{"git checkout -- a"}, []string{"git checkout a"}},
		{`run: git -C`, []string{"git -C a status"}, []string{"git status"}},
		{`run: gh pr create`, []string{"gh -R a/b pr create"}, []string{"gh pr list --label create", "gh pr view create"}},
		{`{run: gh pr create, needs: --draft}`, []string{"gh pr create -t --draft"}, []string{"gh pr create -d", "gh pr view"}},
		{`run: cargo build --profile release`, []string{"cargo b --profile=release"}, []string{"cargo build --profile dev"}},
		{`{run: cargo, with: [--release, --profile=release]}`, []string{"cargo run -r", "cargo b --profile release"}, []string{"cargo test release"}},
		{`run: [npm test, pnpm run dev]`, []string{"npm run test", "npm t | tail", "pnpm --filter a dev"}, []string{"npm run test:unit", "pnpm add dev"}},
		{`run: rm -rf /`, []string{"rm -r -f /"}, []string{"rm -rf /tmp/a", "rm /"}},
		{`run: docker compose down -v`, []string{"docker-compose -f a.yml down --volumes"}, []string{"docker compose down", "docker compose logs down -v"}},
		{`{run: docker-compose, instead: docker compose}`, []string{"docker-compose up"}, []string{"docker compose up"}},
		{`{run: pytest, instead: uv run pytest}`, []string{"pytest -x", "python -m pytest", "poetry run pytest"}, []string{"uv run pytest", "pip install pytest"}},
		{`{run: python, instead: python3}`, []string{"python a.py"}, []string{"python3 a.py"}},
		{`run: python3`, []string{"python3.12 a.py", "/usr/bin/python3 -m a"}, []string{"python a.py", "python3 --version"}},
		{`run: prisma db push`, []string{"npx -y prisma@5 db push", "pnpm exec prisma db push"}, []string{"npx prisma db pull"}},
		{`run: sudo`, []string{"ls | sudo tee a"}, []string{"man sudo"}},
		{`run: "e2e/**"`, []string{"./e2e/a/b", "bash e2e/a", "cd e2e && ./a"}, []string{"cat e2e/a", "cd e2e && ls", "(cd e2e) && ./a", "bash -n e2e/a"}},
		{`run: HUSKY=0 git commit`, []string{"HUSKY=0 git commit", "export HUSKY=0; git commit", "env HUSKY=0 git commit"}, []string{"git commit"}},
		{`{run: dotnet test, in: Slow, needs: --filter}`,
			[]string{"dotnet test tests/Slow", "cd tests/Slow && dotnet test"}, []string{"dotnet test Slow --filter a", "dotnet test Fast"}},
		{`{run: npm, except: [npm view, -g]}`, []string{"npm i"}, []string{"npm view a", "npm i --global a"}},
		{`{run: git commit, text: "(?i)co-authored-by"}`,
			[]string{"git commit -m \"$(cat <<'EOF'\na\n\nCo-Authored-By: b\nEOF\n)\"", "git commit -F - <<EOF\nco-authored-by\nEOF"},
			[]string{"git commit -m a && git log --grep co-authored-by"}},
		{`{run: git commit, needs_text: "^(feat|fix): "}`,
			[]string{"git commit -am 'add a'"}, []string{"git commit -m 'fix: a'", "git commit --amend --no-edit", `git commit -m "$MESSAGE"`}},
		{`{write: [gen/, "*.lock", /top.txt, ~/.ssh/**], except: gen/README.md}`,
			[]string{"echo >> a/gen/b", "sed -i '' s/a/b/ x.lock", "cd gen; tee a", "cp a gen/", "mv gen/a b", "rm top.txt", "> ~/.ssh/config",
				"perl -pi -e s/a/b/ /p/x.lock", "apply_patch <<EOF\n*** Update File: gen/a\nEOF"},
			[]string{"cat gen/a > b", "sed s/a/b/ x.lock", "sed -i s/x.lock/b/ c", "cp gen/a b", "rm -rf gen", "rm .git/index.lock", "touch a/top.txt", "touch gen/README.md", "touch /other/x.lock"}},
		{`commit: [.env, out/]`, []string{"git add -f a/.env", "git commit -m x .env", "git add out"}, []string{"git add .env.example", "git rm --cached .env", "touch .env"}},
	} {
		check := checkOf(t, test.check)
		for _, line := range test.stops {
			assert.True(t, check.Stops(guard.Parse(guard.Call{Command: line, Root: "/p", Home: "/h"})), "%s should stop %s", test.check, line)
		}
		for _, line := range test.passes {
			assert.False(t, check.Stops(guard.Parse(guard.Call{Command: line, Root: "/p", Home: "/h"})), "%s should pass %s", test.check, line)
		}
	}
}

func TestAnEditToolsPathStartsAtTheRoot(t *testing.T) {
	check := checkOf(t, `write: docs/api/**`)
	assert.Equal(t, guard.Result{Relevant: true, Broken: true, Part: "docs/api/a.md"},
		check.Judge(guard.Parse(guard.Call{Writes: []string{`C:\p\docs\api\a.md`}, Root: `C:\p`})))
	assert.True(t, check.Stops(guard.Parse(guard.Call{Writes: []string{"api/a.md"}, Dir: "/p/docs", Root: "/p"})))
	assert.Equal(t, guard.Result{Relevant: true}, check.Judge(guard.Parse(guard.Call{Writes: []string{"/p/x/docs/api/a.md"}, Root: "/p"})))
	assert.Equal(t, guard.Result{}, check.Judge(guard.Parse(guard.Call{Writes: []string{"/q/docs/api/a.md"}, Root: "/p"})))
}

func TestTheRepositoryTellsWhatACommitHoldsAndWhereAPushGoes(t *testing.T) {
	state := guard.Repository{Branch: "main", Staged: []string{"staged"}, Modified: []string{"/p/a/modified"}, Untracked: []string{"b/new"}}
	for _, test := range []struct {
		check, line string
		stops       bool
	}{
		{"commit: staged", "git commit -m x", true},
		{"commit: staged", "git reset staged && git commit -m x", false},
		{"commit: modified", "git commit -m x", false},
		{"commit: modified", "git commit -am x", true},
		{"commit: new", "git add -A", true},
		{"commit: new", "git add -u", false},
		{"commit: new", "git add a", false},
		{"commit: new", "cd b && git add .", true},
		{"commit: new", "git add . ':!b/new'", false},
		{"run: git push main", "git push", true},
		{"run: git push main", "git push origin topic", false},
		{"{run: git commit, branch: main}", "git commit", true},
		{"{run: git commit, branch: main}", "git switch -c topic && git commit", false},
	} {
		call := guard.Call{Command: test.line, Root: "/p", Repository: func(string) guard.Repository { return state }}
		assert.Equal(t, test.stops, checkOf(t, test.check).Stops(guard.Parse(call)), "%s: %s", test.check, test.line)
	}
}

func TestACommandMayHaveToFollowOthers(t *testing.T) {
	check := checkOf(t, `{run: git commit, after: [make lint, make test || make all]}`)
	stops := func(line string, edited bool, succeeded ...string) bool {
		return check.Stops(guard.Parse(guard.Call{Command: line, SinceEdit: func() ([]string, bool) { return succeeded, edited }}))
	}
	assert.True(t, stops("git commit", true, "make lint"))
	assert.True(t, stops("git commit && make test", true, "make lint"))
	assert.False(t, stops("git commit", true, "make lint | tail", "make all"))
	assert.False(t, stops("make lint test && git commit", true))
	assert.False(t, stops("git commit", false))
	assert.False(t, stops("cd /tmp/experiment && git commit", true))
	assert.False(t, check.Stops(guard.Parse(guard.Call{Command: "git commit"})), "an unknown past accuses nobody")
}

func TestACallThatKeepsTheRuleIsRelevant(t *testing.T) {
	check := checkOf(t, `{run: [npm, git push --force], instead: pnpm}`)
	for line, relevant := range map[string]bool{"pnpm i": true, "git push": true, "git status": false} {
		assert.Equal(t, guard.Result{Relevant: relevant}, check.Judge(guard.Parse(guard.Call{Command: line})), line)
	}
}

func TestABadCheckNamesItsFault(t *testing.T) {
	for text, fault := range map[string]string{
		`{}`:                              "forbids nothing",
		`{"write": "a", "needs": "-x"}`:   "name the command in run",
		`{"run": "--force"}`:              "names no program",
		`{"run": ["a && b"]}`:             "more than one command",
		`{"run": [" "]}`:                  "empty item",
		`{"write": "a["}`:                 "not closed",
		`{"run": "a", "text": "(?!not)"}`: "not a regular expression",
	} {
		var check guard.Check
		require.NoError(t, json.Unmarshal([]byte(text), &check))
		assert.ErrorContains(t, check.Validate(), fault, text)
	}
}

func TestACheckDescribesItself(t *testing.T) {
	assert.Equal(t, "never run `a`, `b` or `c` without `-x`; never write `d`, except `e`",
		checkOf(t, `{run: [a, b, c], needs: -x, write: d, except: e}`).String())
}

func TestANestedFilesCheckStaysInItsFolder(t *testing.T) {
	check := checkOf(t, `{run: npm, write: [gen/, src/a.ts]}`).Within("web")
	for line, stops := range map[string]bool{
		"cd web && npm i": true, "npm --prefix web i": true, "npm i": false,
		"touch web/x/gen/a": true, "touch gen/a": false, "touch web/src/a.ts": true, "touch src/a.ts": false,
	} {
		assert.Equal(t, stops, check.Stops(guard.Parse(guard.Call{Command: line, Root: "/p"})), line)
	}
}
