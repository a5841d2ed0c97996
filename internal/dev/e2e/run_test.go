//go:build !windows

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunPassesStreamsAndStatusThrough(t *testing.T) {
	t.Parallel()
	for _, s := range []*sandbox{newWorkspace(t), newFolder(t)} {
		got := s.exec("in\x00\x1b[1m", binary, "run", "sh", "-c", `cat; echo "$0" >&2; exit 7`, "--json")
		assert.Equal(t, []any{"in\x00\x1b[1m", 7}, []any{got.stdout, got.code})
		assert.True(t, strings.HasPrefix(got.stderr, "--json\n"), got.stderr)
	}
	s := newWorkspace(t)
	s.write("plain.sh", "echo hi\n")
	assert.Equal(t, 126, s.try("run", "--", "./plain.sh").code)
	assert.Equal(t, 127, s.try("run", "--", "no-such-program").code)
	assert.Equal(t, 128+9, s.try("run", "--", "kill -9 $$").code)
	assert.Equal(t, "y\n", s.exec("", "sh", "-c", binary+" run -- yes | head -1").String())
	assert.Equal(t, "1\n2\n3\n", s.exec("", "sh", "-c", binary+" run -- 'echo 1; echo 2 >&2; echo 3' 2>&1").stdout)
	assert.Equal(t, "30000", strings.TrimSpace(s.exec("", "sh", "-c", binary+" run -- seq 30000 | (sleep 0.3; wc -l)").stdout), "a slow reader loses nothing")
	assert.Equal(t, "back\nlate\n", s.exec("", "sh", "-c", binary+" run -- '(until test -e go; do sleep 0.05; done; echo late) &'; echo back; touch go").stdout,
		"what it leaves running neither holds hone up nor loses its output")
	assert.Equal(t, "hi\n", s.try("run", "--json", "echo", "hi").stderr)
}

func TestRunPassesSignalsOn(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		cmd := s.command(binary, "run", "--", "trap 'exit 9' TERM INT; echo ready; while :; do sleep 0.05; done")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		require.NoError(t, err)
		require.NoError(t, cmd.Process.Signal(signal))
		assert.EqualError(t, cmd.Wait(), "exit status 9")
	}
	assert.Empty(t, s.entries(), "being stopped is no error")
}

func TestRunLeavesTheTerminalToTheCommand(t *testing.T) {
	t.Parallel()
	terminal, err := pty.Start(newWorkspace(t).command(binary, "run", "--", "test -t 0 && test -t 1 && echo terminal"))
	require.NoError(t, err)
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // It ends in an error on Linux.
	assert.Equal(t, "terminal\r\n", string(shown))
}

func TestRunLearnsAdvisesAndTellsTheUsersHooks(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "hooks.on_error", "cat >> ../told")
	s.hone("config", "set", "hooks.on_recovery", "cat >> ../told; exit 1")
	s.write("deploy.sh", `test "$1" = --region || { echo "error: missing required option --region" >&2; exit 2; }`)
	assert.Equal(t, 2, s.try("run", "--", "sh", "deploy.sh").code)
	mended := s.try("run", "--", "sh", "deploy.sh", "--region", "eu")
	assert.Zero(t, mended.code, "a hook that fails changes nothing")
	assert.Contains(t, mended.stderr, "hooks.on_recovery failed")
	s.hone("log", "error", "by hand")
	s.hone("log", "error", "last week", "--at", s.now.Add(-7*24*time.Hour).Format(time.RFC3339))

	var told []string
	for line := range strings.Lines(s.read("../told")) {
		var notice struct {
			Event string
			Data  capturedEntry
		}
		require.NoError(t, json.Unmarshal([]byte(line), &notice))
		told = append(told, notice.Event+"|"+notice.Data.Text+"|"+notice.Data.Fix)
	}
	assert.Equal(t, []string{
		"on_error|error: missing required option --region|",
		"on_recovery|error: missing required option --region|sh deploy.sh --region eu",
		"on_error|by hand|",
	}, told)

	s.passDays(1)
	again := s.try("run", "--", "sh", "deploy.sh")
	assert.Empty(t, again.stdout)
	assert.Regexp(t, "^hone: advice: .*sh deploy.sh --region eu", again.stderr)
}
