package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/problem"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

const (
	// MaxLineBytes bounds one event line.
	MaxLineBytes = 16 << 20
	// Reading is committed in parts, which bounds memory and lets other writers in.
	partLines = 5000
	partBytes = 8 << 20
	// Past this many, skipped items are counted rather than listed.
	skipsListed = 1000
)

// Skip is something that was left out, and why.
type Skip struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
	// Failed tells what could not be read from what is not meant to be.
	Failed bool `json:"failed,omitempty"`
}

// Intake counts what reading a source did.
type Intake struct {
	Added   int    `json:"added"`
	Known   int    `json:"known"`
	Skipped []Skip `json:"skipped"`
	// Unlisted counts skipped items beyond those in Skipped.
	Unlisted int `json:"unlisted,omitempty"`
	// Unreadable counts the skipped items that failed, and OverLimit those of them that were too large.
	Unreadable int `json:"unreadable,omitempty"`
	OverLimit  int `json:"over_limit,omitempty"`
}

func (i *Intake) skip(source, reason string) { i.list(Skip{Source: source, Reason: reason}) }

func (i *Intake) list(skip Skip) {
	if firstFailure := skip.Failed && i.Unreadable == 1; len(i.Skipped) >= skipsListed && !firstFailure {
		i.Unlisted++
		return
	}
	i.Skipped = append(i.Skipped, skip)
}

func (i *Intake) reject(source string, err error) {
	if problem.ClassOf(err) == problem.Refusal {
		i.OverLimit++
	}
	i.Unreadable++
	i.list(Skip{source, problem.Explain(err), true})
}

// Err is nil unless there were failures and nothing at all could be read.
func (i *Intake) Err() error {
	if i.Unreadable == 0 || i.Added+i.Known > 0 {
		return nil
	}
	first := i.FirstFailure()
	err := problem.Failed("nothing could be read; %s: %s", first.Source, first.Reason).Next("mend the source and run it again")
	if i.OverLimit > 0 {
		err.Class = problem.Refusal
	}
	return err
}

// FirstFailure returns the first item that could not be read, of which there must be one.
func (i *Intake) FirstFailure() Skip {
	return i.Skipped[slices.IndexFunc(i.Skipped, func(s Skip) bool { return s.Failed })]
}

// Ingest reads hone's own event lines from one source, and adds to intake what it did.
func Ingest(w *workspace.Workspace, name string, source io.Reader, intake *Intake) error {
	reader := bufio.NewReaderSize(textfile.NewReader(source), 64<<10)
	// Identical lines in one source are separate occurrences, told apart by their count.
	repeats := map[string]int{}
	var part []reading
	size := 0
	for number, done := 1, false; !done; number++ {
		text, err := nextLine(reader)
		if done = errors.Is(err, io.EOF); done {
			err = nil
		}
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return problem.Failed("read %s: %w", name, err).Next("run it again; what was read is not added twice")
		}
		if text = bytes.Trim(text, " \t\r\n\ufeff"); err == nil && len(text) > 0 {
			var r reading
			if r, err = readLine(w, text); err == nil {
				repeats[r.source]++
				r.source = event.SourceID("line", r.source, strconv.Itoa(repeats[r.source]))
				part, size = append(part, r), size+min(len(text), workspace.MaxTextBytes)
			}
		}
		if err != nil {
			intake.reject(fmt.Sprintf("%s:%d", name, number), err)
		}
		if done || len(part) == partLines || size > partBytes {
			if err := w.Write(func() error { return commitPart(w, part, intake) }); err != nil {
				return err
			}
			part, size = nil, 0
		}
	}
	return nil
}

// nextLine reads past a line that is too long without holding it.
func nextLine(reader *bufio.Reader) (line []byte, err error) {
	size := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = reader.ReadSlice('\n')
		if size += len(piece); size <= MaxLineBytes {
			line = append(line, piece...)
		}
	}
	if size > MaxLineBytes {
		return nil, problem.Refused("the line is over the limit of %d MB", MaxLineBytes>>20).Next("shorten its output")
	}
	return line, err
}

func commitPart(w *workspace.Workspace, part []reading, intake *Intake) error {
	b, added := newBatch(w), 0
	for _, r := range part {
		if known, err := w.Index.Knows(r.source); err != nil {
			return err
		} else if known {
			intake.Known++
			continue
		}
		added++
		if err := b.addReading(r); err != nil {
			return err
		}
	}
	if _, err := w.Append(fmt.Sprintf("Ingest %d lines", added), b.events...); err != nil {
		return err
	}
	intake.Added += added
	return nil
}

func (b *batch) addReading(r reading) error {
	if r.kind == "" {
		return b.addEntry(r.source, r.entry)
	}
	origin, entryEvent := entry.FromUser, event.SourceID(r.source, "entry")
	if r.kind == event.Run {
		if origin = entry.FromTool; r.entry != nil {
			r.activity.Failure = entryEvent
		}
	}
	activity := event.New(r.kind, "", origin, r.activity)
	activity.ID = r.source
	b.events = append(b.events, activity)
	if r.entry == nil {
		return nil
	}
	return b.addEntry(entryEvent, r.entry)
}
