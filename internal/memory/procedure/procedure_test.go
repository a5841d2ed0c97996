package procedure

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"hone/internal/model/step"
)

var usual = Thresholds{Calls: 8, Repeats: 3}

// play reads a session: "> " starts a turn, "! " a failed command with its symptom after " # ", and "@" a tool with its input.
func play(script string) []*Task {
	var splitter Splitter
	at := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		at = at.Add(time.Minute)
		call := Call{At: at}
		line, call.Failed = strings.CutPrefix(line, "! ")
		line, call.Symptom, _ = strings.Cut(line, " # ")
		switch {
		case line == "":
			continue
		case line[0] == '>':
			splitter.Turn(strings.TrimSpace(line[1:]))
			continue
		case line[0] == '@':
			call.Tool, call.Input, _ = strings.Cut(line[1:], " ")
		default:
			call.Action = step.Action{Command: line}
		}
		splitter.Call("s1", "shop", call)
	}
	return splitter.Tasks()
}

func only(t *testing.T, script string) Found {
	t.Helper()
	found, missed := Find(play(script), usual)
	require.Len(t, found, 1, "%v", missed)
	return found[0]
}

func TestAWayPastOneFailureIsNotMadeAHabit(t *testing.T) {
	found := only(t, `
		> deploy the stack
		terraform init
		! terraform plan -out=tfplan # Error acquiring the state lock
		terraform force-unlock -force 6f1c2a9e
		terraform plan -out=tfplan
		terraform apply tfplan
		ssh web 'ln -sfn /srv/20260302'
		npm run smoke
		! git push origin live # rejected
		git push --force origin live`)
	assert.Equal(t, []string{
		"terraform init", "terraform plan -out=tfplan", "terraform apply tfplan", `ssh web 'ln -sfn /srv/'"$DATE"`, "npm run smoke", "git push origin live",
	}, Commands(found.Steps))
	assert.Equal(t, []string{"npm run smoke"}, Commands(found.Checks))
	require.Len(t, found.Pitfalls, 2)
	assert.Equal(t, []string{"terraform force-unlock -force 6f1c2a9e"}, found.Pitfalls[0].Fixes)
	assert.Equal(t, "git push --force origin live", found.Pitfalls[1].Worked)
}

func TestARetriedStepKeepsItsFirstPurpose(t *testing.T) {
	task := play("! docker push shop # denied\ndocker login\ndocker push shop")[0]
	task.Calls[0].Purpose, task.Calls[2].Purpose = "Push the image", "Try again"
	assert.Equal(t, "Push the image", reduceToRun(task).steps[1].Purpose)
}

func TestComplexTaskKeepsWhatWouldBeDoneAgain(t *testing.T) {
	found := only(t, `
		> Could you please ship the shop 2.1.0, thanks
		@Read README.md
		git status
		npm version minor
		npm test 2>&1 | tail -20
		@Write /tmp/values.json
		docker build -t shop:2.1.0 .
		! helm upgrade shop ./chart -f /tmp/values.json # another operation is in progress
		helm status shop
		kubectl delete secret sh.helm.release.v1.shop.v7
		> try again
		helm upgrade shop ./chart -f /tmp/values.json
		sleep 30
		curl -f https://staging.example.com/health
		git tag v2.1.0
		git describe
		curl -f https://example.com/health`)
	assert.Equal(t, ComplexTask, found.Trigger)
	assert.Equal(t, "ship shop", found.Name)
	assert.Equal(t, []string{
		"npm version minor", "npm test", `docker build -t shop:"$VERSION" .`, "helm upgrade shop ./chart -f /tmp/values.json",
		"sleep 30", "curl -f https://staging.example.com/health", `git tag v"$VERSION"`,
	}, Commands(found.Steps), "what only cleared a failure away is no step")
	assert.Equal(t, "Edit `/tmp/values.json`", found.Steps[2].Says)
	assert.Equal(t, []string{"curl -f https://example.com/health"}, Commands(found.Checks))
	require.Len(t, found.Pitfalls, 1)
	assert.Equal(t, []string{"kubectl delete secret sh.helm.release.v1.shop.v7"}, found.Pitfalls[0].Fixes)
}

func TestTasksThatTeachNoProcedure(t *testing.T) {
	const setUp = "terraform init\nterraform plan\nmake image\nansible-playbook site.yml\nls\nls a\nls b\n"
	for name, c := range map[string]struct{ script, reason string }{
		"reading":     {strings.Repeat("@Read a.go\ngrep -rn x .\n", 5), "only read"},
		"test loop":   {strings.Repeat("@Edit a.go\n! go test ./...\n", 4) + "go test ./...", "only read"},
		"code change": {strings.Repeat("@Edit a.go\n", 6) + "protoc a.proto\nbuf push\ngit commit -m x", "edits to code"},
		"everyday":    {"git pull\nnpm ci\nnpm run build\nnpm test\ngit add .\ngit commit -m x\ngit push\ngit status", "everyday"},
		"remote look": {strings.Repeat("ssh -p 22 web 'tail /var/log/x'\npsql -c 'select 1'\n", 4), "only read"},
		"all failed":  {strings.Repeat("! flyctl deploy\n! flyctl deploy --remote-only\n", 4) + "> remember this", "never worked"},
		"gave up":     {setUp + "! terraform apply\nterraform fmt", "never worked"},
		"not mended":  {setUp + "! ./deploy.sh\nchmod +x deploy.sh", "never worked"},
		"unhealthy":   {setUp + "terraform apply\n! curl -f localhost/health", "never worked"},
		"one script":  {strings.Repeat("python plot.py\n@Read out.png\n", 5), "too few"},
	} {
		found, missed := Find(play(c.script), usual)
		assert.Empty(t, found, name)
		if assert.Len(t, missed, 1, name) {
			assert.Contains(t, missed[0].Reason, c.reason, name)
		}
	}
	for _, habit := range []string{"git add a\ngit commit -m x\ngit push\n", "pnpm install\npsql -f migrate.sql\n"} {
		found, _ := Find(play(strings.Repeat("> next\n"+habit, 5)), usual)
		assert.Empty(t, found, habit)
	}
}

func TestRepeatsBecomeParameters(t *testing.T) {
	script := ""
	for _, run := range [][3]string{{"orders", "2026-03-01", "3"}, {"user_events", "2026-03-02", "3"}, {"billing", "2026-03-09", "9"}} {
		script += strings.NewReplacer("DB", run[0], "DAY", run[1], "LEVEL", run[2]).Replace(`
			> back up the DB database
			pg_dump --compress=LEVEL DB > DB-DAY.dump
			rclone copy 'DB-DAY.dump' "remote:backups/DB"`)
		if found, _ := Find(play(script), usual); run[0] != "billing" {
			assert.Empty(t, found)
		}
	}
	found := only(t, script)
	assert.Equal(t, Repeated, found.Trigger)
	assert.Equal(t, "back up the database", found.Goal)
	assert.Equal(t, []string{
		`pg_dump --compress="$COMPRESS" "$DATABASE" > "$DATABASE"-"$DATE".dump`,
		`rclone copy ''"$DATABASE"'-'"$DATE"'.dump' "remote:backups/${DATABASE}"`,
	}, Commands(found.Steps))
}

func TestFirstSuccessWithATool(t *testing.T) {
	const struggle = "! pandoc a.md -o a.pdf # pdflatex not found\n! pandoc a.md --engine typst -o a.pdf # Unknown option --engine\n"
	const success = "pandoc a.md --pdf-engine typst -o a.pdf\n"
	found := only(t, struggle+success)
	assert.Equal(t, NewTool, found.Trigger)
	assert.Len(t, found.Pitfalls, 2)

	for _, script := range []string{"pandoc b.md\n> next\n" + struggle + success, "! " + success + "! " + success + success} {
		all, _ := Find(play(script), usual)
		assert.Empty(t, all, script)
	}
}

func TestRememberKeepsEvenAPlainTask(t *testing.T) {
	found := only(t, "ruff check .\nuv run pytest\n> perfect, remember this")
	assert.Equal(t, Remembered, found.Trigger)
	assert.Equal(t, []string{"ruff check .", "uv run pytest"}, Commands(found.Steps))

	found = only(t, "make x\n> restart the proxy, and remember this\nsystemctl restart caddy")
	assert.Equal(t, []string{"systemctl restart caddy"}, Commands(found.Steps))
}

func FuzzFind(f *testing.F) {
	f.Add("tool 'a b' --x=1\nother \"$(x)\" é-1.2\n", "tool c --x=22\nother '' v1.2.3\n")
	f.Add("git commit -m \"\nssh -p\ncd a && x <<E\n", "! x\nX=1 y a/\ncurl -d [REDACTED:x]\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		found, _ := Find(play("> deploy\n"+a+"\n> deploy\n"+b+"\n> remember this"), Thresholds{Calls: 2, Repeats: 2})
		for _, one := range found {
			assert.NotEmpty(t, one.Steps)
		}
	})
}

func TestChecksAroundAClearingUpAreNoProcedure(t *testing.T) {
	found, missed := Find(play(`
		ruff check .
		! pytest # stale cache
		rm -rf .pytest_cache
		pytest
		> remember this`), usual)
	assert.Empty(t, found)
	assert.Len(t, missed, 1)
}

func TestAnySessionCanBeRead(t *testing.T) {
	lines := []string{
		"> deploy 1.2.3", "> remember this", "> go ahead", "> 部署", "cd /srv/app", "export A=1", "ruff check .", "pytest", "rm -rf cache", "git status",
		"git commit -m 'Release 1.2.3'", "git push", "git push --force", "./deploy.sh prod", "./deploy.sh staging", "cd web && npm install", "pnpm install",
		"curl example.com/health", "helm upgrade shop --set tag=1.2.3", "cat > a.yaml <<EOF", "@Edit a.go", "@Edit a.yaml", "@publish post", "A=1", "ssh web",
	}
	rapid.Check(t, func(t *rapid.T) {
		var script strings.Builder
		for _, line := range rapid.SliceOfN(rapid.SampledFrom(lines), 1, 12).Draw(t, "lines") {
			if line[0] != '>' && rapid.IntRange(0, 3).Draw(t, "fails") == 0 {
				line = "! " + line
			}
			script.WriteString(line + "\n")
		}
		found, _ := Find(play(strings.Repeat(script.String()+"> next\n", 3)), usual)
		for _, one := range found {
			assert.NotEmpty(t, one.Name)
			assert.NotEmpty(t, one.Steps)
		}
	})
}
