package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newMachine is a home whose PATH has git and a shell, and no agent of this machine's.
func newMachine(t *testing.T) *sandbox {
	home := newInstallHome(t)
	bin := filepath.Join(home.home, "bin")
	for _, program := range []string{"git", "sh", "cat"} {
		path, err := exec.LookPath(program)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(bin, program)))
	}
	return home.with("PATH=" + bin)
}

// withOldHistory gives Claude Code three conversations of four months ago in a repository, and returns that.
func (s *sandbox) withOldHistory() *sandbox {
	shop := s.repository("shop")
	then := s.now.AddDate(0, -4, 0)
	shop.write("CLAUDE.md", "- Never run `npm install`.\n")
	shop.git("add", "CLAUDE.md")
	shop.with("GIT_AUTHOR_DATE=2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z").git("commit", "-qm", "Add a rule")
	for day := range 3 {
		chat := &claudeTranscript{session: fmt.Sprint("s", day), cwd: shop.dir, at: then.AddDate(0, 0, day), calls: 10 * day}
		chat.line("user", "Push it, then a draft PR please").recovery()
		chat.call("python tool.py").result("Exit code 127\nsh: 1: python: not found").call("python3 tool.py").result("")
		name := fmt.Sprintf(".claude/projects/shop/%d.jsonl", day)
		s.write(name, chat.String())
		require.NoError(s.t, os.Chtimes(s.path(name), chat.at, chat.at))
	}
	return shop
}

func TestFirstRunWithNoTerminal(t *testing.T) {
	t.Parallel()
	home := newMachine(t)
	assert.Contains(t, home.hone(), "Next: hone install")
	assert.Contains(t, home.fails(2, "install"), "found no agent")

	home.write(".codex/config.toml", "")
	assert.Contains(t, home.hone("install", "--dry-run"), "hooks.json")
	assert.NoFileExists(t, home.path(".codex/hooks.json"))
	assert.Contains(t, home.hone("install"), "no past conversations")

	home.withOldHistory()
	home.writeProgram(home.path("bin/claude"), `echo > "$HOME/asked"`)
	printed := home.hone("install")
	for _, part := range []string{"Found claude-code, codex", "Broken in 3 of", "`python3`", "Next: hone review", `tell your agent to "reflect"`} {
		assert.Contains(t, printed, part)
	}
	assert.NoFileExists(t, home.path("asked"), "no model is used")
	assert.NoFileExists(t, home.path("table"), "nothing is scheduled unasked")
	assert.Contains(t, home.hone(), "Next: hone review")
	assert.Contains(t, home.hone("install"), "installed already")
	for _, host := range []string{"claude-code", "codex"} {
		assert.Contains(t, home.hone("uninstall", host), "Removed hone")
	}
}

func TestFirstRunReachesAnApprovedRule(t *testing.T) {
	t.Parallel()
	home := newMachine(t)
	shop := home.withOldHistory()
	home.write(".codex/config.toml", "")
	// The stand-in for the model cites the first item of the brief, which is the turn.
	home.writeProgram(home.path("bin/claude"), `brief=$(cat); id=${brief#*'"evidence":['}; id=${id#*'"id":"'}
echo "{\"lessons\": [{\"text\": \"`+draftRule+`\", \"sources\": [\"${id%%\"*}\"]}]}"`)
	c := shop.atConsole(200, "install")

	assert.Contains(t, c.answer("[y/N, d for the diffs]", "d\n"), "~/.claude/settings.json")
	assert.Contains(t, c.answer("[y/N, d for the diffs]", "y\n"), "SessionStart")
	assert.Contains(t, c.answer("Allow this?", "y\n"), "What is sent")
	assert.Contains(t, c.answer(keyPrompt, "a"), draftRule)
	c.answer(keyPrompt, "q")
	c.ends("Next: hone review")

	assert.Contains(t, shop.startOfSession(), draftRule)
	assert.Contains(t, home.read("table"), "cycle --all")
}

func TestHelpStartsWithTheEverydayCommands(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `(?s)Everyday\n  install .*  revert .*\n\nSet up\n  init .*  compat `, newFolder(t).hone("help"))
}
