package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

type installPlan struct {
	Workspace, Nightly string
	Steps              []struct{ Action, Path, Diff string }
	Overlaps           []struct{ Name string }
	Notes, Todo        []string
}

func (p installPlan) overlaps() (names []string) {
	for _, overlap := range p.Overlaps {
		names = append(names, overlap.Name)
	}
	return names
}

// withStandInCrontab puts a crontab that keeps its table in ~/table ahead of the machine's.
func withStandInCrontab(s *sandbox, morePath ...string) *sandbox {
	bin := filepath.Join(s.home, "bin")
	s.writeProgram(filepath.Join(bin, "crontab"), `[ "$1" = - ] && exec cat > "$HOME/table"
[ -f "$HOME/table" ] && exec cat "$HOME/table"
echo "no crontab for you" >&2; exit 1`)
	path := append(append([]string{bin}, morePath...), os.Getenv("PATH"))
	return s.with("PATH=" + strings.Join(path, string(os.PathListSeparator)))
}

func newInstallHome(t *testing.T) *sandbox {
	s := withStandInCrontab(newFolder(t))
	return s.in("..").with("HONE_HOOK_TIMEOUT=10s", "HONE_HOOK_BACKGROUND=off")
}

// hookCommands lists each event's commands in a host's settings.
func (s *sandbox) hookCommands(file string) map[string][]string {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	require.NoError(s.t, json.Unmarshal([]byte(strings.TrimPrefix(s.read(file), "\ufeff")), &settings))
	commands := map[string][]string{}
	for event, groups := range settings.Hooks {
		for _, group := range groups {
			for _, handler := range group.Hooks {
				commands[event] = append(commands[event], handler.Command)
			}
		}
	}
	return commands
}

const usersClaudeSettings = `{
    "hooks": {
        "Stop": [{"hooks": [{"type": "command", "command": "say done && hone hook claude-code"}]}]
    },
    "env": {"API_TOKEN": "q8Zr41LmXw07TbVe"}
}`

func TestInstallKeepsTheUsersFilesAndUninstallRestoresThem(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"plain":   func(text string) string { return text + "\n" },
		"old mac": func(text string) string { return strings.ReplaceAll(text+"\n", "\n", "\r") },
		"notepad": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newInstallHome(t)
			s.write("dotfiles/settings.json", save(usersClaudeSettings))
			s.write(".claude/CLAUDE.md", save("# Mine\n\nBe brief."))
			require.NoError(t, os.Symlink(s.path("dotfiles/settings.json"), s.path(".claude/settings.json")))
			before := s.filesUnder(".")
			hostBefore := s.filesUnder(".claude")

			preview := s.hone("install", "claude-code", "--dry-run")
			assert.Equal(t, before, s.filesUnder("."))
			assert.Contains(t, preview, binary+" hook claude-code")
			assert.NotContains(t, preview, "q8Zr41LmXw07TbVe")
			shown, _, _ := strings.Cut(preview, "That was a dry run")
			assert.True(t, strings.HasPrefix(s.hone("install", "claude-code"), shown))

			hooks := s.hookCommands("dotfiles/settings.json")
			assert.Len(t, hooks, 9)
			assert.Equal(t, []string{"say done && hone hook claude-code", binary + " hook claude-code"}, hooks["Stop"])
			assert.Contains(t, s.read(".claude/skills/hone-lessons/SKILL.md"), binary)
			again := ask[installPlan](s, "install", "claude-code")
			assert.Empty(t, again.Steps)
			assert.Contains(t, s.read(".claude/CLAUDE.md"), "\n@"+again.Workspace+"/AGENTS.md")

			s.hone("uninstall", "claude-code")
			assert.Equal(t, hostBefore, s.filesUnder(".claude"))
			assert.Equal(t, save(usersClaudeSettings), s.read("dotfiles/settings.json"))
			assert.FileExists(t, again.Workspace+"/AGENTS.md")
			assert.Contains(t, s.hone("uninstall", "claude-code"), "nothing was changed")
		})
	}
}

// installedHook runs the installed hook as a host would, with a payload in the documented form.
func (s *sandbox) installedHook(file, event, fields string) string {
	commands := s.hookCommands(filepath.Join(s.home, file))[event]
	r := s.exec(fmt.Sprintf(`{"hook_event_name":%q,"cwd":%q,%s}`, event, s.dir, fields), "sh", "-c", commands[len(commands)-1])
	require.Zero(s.t, r.code, r)
	return r.stdout
}

func TestInstalledClaudeCodeLearnsInAnyProject(t *testing.T) {
	t.Parallel()
	home := newInstallHome(t)
	home.git("init", "-q") // A home of dotfiles gets no commit from hone.
	workspace := ask[installPlan](home, "install", "claude-code").Workspace
	s := home.in("work")
	s.git("init", "-q")
	for session := range 3 {
		call := `"session_id":"s%d","tool_name":"Bash","tool_use_id":"%s%[1]d","tool_input":{"command":%[3]q},%[4]s`
		s.installedHook(".claude/settings.json", "PostToolUseFailure", fmt.Sprintf(call, session, "a", failingBuild, `"error":"Exit code 2\nerror: missing required option --target"`))
		s.installedHook(".claude/settings.json", "PostToolUse", fmt.Sprintf(call, session, "b", workingBuild, `"tool_response":{"stdout":"built"}`))
	}
	s.hone("cycle")
	s.hone("approve", "1")
	assert.Contains(t, s.read(workspace+"/projects/work.md"), "- Use `"+workingBuild+"` instead of")
	assert.Empty(t, home.git("for-each-ref"))
	s.hone("log", "learning", "The site is built from the top folder")
	home.hone("log", "learning", "The site is mine")
	assert.Len(t, ask[[]struct{}](s, "recall", "site", "--project", "work"), 1)

	s.write(workspace+"/skills/ship/SKILL.md", "---\nname: ship\n---\n")
	s.installedHook(".claude/settings.json", "SessionStart", `"session_id":"next","source":"startup"`)
	assert.FileExists(t, home.path(".claude/skills/ship/SKILL.md"))
	s.hone("uninstall", "claude-code")
	assert.Empty(t, home.filesUnder(".claude"))
}

func TestInstallCodexGetsEveryFileLoadedOnce(t *testing.T) {
	for _, own := range []string{"", "AGENTS.md", "AGENTS.override.md"} {
		t.Run("beside "+own, func(t *testing.T) {
			t.Parallel()
			s := newInstallHome(t).with("CODEX_HOME=codex home")
			s.write("codex home/config.toml", "project_doc_max_bytes = 16_384\n")
			if own != "" {
				s.write("codex home/"+own, "Be brief.\n")
			}
			before := s.filesUnder("codex home")
			plan := ask[installPlan](s, "install", "codex")
			assert.Contains(t, plan.Todo[0], "trust")
			assert.Equal(t, "16384\n", s.hone("config", "get", "budget.file_cap"))
			s.hone("pref", "set", "units", "metric")

			loaded := s.installedHook("codex home/hooks.json", "SessionStart", `"session_id":"s","source":"startup"`)
			if own == "" {
				loaded += s.read("codex home/AGENTS.md")
			} else {
				assert.Contains(t, s.read("codex home/"+own), plan.Workspace)
			}
			assert.Equal(t, 1, strings.Count(loaded, "# Standing guidance"))
			assert.Contains(t, loaded, "metric")
			s.hone("uninstall", "codex")
			assert.Equal(t, before, s.filesUnder("codex home"))
		})
	}
}

func TestInstallFollowsAMovedBinary(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	s.hone("install", "codex", "--nightly", "cron")
	s.write("table", strings.Replace(s.read("table"), "30 3 * * *", "@daily", 1))
	moved := s.path("it's 100% new/hone")
	require.NoError(t, os.Mkdir(filepath.Dir(moved), 0o777))
	require.Zero(t, s.exec("", "cp", binary, moved).code)
	require.Zero(t, s.exec("", moved, "install", "codex").code)
	assert.Len(t, s.hookCommands(".codex/hooks.json")["Stop"], 1)
	assert.NotContains(t, s.read(".codex/hooks.json")+s.read("table"), binary)
	s.installedHook(".codex/hooks.json", "SessionStart", `"session_id":"s"`)

	job, kept := strings.CutPrefix(s.read("table"), "@daily ")
	require.True(t, kept, job)
	require.Zero(t, s.exec("", "sh", "-c", strings.ReplaceAll(job, `\%`, "%")).code)
	assert.Contains(t, s.read(".config/hone/cycle.log"), "hone/personal")

	require.NoError(t, os.Remove(moved))
	assert.Contains(t, s.try("doctor").stdout, "hone install codex")
	s.hone("uninstall", "codex")
	assert.Empty(t, s.filesUnder(".codex"))
}

func TestNightlyJobGoesWithTheLastHost(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	const table = "MAILTO=me\n0 1 * * * backup\n"
	s.write("table", table)
	assert.Contains(t, s.hone("install", "codex"), "--nightly cron")
	assert.Equal(t, table, s.read("table"))
	s.hone("install", "codex", "--nightly", "cron")
	s.hone("install", "claude-code", "--nightly", "cron")
	assert.Empty(t, ask[installPlan](s, "install", "codex").Steps, "two hosts agree on the caps")
	s.hone("uninstall", "codex")
	assert.Equal(t, 1, strings.Count(s.read("table"), binary+" cycle --all"))
	s.hone("uninstall", "claude-code")
	assert.Equal(t, table, s.read("table"))

	s.writeProgram("bin/crontab", `echo "you are not allowed to use this program" >&2; exit 1`)
	assert.Contains(t, s.fails(1, "install", "codex", "--nightly", "cron"), "not allowed")
	assert.Empty(t, s.filesUnder(".codex"))
}

func TestInstallChangesNothingOnBadInput(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	assert.Contains(t, s.fails(2, "install", "emacs"), "openclaw, claude-code, codex")
	s.fails(2, "install", "codex", "--nightly", "weekly")
	s.fails(2, "install", "codex", "--switch-off", "memory")
	for content, cause := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}": "line 3", "{\n// why\n}": "line 2", "[]": "does not hold an object", `{"hooks": {"Stop": 1}}`: "hooks.Stop is not a list",
	} {
		s.write(".claude/settings.json", content)
		before := s.filesUnder(".")
		assert.Contains(t, s.fails(1, "install", "claude-code"), cause)
		assert.Equal(t, before, s.filesUnder("."))
	}
	s.write(".claude/settings.json", "")
	s.write(".claude/CLAUDE.md", "<!-- hone-link:claude-code -->\nMy own text.\n")
	s.fails(3, "install", "claude-code")
	assert.NoDirExists(t, s.path(".local"))
}

func TestInstallShelvesAnOlderSkillOnlyOnRequest(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	const skill = ".claude/skills/learner/SKILL.md"
	s.write(skill, "---\r\nname: \"self-improvement\"\r\n---\r\n")
	s.write("table", "0 3 * * * python3 scripts/learn.py --cycle\n")
	plan := ask[installPlan](s, "install", "claude-code")
	assert.Equal(t, []string{"older-skills"}, plan.overlaps())
	assert.Contains(t, plan.Todo[0], "crontab -e")
	assert.FileExists(t, s.path(skill))
	s.hone("install", "claude-code", "--switch-off", "older-skills")
	assert.NoFileExists(t, s.path(skill))
	s.hone("uninstall", "claude-code")
	assert.FileExists(t, s.path(skill))
}

func TestInstalledSkillTeachesRealCommands(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	s.hone("install", "codex")
	skill := s.read(".codex/skills/hone-lessons/SKILL.md")
	var front struct{ Name, Description string }
	require.NoError(t, yaml.Unmarshal([]byte(strings.Split(skill, "---\n")[1]), &front))
	assert.Equal(t, "hone-lessons", front.Name)
	assert.Less(t, len(front.Description), 160, "OpenClaw's limit")
	references := regexp.MustCompile(`\]\((references/[^)]+)\)`).FindAllStringSubmatch(skill, -1)
	require.NotEmpty(t, references)
	for _, link := range references {
		skill += s.read(".codex/skills/hone-lessons/" + link[1])
	}
	assert.NotContains(t, skill, "{{")
	taught := regexp.MustCompile("`hone ([^`]+)`").FindAllStringSubmatch(skill, -1)
	require.NotEmpty(t, taught)
	for _, line := range taught {
		// An unknown command or flag is refused even beside --help.
		r := s.exec("", "sh", "-c", `"$0" `+line[1]+" --help", binary)
		assert.Zero(t, r.code, "hone %s: %s", line[1], r)
	}
	s.hone("uninstall", "codex")
	assert.NoDirExists(t, s.path(".codex/skills/hone-lessons"))
}

func TestASessionStartsTheCycleThatTheNightMissed(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	s.with("HONE_NOW=2026-03-10T12:00:00Z").hone("install", "claude-code", "--nightly", "session")
	log := filepath.Join(s.home, ".config", "hone", "cycle.log")
	startSession := func(now string) {
		s.with("HONE_NOW="+now, "HONE_HOOK_BACKGROUND=").claudeSession(now).send("SessionStart", hookFields{"source": "startup"})
	}
	startSession("2026-03-10T15:00:00Z")
	assert.NoFileExists(t, log, "no night has passed")

	startSession("2026-03-11T09:00:00Z")
	require.Eventually(t, func() bool {
		output, _ := os.ReadFile(log)
		return strings.Contains(string(output), "Nothing is waiting for you.")
	}, time.Minute, 100*time.Millisecond)

	require.NoError(t, os.Remove(log))
	startSession("2026-03-11T10:00:00Z")
	assert.NoFileExists(t, log, "it has run today")
}
