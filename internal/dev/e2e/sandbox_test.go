package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	// A change to the product must invalidate cached results of these tests.
	_ "hone/internal/front/cli"
)

// sandbox is a folder with a HOME, a git identity and a clock of its own.
type sandbox struct {
	t         *testing.T
	home, dir string
	now       time.Time
	env       []string
	// damaged skips the closing fsck, for a test that breaks the repository on purpose.
	damaged bool
}

// newFolder returns an empty folder that is neither a repository nor a workspace.
func newFolder(t *testing.T) *sandbox {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	s := &sandbox{t: t, home: home, dir: filepath.Join(home, "work"), now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	s.write("../.gitconfig", "[user]\n\tname = Test User\n\temail = test@example.com\n[init]\n\tdefaultBranch = main\n[gc]\n\tautoDetach = false\n")
	require.NoError(t, os.Mkdir(s.dir, 0o777))
	t.Cleanup(func() {
		if _, err := os.Stat(s.path(".git")); err == nil && !s.damaged && !t.Failed() {
			fsck := s.exec("", "git", "fsck", "--strict", "--no-dangling")
			assert.Zero(t, fsck.code, "git fsck --strict: %s", fsck)
		}
	})
	return s
}

// newWorkspace returns a workspace with a committed AGENTS.md.
func newWorkspace(t *testing.T) *sandbox {
	t.Helper()
	s := newFolder(t)
	s.hone("init")
	s.commit("AGENTS.md", "# Agents\n\nBe careful.\n")
	return s
}

// in returns the same sandbox with another current folder.
func (s *sandbox) in(dir string) *sandbox {
	other := *s
	other.dir = s.path(dir)
	return &other
}

// with returns the same sandbox with more environment variables.
func (s *sandbox) with(env ...string) *sandbox {
	other := *s
	other.env = slices.Concat(s.env, env)
	return &other
}

func (s *sandbox) passDays(days int) { s.now = s.now.AddDate(0, 0, days) }

func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	watchSources()
	now := s.now.Format(time.RFC3339)
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "TMPDIR=" + s.home, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "LC_ALL=C",
		"HONE_NOW=" + now, "GIT_AUTHOR_DATE=" + now, "GIT_COMMITTER_DATE=" + now,
	}, s.env...)
	return cmd
}

type result struct {
	stdout, stderr string
	code           int
}

func (r result) String() string { return r.stdout + r.stderr }

// exec never stops the test, so goroutines may call it. A process that could not start has code -2.
func (s *sandbox) exec(stdin, program string, args ...string) result {
	var stdout, stderr bytes.Buffer
	cmd := s.command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			return result{stderr: err.Error(), code: -2}
		}
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// try runs hone, whatever comes of it.
func (s *sandbox) try(args ...string) result { return s.exec("", binary, args...) }

// hone runs hone, which must succeed, and returns its standard output.
func (s *sandbox) hone(args ...string) string {
	s.t.Helper()
	r := s.try(args...)
	require.Zero(s.t, r.code, "hone %q: %s", args, r)
	return r.stdout
}

// fails runs hone, which must exit with code and name a next step, and returns its standard error.
func (s *sandbox) fails(code int, args ...string) string {
	s.t.Helper()
	r := s.try(args...)
	require.Equal(s.t, code, r.code, "hone %q: %s", args, r)
	require.Contains(s.t, r.stderr, "\nnext: ")
	return r.stderr
}

// ask runs hone with --json, which must succeed, and decodes the answer.
func ask[T any](s *sandbox, args ...string) (answer T) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(s.hone(append([]string{"--json"}, args...)...)), &answer))
	return answer
}

// git runs git, which must succeed, and returns its output without the last newline.
func (s *sandbox) git(args ...string) string {
	s.t.Helper()
	r := s.exec("", "git", args...)
	require.Zero(s.t, r.code, "git %q: %s", args, r)
	return strings.TrimSuffix(r.stdout, "\n")
}

func (s *sandbox) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

func (s *sandbox) write(name, content string) {
	s.t.Helper()
	require.NoError(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	require.NoError(s.t, os.WriteFile(s.path(name), []byte(content), 0o666))
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	require.NoError(s.t, err)
	return string(content)
}

// commit writes a file and commits it with plain git, and returns the commit.
func (s *sandbox) commit(name, content string) string {
	s.t.Helper()
	s.write(name, content)
	s.git("add", "--", name)
	s.git("commit", "-q", "-m", "Edit "+name, "--", name)
	return s.git("rev-parse", "HEAD")
}
