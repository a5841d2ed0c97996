package usercmd_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/usercmd"
	"hone/internal/problem"
)

// onlyPrograms leaves on the PATH just git and some scripts, so that no test can find a real agent.
func onlyPrograms(t *testing.T, scripts map[string]string) (restricted string) {
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	restricted = t.TempDir()
	require.NoError(t, os.Symlink(git, filepath.Join(restricted, "git")))
	dir := t.TempDir()
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
	t.Setenv("PATH", dir+":"+restricted)
	return restricted
}

func askModel(env *testworkspace.Env) (answer string, err error) {
	err = usercmd.AskModel(env.W, []byte("the brief\n"), func(text string) error {
		answer = text
		if strings.Contains(text, "nonsense") {
			return errors.New("it holds no JSON")
		}
		return nil
	})
	return answer, err
}

func TestAFailedCallSaysWhyAndIsRemembered(t *testing.T) {
	env := testworkspace.New(t)
	require.NoError(t, usercmd.Set(env.W, "model.timeout", "2s"))
	for command, want := range map[string]string{
		"echo 'Not logged in'; exit 1":                            "Not logged in",
		"cat >&2; echo 'ERROR: 429 Too Many Requests' >&2; false": "429 Too Many Requests",
		"sleep 60":      "no answer within 2s",
		"echo nonsense": `it began "nonsense"`,
	} {
		require.NoError(t, usercmd.Set(env.W, "model.command", command))
		_, err := askModel(env)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "the brief\n")
		assert.Contains(t, problem.HintOf(err), "nothing was marked as read")
		local, err := env.W.Local()
		require.NoError(t, err)
		assert.Contains(t, local.ModelCalls[env.W.Config.Ledger].Failure, want)
	}
}

func TestPresetsRunInAnEmptyFolderWithNoTools(t *testing.T) {
	env := testworkspace.New(t)
	home := testenv.Home(t)
	require.NoError(t, os.Mkdir(filepath.Join(home, ".codex"), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(home, ".codex/config.toml"), []byte("[mcp_servers.db]\n[mcp_servers.db.env]\n"), 0o666))
	const report = `echo "call=$HONE_MODEL_CALL files=$(echo *)"; for word; do printf '[%s]' "$word"; done; read -r line; echo "input=$line"`
	restricted := onlyPrograms(t, map[string]string{"claude": report, "codex": report, "openclaw": report})
	assert.ElementsMatch(t, []string{"claude-code", "codex", "openclaw"}, usercmd.InstalledPresets(env.W))
	for name, want := range map[string][]string{
		"claude-code": {"[--safe-mode][--tools][][--no-session-persistence]", "input=<hone-brief>"},
		"codex":       {"[--ephemeral]", "[--disable][shell_tool]", "[-c][mcp_servers.db.enabled=false][-]", "input=<hone-brief>"},
		"openclaw":    {"[--prompt][<hone-brief>\nthe brief\n"},
	} {
		require.NoError(t, usercmd.Set(env.W, "model.command", name))
		answer, err := askModel(env)
		require.NoError(t, err)
		for _, part := range append(want, "call=1 files=*") {
			assert.Contains(t, answer, part, name)
		}
	}

	t.Setenv("PATH", restricted)
	_, err := askModel(env)
	require.NoError(t, err, "a scheduler's short PATH still finds the program that was there when it was set")
	require.NoError(t, usercmd.Set(env.W, "model.command", "codex"))
	_, err = askModel(env)
	assert.ErrorContains(t, err, "`codex` is not on the PATH")
}

func TestUnattendedCallsAreLimitedByDay(t *testing.T) {
	env := testworkspace.New(t)
	require.NoError(t, usercmd.ReserveModelCall(env.W))
	require.NoError(t, usercmd.ReserveModelCall(env.W))
	assert.Equal(t, problem.Refusal, problem.ClassOf(usercmd.ReserveModelCall(env.W)))
	env.PassDays(1)
	require.NoError(t, usercmd.ReserveModelCall(env.W))
	assert.Equal(t, problem.Misuse, problem.ClassOf(usercmd.Set(env.W, "model.calls_per_day", "many")))
}
