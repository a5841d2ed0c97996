package gitrepo

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/durable"
	"hone/internal/problem"
)

const (
	lockPoll    = 4 * time.Millisecond
	claimPrefix = "claim-"
)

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
	ctx, cancel := context.WithTimeout(context.Background(), r.Wait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockPoll); errors.Is(err, context.DeadlineExceeded) {
		return nil, problem.Failed("another hone process has held the lock %s for over %s", lock.Path(), r.Wait).
			Next("try again when it has finished, or set HONE_LOCK_TIMEOUT to wait longer")
	} else if err != nil {
		return nil, err
	}
	unlock = func() { _ = lock.Unlock() }
	if err := r.clearScratch(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// HasScratch reports whether a hone writer is at work, or died at it.
func (r *Repo) HasScratch() bool {
	left, _ := os.ReadDir(r.scratchDir())
	return len(left) > 0
}

func (r *Repo) clearScratch() error {
	left, err := os.ReadDir(r.scratchDir())
	for _, item := range left {
		path := filepath.Join(r.scratchDir(), item.Name())
		if escaped, isClaim := strings.CutPrefix(item.Name(), claimPrefix); isClaim {
			target, _ := url.QueryUnescape(escaped)
			if lock := filepath.Join(r.CommonDir, target) + ".lock"; sameFile(path, lock) {
				if err := durable.Remove(lock); err != nil {
					return err
				}
			}
		}
		err = errors.Join(err, durable.Remove(path))
	}
	return err
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// fileLock is git's own lock on one of its files, PATH.lock. It is made as a
// hard link to a claim in the scratch folder, which proves after a crash that
// the lock was hone's and not another program's.
type fileLock struct {
	target, claim string
	held          bool
}

func (r *Repo) lockFile(target string, content []byte) (*fileLock, error) {
	relative, err := filepath.Rel(r.CommonDir, target)
	if err != nil {
		return nil, err
	}
	lock := &fileLock{target: target, claim: filepath.Join(r.scratchDir(), claimPrefix+url.QueryEscape(relative))}
	if err := durable.Create(lock.claim, content, 0o666); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(r.Wait); ; time.Sleep(lockPoll) {
		err := inFolder(filepath.Dir(target), func() error { return lock.take(content) })
		if lock.held = err == nil; lock.held {
			return lock, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			lock.release()
			return nil, err
		}
		if time.Now().After(deadline) {
			lock.release()
			return nil, problem.Failed("%s.lock has been held by another program for over %s", target, r.Wait).
				Next("wait for that git command; if none is running, delete the lock file")
		}
	}
}

func (l *fileLock) take(content []byte) error {
	if err := durable.Step("lock", l.target); err != nil {
		return err
	}
	err := os.Link(l.claim, l.target+".lock")
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Without hard links the lock still excludes, but cannot be proved ours later.
	file, err := os.OpenFile(l.target+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(l.target + ".lock")
	}
	return err
}

// commit makes the lock's content the file's.
func (l *fileLock) commit() error {
	err := durable.Rename(l.target+".lock", l.target)
	l.held = err != nil
	return err
}

func (l *fileLock) release() {
	if l.held && durable.Remove(l.target+".lock") != nil {
		return // The claim stays, so that the next writer can remove the lock.
	}
	l.held = false
	_ = durable.Remove(l.claim)
}

// ForeignLocks lists git's lock files with their ages. Call it under Lock, when none is hone's.
func (r *Repo) ForeignLocks() map[string]time.Duration {
	locks := map[string]time.Duration{}
	note := func(path string) {
		if info, err := os.Stat(path); err == nil && strings.HasSuffix(path, ".lock") {
			locks[path] = time.Since(info.ModTime())
		}
	}
	note(filepath.Join(r.GitDir, "index.lock"))
	note(filepath.Join(r.GitDir, "HEAD.lock"))
	note(filepath.Join(r.CommonDir, "packed-refs.lock"))
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, "refs", "heads"), func(path string, _ fs.DirEntry, _ error) error {
		note(path)
		return nil
	})
	return locks
}
