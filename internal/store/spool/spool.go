// Package spool is the queue between hooks and the ledger. Each item is a file of its own
// that appears whole by a rename, so writers need no lock and never meet the reader.
package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/step"
	"hone/internal/store/fsutil"
)

const (
	itemSuffix  = ".json"
	draftSuffix = ".new"
	damaged     = "damaged"
	// A draft this old was left by a hook that was killed.
	abandonedAge = time.Hour
)

// Item is one thing that a hook saw. Its text is redacted already.
type Item struct {
	Step *step.Step `json:"step,omitempty"`
	// Rollout is where to look for the step's exit status, which its hook could not find yet.
	Rollout string `json:"rollout,omitempty"`
	// NamedIn is where to look for the step's id, which its hook was not given.
	NamedIn *Transcript `json:"named_in,omitempty"`
	// Shown lists proposals whose diffs an agent was given to show.
	Shown []string `json:"shown,omitempty"`
	Ended *Ending  `json:"ended,omitempty"`
	// Stopped is a call that a guard stopped.
	Stopped *Stopped `json:"stopped,omitempty"`
}

// Transcript is the file of a conversation, and the host that writes it.
type Transcript struct {
	Host string `json:"host"`
	Path string `json:"path"`
}

// Stopped is an attempt, with the id that it has in the ledger.
type Stopped struct {
	Event string `json:"event"`
	change.Attempt
}

// Ending is the end of a session.
type Ending struct {
	Host    string    `json:"host"`
	Session string    `json:"session"`
	Project string    `json:"project"`
	Reason  string    `json:"reason"`
	At      time.Time `json:"at"`
}

// Queue is the folder that holds the items.
type Queue string

// Add queues an item. It does not wait for the disk: the item outlasts a kill, but perhaps not a power cut.
func (q Queue) Add(item Item) error {
	content, err := json.Marshal(item)
	if err != nil {
		return err
	}
	// The system's clock gives the order, since the workspace's may stand still.
	path := filepath.Join(string(q), fmt.Sprintf("%019d-%s", time.Now().UnixNano(), event.RandomID()[:8]))
	if err := errors.Join(fsutil.Step("write", path), os.MkdirAll(string(q), 0o777)); err != nil {
		return err
	}
	if err = os.WriteFile(path+draftSuffix, content, 0o666); err == nil {
		err = os.Rename(path+draftSuffix, path+itemSuffix)
	}
	if err != nil {
		_ = os.Remove(path + draftSuffix)
	}
	return err
}

// Holds reports whether about so many items wait, without listing any more.
func (q Queue) Holds(count int) bool {
	folder, err := os.Open(string(q))
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(count)
	return len(names) >= count
}

// Waiting names the items, oldest first.
func (q Queue) Waiting() ([]string, error) { return q.withSuffix(itemSuffix) }

func (q Queue) withSuffix(suffix string) ([]string, error) {
	folder, err := os.Open(string(q))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, suffix) }), err
}

// Age is how long an item has waited.
func (q Queue) Age(name string) time.Duration {
	info, err := os.Stat(filepath.Join(string(q), name))
	if err != nil {
		return 0
	}
	return time.Since(info.ModTime())
}

// ErrDamaged marks an item that will never be readable.
var ErrDamaged = errors.New("it is damaged")

// Read returns an item.
func (q Queue) Read(name string) (item Item, err error) {
	const mostBytes = 1 << 20 // Far more than a trimmed step.
	file, err := os.Open(filepath.Join(string(q), name))
	if err != nil {
		return item, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostBytes))
	if err == nil && json.Unmarshal(content, &item) != nil {
		return Item{}, ErrDamaged
	}
	return item, err
}

// Remove deletes items, once the ledger has them.
func (q Queue) Remove(names ...string) error {
	for _, name := range names {
		if err := fsutil.Remove(filepath.Join(string(q), name)); err != nil {
			return err
		}
	}
	return nil
}

// Damaged is where the items that could not be read are kept.
func (q Queue) Damaged() Queue { return q + "." + damaged }

// SetAside moves an item to Damaged.
func (q Queue) SetAside(name string) error {
	if err := os.MkdirAll(string(q.Damaged()), 0o777); err != nil {
		return err
	}
	return fsutil.Rename(filepath.Join(string(q), name), filepath.Join(string(q.Damaged()), name))
}

// Sweep deletes the drafts of hooks that were killed.
func (q Queue) Sweep() error {
	drafts, err := q.withSuffix(draftSuffix)
	return errors.Join(err, q.Remove(slices.DeleteFunc(drafts, func(name string) bool { return q.Age(name) < abandonedAge })...))
}
