// Package turns keeps what people typed, for the brief. The store is one file of JSON lines
// under the git directory. It is never synced, and its text is redacted before it gets here.
//
// Readers need no lock: the file is only appended to or replaced whole.
package turns

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/model/session"
	"hone/internal/store/fsutil"
	"hone/internal/text/jsonedit"
)

// MaxBytes bounds the store. Past it the oldest turns go, until three quarters are left.
const MaxBytes = 32 << 20

const evidenceIDLength = 8

// Only the user may read what the user typed.
const fileMode = 0o600

// Turn is something that a person typed.
type Turn struct {
	// ID is the id of the turn's event in the ledger.
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	Project string    `json:"project,omitempty"`
	Folder  string    `json:"folder,omitempty"`
	Text    string    `json:"text"`
	// Before is the end of what the agent last said or did.
	Before string `json:"before,omitempty"`
}

// EvidenceID is the short id by which a brief, and the user, name a turn.
func EvidenceID(turnID string) string { return "t" + turnID[:min(len(turnID), evidenceIDLength)] }

// IDPrefix returns the start of the turn's id that an evidence id holds, and false for any other text.
func IDPrefix(evidenceID string) (prefix string, ok bool) {
	prefix, ok = strings.CutPrefix(strings.ToLower(strings.TrimSpace(evidenceID)), "t")
	isPlain := strings.Trim(prefix, "0123456789abcdefghijklmnopqrstuvwxyz") == ""
	return prefix, ok && isPlain && len(prefix) >= evidenceIDLength
}

// Store is the turns of one workspace.
type Store struct {
	path      string
	maxBytes  int64
	locked    func(func() error) error
	forgotten func() (map[string]bool, error)
}

// New opens the store at a path. It writes only inside locked, which must exclude other writers.
// forgotten returns the events of the entries that were forgotten or purged.
func New(path string, locked func(func() error) error, forgotten func() (map[string]bool, error)) *Store {
	return &Store{path: path, maxBytes: MaxBytes, locked: locked, forgotten: forgotten}
}

// All returns each turn once, oldest first, less those that were forgotten.
func (s *Store) All() ([]Turn, error) {
	forgotten, err := s.forgotten()
	if err != nil {
		return nil, err
	}
	stored, err := s.Stored()
	if len(forgotten) == 0 {
		return stored, err
	}
	return slices.DeleteFunc(stored, func(t Turn) bool { return forgotten[session.EntryEvent(t.ID)] }), err
}

// Stored is All with the forgotten turns too.
func (s *Store) Stored() ([]Turn, error) {
	file, err := os.Open(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var stored []Turn
	seen := map[string]bool{}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, MaxBytes)
	for lines.Scan() {
		var turn Turn
		// A writer that was killed leaves half a line. Its source is read again, and adds the turn whole.
		if json.Unmarshal(lines.Bytes(), &turn) != nil || turn.ID == "" || seen[turn.ID] {
			continue
		}
		seen[turn.ID] = true
		stored = append(stored, turn)
	}
	slices.SortStableFunc(stored, func(a, b Turn) int { return a.At.Compare(b.At) })
	return stored, lines.Err()
}

// Stamp changes whenever the result of All does.
func (s *Store) Stamp() string {
	info, err := os.Stat(s.path)
	if err != nil {
		return ""
	}
	forgotten, _ := s.forgotten() // All reports the failure.
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), len(forgotten))
}

// Add appends turns, and returns once they are on the disk.
func (s *Store) Add(added ...Turn) error {
	if len(added) == 0 {
		return nil
	}
	content, err := encode(added)
	if err != nil {
		return err
	}
	return s.locked(func() error {
		size, err := s.appendLines(content)
		if err != nil || size <= s.maxBytes {
			return err
		}
		return s.dropOldest()
	})
}

func (s *Store) appendLines(content []byte) (size int64, err error) {
	if err := errors.Join(fsutil.Step("write", s.path), os.MkdirAll(filepath.Dir(s.path), 0o777)); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return 0, err
	}
	// The line break ends any half line of a writer that was killed.
	_, writeErr := file.Write(append([]byte("\n"), content...))
	info, statErr := file.Stat()
	if err := errors.Join(writeErr, statErr, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (s *Store) dropOldest() error {
	stored, err := s.Stored()
	if err != nil {
		return err
	}
	content, err := encode(stored)
	if err != nil {
		return err
	}
	if excess := len(content) - int(s.maxBytes/4*3); excess > 0 {
		_, content, _ = bytes.Cut(content[excess-1:], []byte("\n"))
	}
	return fsutil.Replace(s.path, content, fileMode)
}

// Replace makes the given turns the whole content of the store.
func (s *Store) Replace(kept []Turn) error {
	content, err := encode(kept)
	if err != nil {
		return err
	}
	return s.locked(func() error { return fsutil.Replace(s.path, content, fileMode) })
}

func encode(turns []Turn) ([]byte, error) {
	var content []byte
	for _, turn := range turns {
		line, err := jsonedit.Encode(turn, "")
		if err != nil {
			return nil, err
		}
		content = append(content, line...)
		content = append(content, '\n')
	}
	return content, nil
}
