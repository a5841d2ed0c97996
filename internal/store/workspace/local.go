package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hone/internal/model/event"
)

// Local is this clone's own state. It is never synced, and is not lost with the index.
type Local struct {
	// Clone names the ledger files that only this clone appends to.
	Clone string `json:"clone"`
	// Numbers gives each proposal, by ledger and id, a number that is never reused.
	Numbers map[string]map[string]int `json:"numbers"`
	// LastCycle is when each ledger's cycle last ran.
	LastCycle map[string]time.Time `json:"last_cycle"`
	// Commands holds the user's own commands and their timeouts, by ledger and setting.
	Commands map[string]map[string]string `json:"commands,omitempty"`
	// ModelCalls holds what is known of each ledger's calls to model.command.
	ModelCalls map[string]ModelCalls `json:"model_calls,omitempty"`
	// Accepted holds the damaged ledger lines that the user knows of.
	Accepted []string `json:"accepted_damage,omitempty"`
	Signer   Signer   `json:"signer,omitzero"`

	saved bool
}

// ModelCalls says when the user's model was asked, and how the last call went.
type ModelCalls struct {
	// Unattended holds the times of the last day's calls that the cycle made.
	Unattended []time.Time `json:"unattended,omitempty"`
	Last       time.Time   `json:"last,omitzero"`
	Failure    string      `json:"failure,omitempty"`
	Remedy     string      `json:"remedy,omitempty"`
}

func (w *Workspace) localPath() string { return filepath.Join(w.Repo.PrivateDir(), "local.json") }

// Local reads the clone's state. A damaged file is set aside, not overwritten.
func (w *Workspace) Local() (Local, error) {
	var local Local
	content, err := os.ReadFile(w.localPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return local, err
	}
	if last := w.lastLocal.Load(); last != nil && bytes.Equal(last.content, content) {
		return last.local.clone(), nil
	}
	if err == nil {
		if local.saved = json.Unmarshal(content, &local) == nil && local.Clone != ""; !local.saved {
			w.Warn(w.localPath() + " is damaged and was renamed to local.json.damaged; proposal numbers may change")
			if err := os.Rename(w.localPath(), w.localPath()+".damaged"); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return local, err
			}
		}
	}
	if !local.saved {
		local = Local{Clone: event.RandomID()[:10]}
	}
	if local.Numbers == nil {
		local.Numbers = map[string]map[string]int{}
	}
	if local.LastCycle == nil {
		local.LastCycle = map[string]time.Time{}
	}
	if local.ModelCalls == nil {
		local.ModelCalls = map[string]ModelCalls{}
	}
	if local.Commands == nil {
		local.Commands = map[string]map[string]string{}
	}
	if local.saved {
		w.lastLocal.Store(&parsedLocal{content, local.clone()})
	}
	return local, nil
}

// parsedLocal spares parsing the file again while it is unchanged. It holds a number for every proposal, and a cycle reads it dozens of times.
type parsedLocal struct {
	content []byte
	local   Local
}

// clone returns a copy that the caller may change.
func (l Local) clone() Local {
	l.Numbers = cloneNested(l.Numbers)
	l.Commands = cloneNested(l.Commands)
	l.LastCycle = maps.Clone(l.LastCycle)
	l.Accepted = slices.Clone(l.Accepted)
	l.ModelCalls = maps.Clone(l.ModelCalls)
	for ledger, calls := range l.ModelCalls {
		calls.Unattended = slices.Clone(calls.Unattended)
		l.ModelCalls[ledger] = calls
	}
	return l
}

func cloneNested[T any](outer map[string]map[string]T) map[string]map[string]T {
	outer = maps.Clone(outer)
	for key, inner := range outer {
		outer[key] = maps.Clone(inner)
	}
	return outer
}

// SaveLocal stores the clone's state. It fails outside Lock.
func (w *Workspace) SaveLocal(local Local) error {
	if w.dryRun {
		return nil
	}
	content, err := json.MarshalIndent(local, "", "  ")
	if err != nil {
		return err
	}
	return w.Repo.Replace(w.localPath(), append(content, '\n'), 0o666)
}

// Numbers returns the number of each proposal, and gives the next ones to those that have none.
func (w *Workspace) Numbers(ids []string) (map[string]int, error) {
	number := func() (local Local, added bool, err error) {
		if local, err = w.Local(); err != nil {
			return local, false, err
		}
		numbers := local.Numbers[w.Config.Ledger]
		if numbers == nil {
			numbers = map[string]int{}
			local.Numbers[w.Config.Ledger] = numbers
		}
		for _, id := range ids {
			if numbers[id] == 0 {
				numbers[id] = len(numbers) + 1
				added = true
			}
		}
		return local, added, nil
	}
	local, added, err := number()
	if added {
		// Unsaved numbers come out the same next time, so a read-only disk need not stop a listing.
		_ = w.Lock(func() error {
			if local, _, err = number(); err != nil {
				return err
			}
			return w.SaveLocal(local)
		})
	}
	return local.Numbers[w.Config.Ledger], err
}
