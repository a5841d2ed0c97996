package instructions_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/store/instructions"
)

func names(files []instructions.File) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}

func TestEachHostLoadsItsOwnFilesInAProject(t *testing.T) {
	for _, c := range []struct {
		name, host string
		files      map[string]string
		want       []string
	}{
		{"CLAUDE.md hides AGENTS.md", "claude-code", map[string]string{"CLAUDE.md": "a", "AGENTS.md": "b"}, []string{"CLAUDE.md"}},
		{"AGENTS.md alone", "claude-code", map[string]string{"AGENTS.md": "b"}, []string{"AGENTS.md"}},
		{"rules and imports, each once", "claude-code",
			map[string]string{"CLAUDE.md": "See @docs/a.md.", "docs/a.md": "@b.md @../CLAUDE.md", "docs/b.md": "b", ".claude/rules/go.md": "c"},
			[]string{"CLAUDE.md", "docs/a.md", "docs/b.md", ".claude/rules/go.md"}},
		{"no import from code, from outside, or of other files", "claude-code",
			map[string]string{"CLAUDE.md": "`@a.md`\n```\n@a.md\n```\n@../outside.md @.env", "a.md": "a", "../outside.md": "x", ".env": "x"},
			[]string{"CLAUDE.md"}},
		{"the override hides AGENTS.md", "codex", map[string]string{"AGENTS.override.md": "a", "AGENTS.md": "b", "CLAUDE.md": "c"},
			[]string{"AGENTS.override.md"}},
		{"an unknown host may load either", "generic", map[string]string{"CLAUDE.md": "a", "AGENTS.md": "b"}, []string{"CLAUDE.md", "AGENTS.md"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			env := testworkspace.New(t)
			env.Set("host", c.host)
			folder := testenv.NewFolder(t)
			for name, content := range c.files {
				folder.Write("project/"+name, content)
			}
			assert.Equal(t, c.want, names(instructions.NewFinder(env.W).InProject(folder.Path("project"))))
		})
	}
}

func TestALinkIsFollowedOnlyToMarkdown(t *testing.T) {
	env := testworkspace.New(t)
	folder := testenv.NewFolder(t)
	folder.Write("key", "private")
	require.NoError(t, os.Symlink("key", folder.Path("CLAUDE.md")))
	assert.Empty(t, instructions.NewFinder(env.W).InProject(folder.Dir))
}

func TestUserLevelFilesApplyEverywhere(t *testing.T) {
	env := testworkspace.New(t)
	path := filepath.Join(testenv.Home(t), ".claude", "CLAUDE.md")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte("\xef\xbb\xbfBe brief.\r\n"), 0o666))
	files := instructions.NewFinder(env.W).Everywhere()
	require.Contains(t, names(files), "AGENTS.md")
	assert.Equal(t, "~/.claude/CLAUDE.md", files[len(files)-1].Name)
	assert.Equal(t, "Be brief.\n", files[len(files)-1].Text)
}

func TestOnlyTheUsersOwnFileImportsFromAnywhere(t *testing.T) {
	env := testworkspace.New(t)
	home := testenv.Home(t)
	for name, content := range map[string]string{
		".claude/CLAUDE.md": "@~/clone/AGENTS.md @../up.md @~/.netrc @" + filepath.ToSlash(home) + `/my\ notes/a.md`,
		"clone/AGENTS.md":   "@docs/b.md @~/private.md @../private.md @" + filepath.ToSlash(home) + "/private.md",
		"clone/docs/b.md":   "b",
		"my notes/a.md":     "a",
		"up.md":             "up",
		"private.md":        "private",
		".netrc":            "private",
	} {
		path := filepath.Join(home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
	}
	env.Write("CLAUDE.md", "@~/private.md")
	assert.ElementsMatch(t,
		[]string{"AGENTS.md", "CLAUDE.md", "~/.claude/CLAUDE.md", "~/clone/AGENTS.md", "~/clone/docs/b.md", "~/up.md", "~/my notes/a.md"},
		names(instructions.NewFinder(env.W).Everywhere()))
}
