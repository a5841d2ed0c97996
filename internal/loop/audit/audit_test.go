package audit_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/audit"
	"hone/internal/loop/capture"
	"hone/internal/model/step"
)

// scene is a workspace whose commits are 30 days old, and whose calls are dated in days before now.
type scene struct {
	*testworkspace.Env
	t     *testing.T
	calls int
}

func newScene(t *testing.T) *scene {
	s := &scene{Env: testworkspace.New(t), t: t}
	s.PassDays(30)
	return s
}

func (s *scene) ago(days int) time.Time { return s.W.Now.AddDate(0, 0, -days) }

// ran records a command in a conversation of that day's. One with output failed.
func (s *scene) ran(days int, project, command, output string) {
	s.calls++
	call := step.Step{
		Kind: step.Call, ID: fmt.Sprint(s.calls), Session: fmt.Sprint(project, days), Project: project,
		At: s.ago(days).Add(time.Duration(s.calls) * time.Second), Action: step.Action{Command: command}, Output: output,
	}
	if output != "" {
		call.Exit = 1
	}
	require.NoError(s.t, capture.Record(s.W, []step.Step{call}, &capture.Intake{}))
}

func (s *scene) audit(request audit.Request) (*audit.Report, map[string]*audit.Instruction) {
	w := s.Reopen()
	require.NoError(s.t, w.Read())
	report, err := audit.Run(w, request)
	require.NoError(s.t, err)
	byPlace := map[string]*audit.Instruction{}
	for _, instruction := range report.Instructions {
		byPlace[instruction.Place()] = instruction
	}
	return report, byPlace
}

func summaries(report *audit.Report) (all []string) {
	for _, finding := range report.Findings() {
		all = append(all, fmt.Sprintf("%s:%d %s %d", finding.Path, finding.Line, finding.Kind, finding.Sessions))
	}
	return all
}

func TestOnlyBreachesSinceARuleWasWrittenAreAccused(t *testing.T) {
	s := newScene(t)
	s.Commit("AGENTS.md", "- Never force push.\n- Do not commit unless asked.\n- Write clearly.\n")
	_, rows := s.audit(audit.Request{})
	assert.Nil(t, rows["AGENTS.md:1"].Broken, "with no history nothing is known")

	s.ran(40, "", "git push -f", "")
	s.ran(20, "", "git push --force && git push -f", "")
	s.ran(10, "", "git commit -m 'git push -f' && git push", "")
	s.ran(5, "", "cd /tmp/experiment && git push -f", "")
	report, rows := s.audit(audit.Request{})
	assert.Equal(t, []string{"AGENTS.md:1 broken 1"}, summaries(report))
	force := rows["AGENTS.md:1"]
	assert.Equal(t, []int{2, 1, 1}, []int{*force.Relevant, *force.Broken, force.Earlier})
	assert.Equal(t, "git push --force", force.Examples[0].Call)
	assert.Equal(t, "hone guard AGENTS.md:1", force.Guard)
	assert.Nil(t, rows["AGENTS.md:2"].Broken, "the user may have asked")
	assert.Equal(t, 1, rows["AGENTS.md:2"].Matched)
	assert.Nil(t, rows["AGENTS.md:3"].Check)
	assert.Contains(t, report.Scope(), "whether the other 1 ")

	report, _ = s.audit(audit.Request{Days: 15})
	assert.Empty(t, summaries(report))

	s.Write("AGENTS.md", "- Never force-push.\n")
	require.NoError(t, os.Chtimes(s.Path("AGENTS.md"), s.ago(1), s.ago(1)))
	report, _ = s.audit(audit.Request{})
	assert.Empty(t, summaries(report), "a line that is not committed dates from the last save")
}

func TestAProjectsFilesApplyToItsOwnCalls(t *testing.T) {
	s := newScene(t)
	shop := testenv.NewRepo(t)
	shop.Commit("CLAUDE.md", "See @docs/git.md\n")
	shop.Commit("docs/git.md", "\ufeff# Git\r\n\r\nNever run `git stash`.\r\n")
	shop.Commit("web/CLAUDE.md", "Never use `npm`.\n")
	shop.Commit(".gitignore", "node_modules\n")
	shop.Write("node_modules/a/CLAUDE.md", "Never use `git`.\n")
	project := s.W.ProjectAt(shop.Path("."))
	s.ran(9, project, "git stash", "")
	s.ran(8, "another", "git stash", "")
	s.ran(7, project, "npm install", "")
	s.ran(6, project, "cd web && npm install", "")

	report, _ := s.audit(audit.Request{Dir: shop.Path("web")})
	assert.Equal(t, []string{"docs/git.md:3 broken 1", "web/CLAUDE.md:1 broken 1"}, summaries(report))
	assert.Equal(t, audit.File{Path: "web/CLAUDE.md", Characters: 17, Tokens: 4}, report.Files[len(report.Files)-1])

	report, _ = s.audit(audit.Request{Files: []string{shop.Path("web/CLAUDE.md")}})
	assert.Equal(t, []string{shop.Path("web/CLAUDE.md") + ":1 broken 1"}, summaries(report))
	_, err := audit.Run(s.W, audit.Request{Files: []string{shop.Path("nothing.md")}})
	assert.ErrorContains(t, err, "cannot read")
}

func TestAnInstructionIsBlamedOnlyForACommandThatCannotWork(t *testing.T) {
	s := newScene(t)
	s.Commit("AGENTS.md", "- All backends (`python`, `node`) are optional.\n- Always prefix commands with `wrap`.\n"+
		"- Use `gh` for GitHub.\n- Check with `make lint`.\n- Set up:\n```\nhooks install # once\nnpm run seed\n```\n")
	for day := 10; day > 7; day-- {
		s.ran(day, "", "python a.py", "zsh: command not found: python")
		s.ran(day, "", "wrap bun test", "error: unrecognized subcommand 'bun'")
		s.ran(day, "", "gh pr diff --stat", "unknown flag: --stat")
		s.ran(day, "", "make lint", "a.go:1:1: error: unused variable")
		s.ran(day, "", "hooks install", "zsh: command not found: hooks")
		s.ran(day, "", "npm run seed", `npm error Missing script: "seed"`)
	}
	report, _ := s.audit(audit.Request{})
	assert.Equal(t, []string{"AGENTS.md:2 failing 3", "AGENTS.md:5 failing 3", "AGENTS.md:5 failing 3"}, summaries(report))

	s.ran(2, "", "hooks install", "")
	s.ran(2, "", "wrap git status", "")
	report, rows := s.audit(audit.Request{})
	assert.Equal(t, []string{"AGENTS.md:2 failing 3", "AGENTS.md:5 failing 3"}, summaries(report))
	assert.Equal(t, "npm run seed", rows["AGENTS.md:5"].Failing[0].Command)
}

func TestAPathIsStaleOnlyIfGitShowsThatItWent(t *testing.T) {
	s := newScene(t)
	for _, name := range []string{"src/a.go", "lib/b.go", "old.sh", "dist/app.js", "before.txt"} {
		s.Commit(name, "content of "+name)
	}
	s.Git("rm", "before.txt")
	s.Git("commit", "-m", "remove")
	s.Commit("AGENTS.md", "- See `src/a.go` and [this](lib/).\n- Run:\n```\n./old.sh\n```\n"+
		"- `dist/app.js`, `path/to/file.go`, `before.txt`, `../x/y`\n")
	s.Git("mv", "src/a.go", "src/c.go")
	s.Git("mv", "lib", "pkg")
	s.Git("rm", "old.sh", "dist/app.js")
	s.Git("commit", "-m", "tidy")
	s.Write(".gitignore", "dist\n")

	report, _ := s.audit(audit.Request{})
	var stale []string
	for _, instruction := range report.Instructions {
		for _, path := range instruction.Stale {
			stale = append(stale, path.Path+" > "+path.RenamedTo)
			assert.Equal(t, s.Git("rev-parse", "HEAD"), path.Commit)
		}
	}
	assert.Equal(t, []string{"src/a.go > src/c.go", "lib/ > pkg", "./old.sh > "}, stale)
}

func TestAGuardGivesItsRuleACheckAndSettlesTheFinding(t *testing.T) {
	s := newScene(t)
	s.Commit("AGENTS.md", "- Leave the database alone.\n")
	s.Commit(".hone/guards/abc123.yaml", "rule: Leave the database alone.\nfile: AGENTS.md\ncheck: {run: dropdb}\n")
	s.ran(9, "", "dropdb shop", "")
	report, rows := s.audit(audit.Request{})
	assert.Equal(t, "abc123", rows["AGENTS.md:1"].GuardedBy)
	assert.Equal(t, new(1), rows["AGENTS.md:1"].Broken)
	assert.Empty(t, report.Findings())
}

func TestAGuardIsFoundForARuleThatIntroducesCode(t *testing.T) {
	s := newScene(t)
	s.Commit("AGENTS.md", "Never run this:\n\n```sh\ndropdb shop\n```\n")
	s.Commit(".hone/guards/abc123.yaml", "rule: 'Never run this: dropdb shop'\nfile: AGENTS.md\ncheck: {run: dropdb}\n")
	_, rows := s.audit(audit.Request{})
	assert.Equal(t, "abc123", rows["AGENTS.md:1"].GuardedBy)
}
