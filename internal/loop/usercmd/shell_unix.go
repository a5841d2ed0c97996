//go:build !windows

package usercmd

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell prepares a command line that the user wrote, with any arguments after it.
func Shell(ctx context.Context, line string, args ...string) *exec.Cmd {
	if len(args) > 0 {
		line += ` "$@"`
	}
	return exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", line, "sh"}, args...)...)
}

// killTogether makes a timeout end the command's children too.
func killTogether(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
