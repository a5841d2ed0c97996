package gitrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
)

// ErrNotLocked is the error of every write to objects, refs, the index or hone's private files outside Lock.
var ErrNotLocked = errors.New("a bug in hone: it tried to write to the repository without holding its lock")

// scratchDir holds what the hone process with the write lock is working on.
// Whatever is there when the lock is taken belongs to a process that died.
func (r *Repo) scratchDir() string { return filepath.Join(r.PrivateDir(), "scratch") }

// Lock makes this process the repository's only hone writer, and clears what a
// dead one left. The system releases it if the process dies.
func (r *Repo) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(r.scratchDir(), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(r.PrivateDir(), "writer"))
	if err := acquire(lock, r.Wait); err != nil {
		return nil, err
	}
	r.locked = true
	unlock = func() {
		r.locked = false
		_ = lock.Unlock()
	}
	if err := r.clearScratch(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// acquire blocks on the lock rather than poll it: dozens of polling waiters would take the processor from the holder.
func acquire(lock *flock.Flock, wait time.Duration) error {
	if held, err := lock.TryLock(); held || err != nil {
		return err
	}
	acquired := make(chan error, 1)
	go func() { acquired <- lock.Lock() }()
	select {
	case err := <-acquired:
		return err
	case <-time.After(wait):
		go func() {
			if err := <-acquired; err == nil {
				_ = lock.Unlock()
			}
		}()
		return problem.Failed("another hone process has held the lock %s for over %s", lock.Path(), wait).
			Next("try again when it has finished, or set HONE_LOCK_TIMEOUT to wait longer")
	}
}

// HasScratch reports whether a hone writer is at work, or died at it.
func (r *Repo) HasScratch() bool {
	left, _ := os.ReadDir(r.scratchDir())
	return len(left) > 0
}

func (r *Repo) clearScratch() error {
	left, err := os.ReadDir(r.scratchDir())
	if len(left) == 0 {
		return err
	}
	for _, lock := range r.lockFiles() {
		if err := r.removeIfOwn(lock); err != nil {
			return err
		}
	}
	for _, item := range left {
		err = errors.Join(err, fsutil.Remove(filepath.Join(r.scratchDir(), item.Name())))
	}
	return err
}

// Replace swaps in new content for a file in the git directory. Its draft does
// not outlive a crash.
func (r *Repo) Replace(path string, content []byte, mode fs.FileMode) error {
	if !r.locked {
		return ErrNotLocked
	}
	return fsutil.ReplaceVia(filepath.Join(r.scratchDir(), filepath.Base(path)), path, content, mode)
}
