package capture

import (
	"slices"

	"hone/internal/model/step"
	"hone/internal/problem"
)

// Past this many, skipped items are counted rather than listed.
const skipsListed = 1000

// Intake counts what reading a source did.
type Intake struct {
	Added   int            `json:"added"`
	Known   int            `json:"known"`
	Skipped []problem.Skip `json:"skipped"`
	// Unlisted counts skipped items beyond those in Skipped.
	Unlisted int `json:"unlisted,omitempty"`
	// Unreadable counts the skipped items that failed, and OverLimit those of them that were too large.
	Unreadable int `json:"unreadable,omitempty"`
	OverLimit  int `json:"over_limit,omitempty"`
	// Entries counts the added steps and lines that became an entry.
	Entries int `json:"entries,omitempty"`
	// LeftOut counts, by reason, the parts of conversations that are not evidence.
	LeftOut map[Omission]int `json:"left_out,omitempty"`
	// PlainTurns and HarmlessFailures count the added turns and failed calls that did not become an entry.
	PlainTurns       int `json:"-"`
	HarmlessFailures int `json:"-"`
}

func (i *Intake) countAdded(fresh []*reading) {
	i.Added += len(fresh)
	for _, r := range fresh {
		switch {
		case r.entry != nil:
			i.Entries++
		case r.step.Kind == step.Turn:
			i.PlainTurns++
		case r.step.Exit != 0:
			i.HarmlessFailures++
		}
	}
}

// Omit counts things that were left out for one reason.
func (i *Intake) Omit(reason Omission, count int) {
	if count == 0 {
		return
	}
	if i.LeftOut == nil {
		i.LeftOut = map[Omission]int{}
	}
	i.LeftOut[reason] += count
}

// Pass notes something that is not meant to be read, or not yet.
func (i *Intake) Pass(source, reason string) { i.list(problem.Skip{Source: source, Reason: reason}) }

// PassBoilerplate notes something whose omission loses nothing.
func (i *Intake) PassBoilerplate(source, reason string) {
	i.list(problem.Skip{Source: source, Reason: reason, Boilerplate: true})
}

// Reject notes something that could not be read.
func (i *Intake) Reject(source string, err error) {
	if problem.ClassOf(err) == problem.Refusal {
		i.OverLimit++
	}
	i.Unreadable++
	i.list(problem.Skip{Source: source, Reason: problem.Explain(err), Failed: true})
}

// list always has room for the first failure, which FirstFailure relies on.
func (i *Intake) list(skip problem.Skip) {
	if firstFailure := skip.Failed && i.Unreadable == 1; len(i.Skipped) >= skipsListed && !firstFailure {
		i.Unlisted++
		return
	}
	i.Skipped = append(i.Skipped, skip)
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
func (i *Intake) FirstFailure() problem.Skip {
	return i.Skipped[slices.IndexFunc(i.Skipped, func(s problem.Skip) bool { return s.Failed })]
}
