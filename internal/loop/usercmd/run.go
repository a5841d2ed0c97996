package usercmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// insideVariable is set for a user's command, so that a hone call in it cannot start the command again.
const insideVariable = "HONE_USER_COMMAND"

const maxOutputBytes = 4 << 20

// notice is what a hook reads on its standard input.
type notice struct {
	Event     string    `json:"event"`
	Workspace string    `json:"workspace"`
	At        time.Time `json:"at"`
	Data      any       `json:"data"`
}

// Notify runs the user's hook, if there is one, as the workspace closes: by then no lock is held,
// so the hook may call hone. A hook that fails is reported and changes nothing.
func Notify(w *workspace.Workspace, name Name, payload any) {
	if w.IsDryRun() || os.Getenv(insideVariable) != "" {
		return
	}
	all, err := values(w)
	if err != nil || all[name] == "" {
		return
	}
	input := notice{strings.TrimPrefix(string(name), "hooks."), w.Dir, w.Now, payload}
	w.OnClose(func() {
		if _, err := run(w, name, all[name], all[hookTimeout], input); err != nil {
			w.Warn(problem.Explain(err))
		}
	})
}

// Ask gives the user's command a payload as JSON and returns what it printed.
func Ask(w *workspace.Workspace, name Name, payload any) (stdout []byte, configured bool, err error) {
	all, err := values(w)
	if err != nil || all[name] == "" || os.Getenv(insideVariable) != "" {
		return nil, false, err
	}
	stdout, err = run(w, name, all[name], all[dreamTimeout], payload)
	return stdout, true, err
}

func run(w *workspace.Workspace, name Name, line, timeout string, payload any) ([]byte, error) {
	input, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	limit, err := parseTimeout(name, timeout)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	command := Shell(ctx, line)
	command.Dir = w.Dir
	stdout, stderr, err := execute(w, name, command, append(input, '\n'))
	switch {
	case err == nil:
		return stdout, nil
	case ctx.Err() != nil:
		err = fmt.Errorf("it was stopped after %s", limit)
	case len(bytes.TrimSpace(stderr)) > 0:
		err = fmt.Errorf("%w: %.200s", err, w.Secrets.Redact(sanitize.Line(string(stderr))))
	}
	return nil, problem.Failed("the command in %s failed: %w", name, err).Next("mend it, or remove it: hone config set %s ''", name)
}

func parseTimeout(name Name, timeout string) (time.Duration, error) {
	limit, err := time.ParseDuration(timeout)
	if err != nil {
		return 0, problem.Failed("the timeout for %s: %w", name, err).Next("set it again with `hone config set`")
	}
	return limit, nil
}

// execute runs a command to its end, with command.Env added to hone's own environment.
func execute(w *workspace.Workspace, name Name, command *exec.Cmd, input []byte) (stdout, stderr []byte, err error) {
	var output, errorOutput cappedBuffer
	killTogether(command)
	command.Env = slices.Concat(os.Environ(), command.Env, []string{insideVariable + "=" + string(name), "HONE_WORKSPACE=" + w.Dir})
	command.Stdin = bytes.NewReader(input)
	command.Stdout = &output
	command.Stderr = &errorOutput
	// Something that the command left running may hold its output open.
	command.WaitDelay = time.Second
	err = command.Run()
	if command.ProcessState != nil && command.ProcessState.Success() {
		err = nil
	}
	return output.kept, errorOutput.kept, err
}

// cappedBuffer drops what it has no room for, so that a chatty command neither blocks nor fills memory.
type cappedBuffer struct{ kept []byte }

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.kept = append(b.kept, p[:min(len(p), maxOutputBytes-len(b.kept))]...)
	return len(p), nil
}
