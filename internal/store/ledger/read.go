package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/config"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/store/gitrepo"
)

// ErrRewritten means that the ledger lost or changed lines, so what was read earlier no longer holds.
var ErrRewritten = errors.New("the ledger was rewritten")

// Damage is a part of the ledger that cannot be read. It stays where it is.
type Damage struct {
	Path   string `json:"path"`
	Line   int    `json:"line"` // 0 for a whole segment
	Reason string `json:"reason"`
}

func (d Damage) String() string { return fmt.Sprintf("%s:%d: %s", d.Path, d.Line, d.Reason) }

// Reader receives the ledger one segment at a time.
type Reader func(events []event.Event, damage []Damage) error

// Read passes on the events that were added between two sets of tips. An event may come more than once.
func (l *Ledger) Read(from, to Tips, read Reader) error {
	for ref := range from {
		if to[ref] == "" {
			return ErrRewritten
		}
	}
	seen := map[gitrepo.Hash]bool{}
	for _, ref := range slices.Sorted(maps.Keys(to)) {
		since := from[ref]
		if since == "" {
			since = l.Base(from) // a new copy of the branch mostly repeats a known one
		}
		changes, err := l.Repo.Compare(since, to[ref])
		if err != nil && since != "" {
			return ErrRewritten
		} else if err != nil {
			return fmt.Errorf("read the ledger %s: %w", ref, err)
		}
		for _, file := range changes {
			if file.To.Hash != "" && seen[file.To.Hash] {
				continue
			}
			seen[file.To.Hash] = true
			if err := l.readFile(file, from[ref] != "", read); err != nil {
				return err
			}
		}
	}
	return nil
}

func isSegment(path string) bool { return strings.HasSuffix(path, ".jsonl") }

// readFile passes on the lines that a segment gained. With mustExtend, a segment that lost or changed any is ErrRewritten.
func (l *Ledger) readFile(file gitrepo.FileChange, mustExtend bool, read Reader) error {
	var old, content []byte
	var err error
	if !isSegment(file.Path) && file.Path != manifestFile {
		return nil
	}
	if file.To.Hash != "" {
		if content, err = l.Repo.Blob(file.To.Hash); err != nil {
			return fmt.Errorf("read %s in the ledger: %w", file.Path, err)
		}
	}
	if file.Path == manifestFile {
		var manifest Manifest
		_ = json.Unmarshal(content, &manifest) // The settings name the format too.
		return config.CheckFormat(manifest.Format, "the ledger")
	}
	if file.From.Hash != "" {
		if old, err = l.Repo.Blob(file.From.Hash); err != nil {
			return ErrRewritten
		}
	}
	endedWithWholeLine := len(old) == 0 || old[len(old)-1] == '\n'
	if !bytes.HasPrefix(content, old) || !endedWithWholeLine {
		if mustExtend {
			return ErrRewritten
		}
		old = nil
	}
	return read(parseSegment(file.Path, content[len(old):], bytes.Count(old, []byte("\n"))))
}

func parseSegment(path string, content []byte, number int) (events []event.Event, damage []Damage) {
	for line := range bytes.Lines(content) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		e, err := event.Parse(line)
		if err == nil {
			err = payload.Check(e)
		}
		if err != nil {
			damage = append(damage, Damage{path, number, err.Error()})
			continue
		}
		events = append(events, e)
	}
	return events, damage
}
