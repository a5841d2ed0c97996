//go:build unix

package cli

import (
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// discardTypedAhead throws away what has been typed at a terminal and not yet read.
func discardTypedAhead(input *os.File) {
	cooked, err := term.MakeRaw(int(input.Fd())) // Otherwise an unfinished line cannot be read.
	if err != nil {
		return
	}
	defer func() { _ = term.Restore(int(input.Fd()), cooked) }()
	waiting := []unix.PollFd{{Fd: int32(input.Fd()), Events: unix.POLLIN}}
	for {
		if ready, _ := unix.Poll(waiting, 0); ready <= 0 || waiting[0].Revents != unix.POLLIN {
			return
		}
		if _, err := readByte(input); err != nil {
			return
		}
	}
}
