//go:build !windows

package runner

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// forwardedSignals includes SIGPIPE, which would otherwise end hone before its command.
func forwardedSignals() []os.Signal {
	return []os.Signal{
		syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGPIPE,
	}
}

// forwardSignal sends a signal on, and reports whether it is one that asks to stop.
func forwardSignal(caught os.Signal, process *os.Process) (stops bool) {
	// The terminal sends Ctrl-C to the command itself. Do not send it again: many programs skip their clean-up at a second
	// one.
	typed := (caught == syscall.SIGINT || caught == syscall.SIGQUIT) && inForeground()
	if !typed && caught != syscall.SIGPIPE {
		_ = process.Signal(caught) // It may have ended.
	}
	return caught != syscall.SIGUSR1 && caught != syscall.SIGUSR2
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
