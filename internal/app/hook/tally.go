package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/store/workspace"
)

const (
	// tallyDir has a file for each day, to which hooks and flushes add lines with no lock.
	tallyDir = "tally"
	// TallyDays is how many days RecentTally covers.
	TallyDays = 7
)

const noOutcome capture.Omission = "calls whose outcome the host did not give"

// Tally counts what hooks saw that did not become an entry, and what they did not see. It holds no text of a conversation.
type Tally struct {
	// LeftOut counts what was not recorded, by reason.
	LeftOut map[capture.Omission]int `json:"left_out,omitempty"`
	// PlainTurns and HarmlessFailures were recorded, but not as entries.
	PlainTurns       int `json:"plain_turns,omitempty"`
	HarmlessFailures int `json:"harmless_failures,omitempty"`
	// CaughtUp counts the steps that only a transcript had.
	CaughtUp int `json:"caught_up,omitempty"`
}

func tallyPath(w *workspace.Workspace, day time.Time) string {
	return privatePath(w, tallyDir, day.UTC().Format(time.DateOnly)+".jsonl")
}

// save adds the counts to today's.
func (t Tally) save(w *workspace.Workspace) error {
	line, err := json.Marshal(t)
	if err != nil || string(line) == "{}" || w.IsDryRun() {
		return err
	}
	return appendLine(tallyPath(w, w.Now), string(line))
}

func (r *run) leaveOut(reason capture.Omission) error {
	return Tally{LeftOut: map[capture.Omission]int{reason: 1}}.save(r.home().Workspace)
}

// tallySince returns what an intake has counted since an earlier copy of it, whose LeftOut must be its own.
func tallySince(before, after capture.Intake) Tally {
	t := Tally{
		LeftOut:          map[capture.Omission]int{},
		PlainTurns:       after.PlainTurns - before.PlainTurns,
		HarmlessFailures: after.HarmlessFailures - before.HarmlessFailures,
	}
	for reason, count := range after.LeftOut {
		if added := count - before.LeftOut[reason]; added > 0 {
			t.LeftOut[reason] = added
		}
	}
	return t
}

// RecentTally sums the counts of the last TallyDays.
func RecentTally(w *workspace.Workspace) Tally {
	sum := Tally{LeftOut: map[capture.Omission]int{}}
	for daysAgo := range TallyDays {
		content, _ := os.ReadFile(tallyPath(w, w.Now.AddDate(0, 0, -daysAgo)))
		for line := range bytes.Lines(content) {
			var t Tally
			_ = json.Unmarshal(line, &t) // A line that a kill cut short counts nothing.
			sum.PlainTurns += t.PlainTurns
			sum.HarmlessFailures += t.HarmlessFailures
			sum.CaughtUp += t.CaughtUp
			for reason, count := range t.LeftOut {
				sum.LeftOut[reason] += count
			}
		}
	}
	return sum
}
