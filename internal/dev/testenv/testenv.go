// Package testenv gives a test a scratch HOME and real git repositories. It imports
// nothing of hone's, so every package's tests can use it; testworkspace adds a workspace.
// It sets environment variables, so a test that uses it cannot call t.Parallel.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Now is the time at which a test starts.
var Now = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

const gitConfig = `[user]
	name = Test User
	email = test@example.com
[init]
	defaultBranch = main
	templateDir =
[gc]
	autoDetach = false
[maintenance]
	auto = false
`

// clearedPrefixes start the names of variables that could lead a test to a user's own files.
var clearedPrefixes = []string{"XDG_", "GIT_", "CLAUDE_", "CODEX_", "OPENCLAW_", "GEMINI_", "OPENCODE_", "PI_", "COPILOT_", "CURSOR_", "HONE_"}

// homeVariable records the scratch HOME, so that a second call of Home keeps it.
const homeVariable = "TESTENV_HOME"

// Data returns a path below HONE_DATA, which holds data from outside the project. It skips the test if that is unset.
func Data(t testing.TB, name string) string {
	t.Helper()
	if os.Getenv("HONE_DATA") == "" {
		t.Skip("HONE_DATA is not set")
	}
	return filepath.Join(os.Getenv("HONE_DATA"), name)
}

// Home points HOME at a scratch folder with a git identity until the test ends, and returns it.
// Later calls in the same test, or in its subtests, return the same folder.
// HONE_DATA, which only tests read, is left as it is.
func Home(t testing.TB) string {
	t.Helper()
	if home := os.Getenv(homeVariable); home != "" && home == os.Getenv("HOME") {
		return home
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range clearedPrefixes {
			if strings.HasPrefix(name, prefix) && name != "HONE_DATA" {
				t.Setenv(name, "") // Restores the value when the test ends.
				require.NoError(t, os.Unsetenv(name))
			}
		}
	}
	home := tempDir(t)
	for _, name := range []string{homeVariable, "HOME", "USERPROFILE", "APPDATA"} {
		t.Setenv(name, home)
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_EDITOR", "true")
	t.Setenv("LC_ALL", "C")
	require.NoError(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o666))
	return home
}

// tempDir returns an empty folder whose path has no links in it.
func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return dir
}

// Folder is a scratch folder in which a test reads and writes files and runs git.
// Its methods fail the test on any error.
type Folder struct {
	Dir string
	t   testing.TB
}

// NewFolder returns an empty folder that is not a repository. It calls Home.
func NewFolder(t testing.TB) *Folder {
	t.Helper()
	Home(t)
	return &Folder{Dir: tempDir(t), t: t}
}

// NewRepo returns a git repository on the branch main, with no commits. It calls Home.
func NewRepo(t testing.TB) *Folder {
	t.Helper()
	f := NewFolder(t)
	f.Git("init", "--quiet")
	return f
}

// Path returns the absolute path of a name in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Write writes a file, and makes its parent folders.
func (f *Folder) Write(name, content string) {
	f.t.Helper()
	require.NoError(f.t, os.MkdirAll(filepath.Dir(f.Path(name)), 0o777))
	require.NoError(f.t, os.WriteFile(f.Path(name), []byte(content), 0o666))
}

// Read returns a file's content.
func (f *Folder) Read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.Path(name))
	require.NoError(f.t, err)
	return string(content)
}

// Remove deletes a file or a folder.
func (f *Folder) Remove(name string) {
	f.t.Helper()
	require.NoError(f.t, os.RemoveAll(f.Path(name)))
}

// TryGit runs git and returns its standard output and standard error, without the last newline.
// It does not fail the test. Commits are dated Now.
func (f *Folder) TryGit(args ...string) (stdout, stderr string, err error) {
	var out, complaints strings.Builder
	date := Now.Format(time.RFC3339)
	cmd := exec.Command("git", args...)
	cmd.Dir = f.Dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	cmd.Stdout = &out
	cmd.Stderr = &complaints
	err = cmd.Run()
	return strings.TrimSuffix(out.String(), "\n"), strings.TrimSuffix(complaints.String(), "\n"), err
}

// Git runs git and returns its standard output without the last newline.
func (f *Folder) Git(args ...string) string {
	f.t.Helper()
	stdout, stderr, err := f.TryGit(args...)
	require.NoError(f.t, err, "git %q: %s%s", args, stdout, stderr)
	return stdout
}

// Commit writes a file, commits it alone with plain git, and returns the commit's hash.
func (f *Folder) Commit(name, content string) string {
	f.t.Helper()
	f.Write(name, content)
	f.Git("add", "--", name)
	f.Git("commit", "--quiet", "-m", "Edit "+name, "--", name)
	return f.Git("rev-parse", "HEAD")
}
