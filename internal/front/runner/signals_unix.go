//go:build !windows

package runner

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// passedSignals includes SIGPIPE, which would otherwise end hone before its command.
func passedSignals() []os.Signal {
	return []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGPIPE}
}

// pass sends a signal on, and reports whether it is one that asks to stop.
func pass(caught os.Signal, process *os.Process) (stops bool) {
	// The terminal sends its keys to the command as well, and many programs give up their clean-up at a second one.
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
