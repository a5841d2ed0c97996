package hook

import (
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/dream"
	"hone/internal/recall/check"
	"hone/internal/recall/search"
)

// pause keeps a flush that is slow, or that keeps failing, from being started by every call.
const pause = 10 * time.Second

// startFlush starts `hone hook HOST --flush`, if the workspace needs it, and leaves it to run.
func (c Call) startFlush(p *place) error {
	if !c.Background || (!p.ending.Load() && !p.behind.Load()) {
		return nil
	}
	stamp := privatePath(p.Workspace, "flush.started")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < pause && !p.ending.Load() {
		return nil
	}
	if flushIsWaiting(p.Workspace) {
		return nil
	}
	self, err := os.Executable()
	// Where the stamp cannot be written, neither can the ledger.
	if err := errors.Join(err, os.MkdirAll(privatePath(p.Workspace), 0o777), overwrite(stamp, []byte("\n"))); err != nil {
		return err
	}
	// It has no streams, or the host would wait for them to close.
	flush := exec.Command(self, "hook", c.Host, "--flush", "-C", p.Dir, "--unless-waiting")
	flush.Dir = p.Dir
	flush.SysProcAttr = detached()
	if err := flush.Start(); err != nil {
		return err
	}
	return flush.Process.Release()
}

// Prepare does ahead of time what a hook could not wait for. Call it with no lock held.
func Prepare(view *review.View) error {
	if err := os.MkdirAll(privatePath(view.W), 0o777); err != nil {
		return err
	}
	lock := flock.New(privatePath(view.W, "prepare.lock"))
	if mine, err := lock.TryLock(); !mine {
		return err
	}
	defer lock.Close()
	removeOldFiles(view.W, conversationsDir)
	removeOldFiles(view.W, tallyDir)
	if _, err := reflection.CountUnread(view.W); err != nil {
		return err
	}
	if _, err := dream.OutlookOf(view.W); err != nil {
		return err
	}
	if _, err := check.OpenFromIndex(view.W); err != nil {
		return err
	}
	_, err := search.Search(view, search.Query{})
	return err
}
