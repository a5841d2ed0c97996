//go:build faults

package fsutil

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
// "term:N" sends it SIGTERM there, "full:N" fills the disk from then on, and
// "deny:N" denies that one write. "panic:N" panics there. "list:1" only names each write.
func Step(op, path string) error {
	mode, number, _ := strings.Cut(os.Getenv("HONE_FAULT"), ":")
	at, _ := strconv.ParseInt(number, 10, 64) // With no number it is 0, and there is no fault.
	step := steps.Add(1)
	if at < 1 || step < at || (step > at && (mode == "deny" || mode == "term")) {
		return nil
	}
	fmt.Fprintf(os.Stderr, "fault injected at %s %s\n", op, path)
	self, _ := os.FindProcess(os.Getpid())
	switch {
	case mode == "list":
		return nil
	case mode == "kill":
		_ = self.Kill()
		select {}
	case mode == "panic":
		panic("fault injected")
	case mode == "term":
		return self.Signal(syscall.SIGTERM)
	case mode == "full" && op == "remove":
		return nil // Deleting needs no space.
	case mode == "full":
		return &fs.PathError{Op: op, Path: path, Err: syscall.ENOSPC}
	default:
		return &fs.PathError{Op: op, Path: path, Err: syscall.EACCES}
	}
}
