package usercmd

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell prepares a command line that the user wrote, with any arguments after it.
func Shell(ctx context.Context, line string, args ...string) *exec.Cmd {
	for _, arg := range args {
		line += " " + syscall.EscapeArg(arg)
	}
	command := exec.CommandContext(ctx, "cmd")
	// cmd does not undo the quoting that Go would give the line as an argument.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`}
	return command
}

func killTogether(*exec.Cmd) {}
