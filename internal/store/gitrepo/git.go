package gitrepo

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"hone/internal/problem"
)

// call is one run of the git binary.
type call struct {
	args  []string
	env   []string
	stdin []byte
	// hooks lets the user's git hooks run.
	hooks bool
	// settings override git's configuration, each as KEY=VALUE.
	settings []string
	// outlivesHone lets the command finish even if hone's process group is killed.
	outlivesHone bool
}

// Set when hone runs inside a git hook, these would aim git at another repository.
var redirectingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func (r *Repo) command(c call) *exec.Cmd {
	var args []string
	if !c.hooks {
		args = append(args, "-c", "core.hooksPath="+os.DevNull)
	}
	for _, setting := range c.settings {
		args = append(args, "-c", setting)
	}
	cmd := exec.Command("git", append(args, c.args...)...)
	if c.outlivesHone {
		cmd.SysProcAttr = ownProcessGroup()
	}
	cmd.Dir = r.Root
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirectingVariables, name)
	})
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1")
	cmd.Env = append(cmd.Env, c.env...)
	// Under safe.bareRepository=explicit, git does not find a bare repository by itself.
	if r.GitDir != "" && r.GitDir == r.Root {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.GitDir)
	}
	return cmd
}

func (r *Repo) run(c call) (string, error) {
	cmd := r.command(c)
	if c.stdin != nil {
		cmd.Stdin = bytes.NewReader(c.stdin)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return string(out), gitFailure(c.args[0], err, stderr.String())
	}
	return string(out), nil
}

func gitFailure(verb string, err error, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return problem.Failed("git is not on the PATH").Next("install git 2.31 or later")
	}
	return problem.Failed("git %s: %s (%w)", verb, strings.TrimSpace(stderr), err).
		Next("mend what git reports; `hone doctor` checks the repository")
}

func (r *Repo) git(args ...string) (string, error) {
	out, err := r.run(call{args: args})
	return strings.TrimRight(out, "\n"), err
}

// check runs a git command that answers yes with 0 and no with 1.
func (r *Repo) check(args ...string) (bool, error) {
	_, err := r.git(args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return false, nil
	}
	return err == nil, err
}

// literal keeps git from reading a path as a glob.
func literal(path string) string { return ":(literal)" + path }

// Setting returns a value of the user's git configuration, or "".
func (r *Repo) Setting(key string) string {
	value, _ := r.git("config", "--get", key)
	return value
}

// settingsLike returns the last value of each key that matches an expression.
func (r *Repo) settingsLike(keys string) map[string]string {
	out, _ := r.git("config", "-z", "--get-regexp", keys) // git fails if there is none.
	settings := map[string]string{}
	for setting := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		settings[key] = value
	}
	return settings
}

// Version returns the git binary's own description of its version.
func (r *Repo) Version() (string, error) { return r.git("version") }

// Verify has git check that every object that a ref needs is there.
func (r *Repo) Verify() error {
	_, err := r.git("fsck", "--connectivity-only", "--no-dangling", "--no-progress")
	return err
}

// StartAutoGC lets git pack loose objects in the background if it thinks it is time.
func (r *Repo) StartAutoGC() {
	cmd := r.command(call{args: []string{"gc", "--auto", "--quiet"}})
	if cmd.Start() == nil {
		_ = cmd.Process.Release()
	}
}

// DropUnreachable deletes the objects that no ref or reflog needs.
func (r *Repo) DropUnreachable() error {
	r.Close()
	for deadline := time.Now().Add(r.Wait); ; time.Sleep(200 * time.Millisecond) {
		_, err := r.git("gc", "--quiet", "--prune=now")
		if err == nil {
			return nil
		}
		if !strings.Contains(err.Error(), "already running") || time.Now().After(deadline) {
			return problem.Failed("the old objects are still there: %w", err).Next("run `git gc --prune=now`")
		}
	}
}
