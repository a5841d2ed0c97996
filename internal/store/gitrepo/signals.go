package gitrepo

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// signalHold delays SIGINT, SIGHUP and SIGTERM while hone
// has any of git's lock files, so that only kill -9 can leave one behind.
type signalHold struct {
	depth  int
	caught chan os.Signal
}

func (h *signalHold) begin() {
	h.depth++
	if h.depth > 1 {
		return
	}
	h.caught = make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(h.caught, stop)
		}
	}
}

func (h *signalHold) pending() bool { return len(h.caught) > 0 }

// end lets a signal that came meanwhile take effect.
func (h *signalHold) end() {
	h.depth--
	if h.depth > 0 {
		return
	}
	signal.Stop(h.caught)
	if !h.pending() {
		return
	}
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return
	}
	if self.Signal(<-h.caught) != nil {
		_ = self.Kill() // Windows cannot send the others.
	}
	time.Sleep(time.Second) // Another thread may be the one to take it.
}
