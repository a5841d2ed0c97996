package capture

import (
	"fmt"
	"slices"
	"strconv"

	"hone/internal/event"
	"hone/internal/problem"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

// Past this many, skipped items are counted rather than listed.
const skipsListed = 1000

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
	// Entries counts the added steps and lines that became an entry.
	Entries int `json:"entries,omitempty"`
	// LeftOut counts, by reason, the parts of conversations that are not evidence.
	LeftOut map[Omission]int `json:"left_out,omitempty"`
}

// Omit counts things that were left out for one reason.
func (i *Intake) Omit(reason Omission, count int) {
	if i.LeftOut == nil {
		i.LeftOut = map[Omission]int{}
	}
	i.LeftOut[reason] += count
}

// Pass notes something that is not meant to be read, or not yet.
func (i *Intake) Pass(source, reason string) { i.skip(source, reason) }

// Reject notes something that could not be read.
func (i *Intake) Reject(source string, err error) { i.reject(source, err) }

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

// AddLines takes the rest of a source as hone's own event lines. It commits as it fills, and calls tick at each line.
func (f *Feed) AddLines(name string, lines *textfile.Lines, tick func()) error {
	// Identical lines in one source are separate occurrences, told apart by their count.
	repeats := map[string]int{}
	counted := func(source string) string {
		repeats[source]++
		return event.SourceID("line", source, strconv.Itoa(repeats[source]))
	}
	for text, err := range lines.All() {
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return ReadFailure(name, err)
		}
		var r reading
		if err == nil {
			r, err = readLine(f.W, text)
		}
		if err != nil {
			f.Intake.reject(fmt.Sprintf("%s:%d", name, lines.Number), err)
			continue
		}
		r.source = counted(r.source)
		for i, source := range r.formerly {
			r.formerly[i] = counted(source)
		}
		if f.add(r, min(len(text), workspace.MaxTextBytes)); f.Full() {
			if err := f.Commit(); err != nil {
				return err
			}
		}
		tick()
	}
	return nil
}

// ReadFailure is the error for a source that broke off.
func ReadFailure(name string, err error) error {
	return problem.Failed("read %s: %w", name, err).Next("run it again; what was read is not added twice")
}
