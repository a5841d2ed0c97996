package hook

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/problem"
	"hone/internal/store/workspace"
)

const (
	// A background flush holds waitingLock until it is about to read the spool, and runningLock until it ends.
	waitingLock = "flush.waiting"
	runningLock = "flush.running"
	// FlushWait is how long a background flush waits for its turn. It is the only one, so it outlasts a long cycle.
	FlushWait = 10 * time.Minute
)

// flushIsWaiting reports whether a flush has yet to read the spool, and so will find what was just queued.
func flushIsWaiting(w *workspace.Workspace) bool {
	lock := flock.New(privatePath(w, waitingLock))
	defer lock.Close()
	free, err := lock.TryLock()
	return !free && err == nil
}

// UnlessWaiting runs a flush once the workspace is free. It does nothing if another flush waits for that already.
func UnlessWaiting(w *workspace.Workspace, flush func() error) error {
	if err := os.MkdirAll(privatePath(w), 0o777); err != nil {
		return err
	}
	waiting := flock.New(privatePath(w, waitingLock))
	if first, err := waiting.TryLock(); !first {
		return err
	}
	defer waiting.Close()
	running := flock.New(privatePath(w, runningLock))
	patience, cancel := context.WithTimeout(context.Background(), FlushWait)
	defer cancel()
	if _, err := running.TryLockContext(patience, 50*time.Millisecond); err != nil {
		return problem.Failed("an earlier flush still holds %s: %w", running.Path(), err).Next("end the `hone hook --flush` process that is stuck")
	}
	defer running.Close()
	if err := w.Lock(waiting.Unlock); err != nil {
		return err
	}
	return flush()
}
