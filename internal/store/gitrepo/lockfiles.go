package gitrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
)

const lockPoll = 4 * time.Millisecond

// fileLock is git's own lock on one of its files, PATH.lock. It is made as a
// hard link to a file in the scratch folder, called the claim. After a crash, a lock
// that is the same file as its claim is known to be hone's and not another program's.
type fileLock struct {
	target, claim string
	held          bool
	signals       *signalHold
}

// claimPath names the claim by a hash, since a branch's name may be as long as a file's can be.
func (r *Repo) claimPath(lock string) string {
	relative, _ := filepath.Rel(r.CommonDir, lock)
	return filepath.Join(r.scratchDir(), "claim-"+string(BlobHash([]byte(relative))))
}

func (r *Repo) removeIfOwn(lock string) error {
	if !fsutil.SameFile(lock, r.claimPath(lock)) {
		return nil
	}
	return fsutil.Remove(lock)
}

func (r *Repo) lockFile(target string, content []byte) (*fileLock, error) {
	if !r.locked {
		return nil, ErrNotLocked
	}
	lock := &fileLock{target: target, claim: r.claimPath(target + ".lock"), signals: &r.signals}
	// Replacing the claim would lose the proof for a lock that this process failed to remove earlier.
	if err := r.removeIfOwn(target + ".lock"); err != nil {
		return nil, err
	}
	lock.signals.begin()
	err := fsutil.Create(lock.claim, content, 0o666)
	if err == nil {
		err = lock.await(content, r.Wait)
	}
	if err != nil {
		lock.release()
		return nil, err
	}
	lock.held = true
	return lock, nil
}

func (l *fileLock) await(content []byte, wait time.Duration) error {
	for deadline := time.Now().Add(wait); ; time.Sleep(lockPoll) {
		err := inFolder(filepath.Dir(l.target), func() error { return l.take(content) })
		switch {
		case !errors.Is(err, fs.ErrExist):
			return err
		case l.signals.pending():
			return problem.Failed("interrupted while waiting for %s.lock", l.target).Next("try again")
		case time.Now().After(deadline):
			return problem.Failed("%s.lock has been held by another program for over %s", l.target, wait).
				Next("wait for that git command; if none is running, delete the lock file")
		}
	}
}

func (l *fileLock) take(content []byte) error {
	if err := fsutil.Step("lock", l.target); err != nil {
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
	err := fsutil.Rename(l.target+".lock", l.target)
	l.held = err != nil
	return err
}

func (l *fileLock) release() {
	defer l.signals.end()
	if l.held && fsutil.Remove(l.target+".lock") != nil {
		return // The claim stays, so that the next writer can remove the lock.
	}
	l.held = false
	_ = fsutil.Remove(l.claim)
}

// lockFiles lists the lock files that git and hone could contend for, in every work tree.
func (r *Repo) lockFiles() []string {
	locks := []string{filepath.Join(r.CommonDir, "packed-refs.lock")}
	for _, dir := range r.gitDirs() {
		locks = append(locks, filepath.Join(dir, "index.lock"), filepath.Join(dir, "HEAD.lock"))
	}
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, "refs"), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			locks = append(locks, path)
		}
		return nil
	})
	return slices.DeleteFunc(locks, func(path string) bool { return !fsutil.Exists(path) })
}

// ForeignLocks lists the lock files of git's that other programs hold, with their ages.
func (r *Repo) ForeignLocks() map[string]time.Duration {
	locks := map[string]time.Duration{}
	for _, path := range r.lockFiles() {
		if info, err := os.Stat(path); err == nil && !fsutil.SameFile(path, r.claimPath(path)) {
			locks[path] = time.Since(info.ModTime())
		}
	}
	return locks
}
