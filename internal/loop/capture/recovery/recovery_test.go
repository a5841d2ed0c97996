package recovery

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/step"
)

func ok(command string) step.Step {
	return step.Step{Kind: step.Call, Action: step.Action{Command: command}}
}

func failed(command, output string) step.Step {
	s := ok(command)
	s.Exit = 1
	s.Output = output
	return s
}

func edit(file string) step.Step {
	return step.Step{Kind: step.Call, Action: step.Action{Tool: "Edit", Input: file}}
}

func printing(s step.Step, output string) step.Step {
	s.Output = output
	return s
}

// judged is the sequel of the first failure among steps that are a minute apart.
func judged(steps ...step.Step) Sequel {
	first := -1
	for i := range steps {
		steps[i].At = steps[i].At.Add(time.Duration(i) * time.Minute)
		if first < 0 && steps[i].Exit != 0 {
			first = i
		}
	}
	return Judge(steps, first)
}

const (
	protocol  = "npm error code EUNSUPPORTEDPROTOCOL"
	noYAML    = "Traceback (most recent call last):\n  File \"app.py\", line 1, in <module>\nModuleNotFoundError: No module named 'yaml'"
	assertion = "FAILED tests/test_cart.py::test_total - assert 3 == 2\n1 failed, 4 passed in 0.1s"
	noHost    = "fatal: unable to access 'https://example.com/a.git/': Could not resolve host: example.com"
)

func TestWhatWorkedBecomesTheFix(t *testing.T) {
	script := " - <<'EOF'\nprint(1)\nEOF"
	for fix, steps := range map[string][]step.Step{
		"pnpm install":                        {failed("cd web && npm install", protocol), ok("cat package.json"), ok("cd web && pnpm install 2>&1 | tail -5")},
		"pnpm add sharp":                      {failed("npm i sharp", protocol), ok("pnpm add sharp")},
		"npm install --legacy-peer-deps":      {failed("npm install", "npm error code ERESOLVE"), ok("npm install --legacy-peer-deps")},
		"python3 job.py":                      {failed("python job.py", "bash: python: command not found"), ok("which python3"), ok("python3 job.py")},
		"uv run pytest -q":                    {failed("pytest", "bash: pytest: command not found"), ok("uv run pytest -q")},
		"source .venv/bin/activate && ruff":   {failed("ruff", "bash: ruff: command not found"), ok("(source .venv/bin/activate && ruff)")},
		"docker compose up -d":                {failed("docker-compose up -d", "bash: docker-compose: command not found"), ok("docker compose up -d")},
		"pip install pyyaml":                  {failed("python app.py", noYAML), ok("mkdir out"), ok("pip install pyyaml"), ok("python app.py")},
		"git pull --rebase":                   {failed("git push", " ! [rejected] main -> main (fetch first)"), ok("git status"), ok("git pull --rebase"), ok("git push")},
		"chmod +x deploy.sh":                  {failed("./deploy.sh", "bash: ./deploy.sh: Permission denied"), ok("chmod +x deploy.sh"), ok("./deploy.sh")},
		"bash deploy.sh":                      {failed("./deploy.sh", "bash: ./deploy.sh: Permission denied"), ok("bash deploy.sh")},
		"git checkout main":                   {failed("git checkout master", "error: pathspec 'master' did not match any file(s) known to git"), ok("git checkout main")},
		"npm run test:unit":                   {failed("npm test", `npm error Missing script: "test"`), ok("npm run test:unit")},
		"make check":                          {failed("make test", "make: *** No rule to make target 'test'.  Stop."), ok("make check")},
		"sh build.sh --target web":            {failed("sh build.sh", "error: missing required option --target"), ok("sh build.sh --target web")},
		"TZ=UTC pytest":                       {edit("cart.py"), failed("pytest", assertion), ok("TZ=UTC pytest")},
		"cd api && go build ./...":            {failed("go build ./...", "go: go.mod file not found in current directory or any parent directory"), ok("cd api && go build ./...")},
		"cd core && cargo build":              {failed("cargo build", "error: could not find `Cargo.toml` in `/app`"), ok("cd core && ls"), ok("cargo build")},
		"git fetch --depth 1":                 {failed("git fetch", "fatal: connection timed out"), ok("git fetch --depth 1")},
		"go test -tags integration ./db":      {failed("go test ./db", "build constraints exclude all Go files in /app/db"), ok("go test -tags integration ./db")},
		"rm -rf node_modules":                 {failed("npm ci", "npm error code ENOTEMPTY"), ok("rm -rf node_modules"), ok("npm ci")},
		"TOKEN=... make release":              {failed("make release", "TOKEN is not set"), ok("TOKEN=[REDACTED:token] make release")},
		"yarn test":                           {failed("wrap yarn test", "error: unrecognized subcommand 'yarn'"), ok("yarn test")},
		"go vet ./...":                        {failed("timeout 60 go vet ./...", "zsh: command not found: timeout"), ok("go vet ./...")},
		"npx tsc -p web":                      {failed("tsc", "zsh: command not found: tsc"), ok("npx tsc -p web")},
		"cargo test cart":                     {edit("a.rs"), failed("cargo test cart --lib", "error: no library targets found"), ok("cargo test cart")},
		"grep -rn needle src":                 {failed("rg needle src", "bash: rg: command not found"), ok("grep -rn needle src")},
		"Use `python3` in place of `python`.": {failed("python"+script, "bash: python: command not found"), ok("python3" + script)},
	} {
		assert.Equal(t, Sequel{Recovered, fix, len(steps) - 1}, judged(steps...))
	}
}

func TestOtherOutcomes(t *testing.T) {
	search := step.Step{Kind: step.Call, Action: step.Action{Tool: "web_search", Input: "ferry times"}}
	limited := printing(search, "429 Too Many Requests")
	limited.Exit = 1
	late := ok("pnpm install")
	late.At = late.At.Add(Reach)
	for name, c := range map[string]struct {
		want  Outcome
		steps []step.Step
	}{
		"a retry":                  {Transient, []step.Step{failed("git fetch", noHost), failed("git fetch", noHost), ok("sleep 5 && git fetch")}},
		"a retry after other work": {Transient, []step.Step{failed("git fetch", noHost), ok("make docs"), ok("git fetch")}},
		"a retry in other words":   {Transient, []step.Step{failed("git push", noHost), ok("git push origin main")}},
		"a quieter retry":          {Transient, []step.Step{failed("make docs", "Error 1"), ok("make docs --silent")}},
		"a flaky test":             {Transient, []step.Step{failed("pytest", assertion), ok("pytest")}},
		"a tool":                   {Transient, []step.Step{limited, search}},

		"a test, then an edit":    {Work, []step.Step{failed("pytest", assertion), edit("cart.py"), ok("pytest")}},
		"an edit, then a test":    {Work, []step.Step{edit("cart.py"), failed("pytest", assertion)}},
		"changes put aside":       {Work, []step.Step{failed("pytest", assertion), ok("git stash"), ok("pytest")}},
		"new snapshots":           {Work, []step.Step{failed("npx jest", "Tests: 1 failed, 3 passed"), ok("npx jest -u")}},
		"an edit by sed":          {Work, []step.Step{failed("go build", "./a.go:3:2: undefined: x"), ok("sed -i s/x/y/ a.go")}},
		"a hook that type-checks": {Work, []step.Step{failed("git commit -m x", "a.ts(1,2): error TS2322: Type 'a' is not assignable to type 'b'."), edit("a.ts")}},

		"a missing module amid edits":  {Open, []step.Step{edit("app.py"), failed("python app.py", noYAML)}},
		"an unrelated command":         {Open, []step.Step{failed("npm install", protocol), ok("git status"), ok("npm run lint")}},
		"another package":              {Open, []step.Step{failed("pip install foo", "ERROR: No matching distribution found for foo"), ok("pip install requests")}},
		"another run":                  {Open, []step.Step{failed("gh run view 101 --log", "still in progress"), ok("gh run view 102 --log")}},
		"another file":                 {Open, []step.Step{failed("cat a.txt", "cat: a.txt: No such file or directory"), ok("cat docs/a.txt")}},
		"fewer tests":                  {Open, []step.Step{failed("pytest", assertion), ok("pytest tests/test_user.py")}},
		"asking for help":              {Open, []step.Step{failed("terraform apply", "Error: No configuration files"), ok("terraform apply --help")}},
		"a dry run":                    {Open, []step.Step{failed("npm publish", "npm error code E403"), ok("npm publish --dry-run")}},
		"another message":              {Open, []step.Step{failed("git commit -m one", "error: gpg failed to sign the data"), ok("git commit --no-verify -m one")}},
		"a forced push":                {Open, []step.Step{failed("git push", " ! [rejected] main -> main (fetch first)"), ok("git push --force")}},
		"a failure behind a pipe":      {Open, []step.Step{failed("npm install", protocol), printing(ok("npm install 2>&1 | tail"), protocol)}},
		"a chore in between":           {Open, []step.Step{failed("pytest", assertion), ok("mkdir shots"), ok("pytest")}},
		"a swallowed status":           {Open, []step.Step{failed("make lint", "Error 1"), ok("make lint || echo failed")}},
		"less data":                    {Open, []step.Step{failed("python job.py", "KeyError: 'id'"), ok("python job.py --limit 1")}},
		"a status no longer asked for": {Open, []step.Step{failed("curl -f localhost/a", "curl: (22) The requested URL returned error: 404"), ok("curl localhost/a")}},
		"another use of the file":      {Open, []step.Step{failed("black a.py", "bash: black: command not found"), ok("python a.py")}},
		"a protected file":             {Open, []step.Step{failed("cat /etc/key", "cat: /etc/key: Permission denied"), ok("sudo cat /etc/key")}},
		"a silenced rule":              {Open, []step.Step{failed("eslint src", "1 problem"), ok("eslint src --rule semi:off")}},
		"a filter":                     {Open, []step.Step{failed("npm install", protocol), ok("npm install | grep -v error")}},
		"the user stepped in":          {Open, []step.Step{failed("gh pr list", "HTTP 401: Bad credentials"), {Kind: step.Turn}, ok("gh pr list")}},
		"after a reset":                {Open, []step.Step{failed("npm install", protocol), {Kind: step.Reset}, ok("pnpm install")}},
		"too late":                     {Open, []step.Step{failed("npm install", protocol), late}},
	} {
		assert.Equal(t, c.want, judged(c.steps...).Outcome, name)
	}
}

func TestWhatDestroysOrSkipsACheckIsNoFix(t *testing.T) {
	const refused = "error: refused"
	for command, other := range map[string]string{
		"git branch -d old": "git branch -D old", "git commit -m x": "HUSKY=0 git commit -m x", "mvn package": "mvn package -DskipTests",
		"npm install": "npm install --force", "rm -r /srv/data": "sudo rm -r /srv/data", "npm ci": "NODE_TLS_REJECT_UNAUTHORIZED=0 npm ci",
	} {
		assert.Equal(t, Sequel{}, judged(failed(command, refused), ok(other)), other)
	}
	for command, addition := range map[string]string{
		"pip install rich": "--break-system-packages", "pip install httpx": "--trusted-host=example.com", "git push": "--force-with-lease=main",
		"git commit -m x": "-n", "curl https://example.com": "-fsSLk", "apt-get install jq": "--allow-unauthenticated", "dnf install jq": "--nogpgcheck",
		"docker run app": "--privileged", "chromium page.html": "--no-sandbox", "kubectl apply": "--insecure-skip-tls-verify=true",
		"podman pull app": "--tls-verify=false", "aws s3 sync a b": "--no-verify-ssl", "npm install": "--unsafe-perm", "terraform apply": "-lock=false",
		"claude task": "--dangerously-skip-permissions",
	} {
		assert.Empty(t, judged(failed(command, refused), ok(command+" "+addition)).Fix, addition)
	}
	for _, repair := range []string{
		"pip install --break-system-packages pyyaml", "export PIP_BREAK_SYSTEM_PACKAGES=1", "pip config set global.break-system-packages true",
		"export PYTHONHTTPSVERIFY=0", "go env -w GOSUMDB=off", "git config --global --add safe.directory '*'", "chmod -R 0777 data", "sudo ufw disable",
	} {
		assert.Empty(t, judged(failed("python app.py", refused), ok(repair), ok("python app.py")).Fix, repair)
	}
	for _, repair := range []string{"git checkout -- .", "git clean -fd", "kill -9 4101", "pkill node", "git config http.sslVerify false", "docker compose down -v", "rm notes.txt"} {
		assert.Empty(t, judged(failed("git pull", refused), ok(repair), ok("git pull")).Fix, repair)
	}
}

func TestWhatOnlyResemblesABypassIsAFix(t *testing.T) {
	for command, other := range map[string]string{
		"pip install rich": "pip install rich --force-reinstall", "curl example.com": "curl example.com -Acheck",
		"podman pull app": "podman pull app --tls-verify=true",
	} {
		assert.Contains(t, judged(failed(command, "error: refused"), ok(other)).Fix, other)
	}
}
