//go:build faults

package durable

import (
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

var steps atomic.Int64

// Step fails as HONE_FAULT says: "kill:N" kills the process at its Nth write,
// "full:N" fills the disk from then on, and "deny:N" denies that one write.
func Step(op, path string) error {
	mode, number, _ := strings.Cut(os.Getenv("HONE_FAULT"), ":")
	at, err := strconv.ParseInt(number, 10, 64)
	step := steps.Add(1)
	if err != nil || step < at || (step > at && mode == "deny") {
		return nil
	}
	fmt.Fprintf(os.Stderr, "fault injected at %s %s\n", op, path)
	switch mode {
	case "kill":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	case "full":
		return &fs.PathError{Op: op, Path: path, Err: syscall.ENOSPC}
	default:
		return &fs.PathError{Op: op, Path: path, Err: syscall.EACCES}
	}
}
