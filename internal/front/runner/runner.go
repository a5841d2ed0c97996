// Package runner runs a command as if hone were not there, and keeps the ends of what it printed.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"hone/internal/loop/usercmd"
)

// The statuses that shells give.
const (
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignalled = 128
)

// Streams are what the command reads and writes.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Result is how a command ended.
type Result struct {
	Exit   int
	Output string
	// Stopped means that it failed after hone was told to stop, which is not the command's fault.
	Stopped bool
}

// Run runs a program with its arguments. A single word that names no program may be a whole shell line.
func Run(words []string, streams Streams) Result {
	signals := make(chan os.Signal, 8)
	for _, passed := range forwardedSignals() {
		if !signal.Ignored(passed) { // Under nohup, the command must ignore it too.
			signal.Notify(signals, passed)
		}
	}
	defer signal.Stop(signals)

	var printed outputEnds
	command := prepare(words)
	copiers, err := start(command, streams, &printed)
	if errors.Is(err, syscall.ENOEXEC) { // A script with no #! line, which a shell would run itself.
		command = exec.Command("/bin/sh", append([]string{command.Path}, words[1:]...)...)
		copiers, err = start(command, streams, &printed)
	}
	if err != nil {
		return startFailure(words[0], err, streams.Err)
	}
	ended := make(chan struct{})
	go func() {
		_ = command.Wait() // The state has the outcome.
		close(ended)
	}()
	for stopped := false; ; {
		select {
		case caught := <-signals:
			stopped = forwardSignal(caught, command.Process) || stopped
		case <-ended:
			for _, p := range copiers {
				p.finish()
			}
			exit := exitOf(command.ProcessState)
			return Result{Exit: exit, Output: printed.String(), Stopped: stopped && exit != 0}
		}
	}
}

func exitOf(state *os.ProcessState) int {
	if status, known := state.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return exitSignalled + int(status.Signal())
	}
	return state.ExitCode()
}

func prepare(words []string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	if errors.Is(command.Err, exec.ErrDot) { // The user's PATH asks for it.
		command.Err = nil
	}
	if _, err := exec.LookPath(words[0]); err != nil && len(words) == 1 && strings.ContainsAny(words[0], " \t\n|&;<>()$*") {
		return usercmd.Shell(context.Background(), words[0])
	}
	return command
}

func startFailure(program string, err error, stderr io.Writer) Result {
	result := Result{Exit: exitCannotRun, Output: fmt.Sprintf("%s: %v", program, err)}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		result = Result{Exit: exitNotFound, Output: program + ": command not found"}
	case errors.Is(err, fs.ErrNotExist):
		result = Result{Exit: exitNotFound, Output: program + ": No such file or directory"}
	case errors.Is(err, fs.ErrPermission):
		result.Output = program + ": Permission denied"
	}
	fmt.Fprintln(stderr, "hone: "+result.Output)
	result.Output = "sh: " + result.Output // It is the same failure as when a shell meets it.
	return result
}
