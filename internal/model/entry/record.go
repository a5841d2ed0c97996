package entry

import (
	"time"
)

// Age is how far ageing has taken an entry that did not recur, and the priority to restore if it does.
type Age struct {
	Step     int      `json:"step"`               // 0 fresh, 1 demoted, 2 stale, 3 closed
	Priority Priority `json:"priority,omitempty"` // before the first step
	Raised   bool     `json:"raised,omitempty"`   // recurrence has raised the priority already
}

// Record is an entry with everything that later events made of it.
type Record struct {
	Entry
	// By is the person on whose clone it was recorded.
	By       string    `json:"by,omitempty"`
	Event    string    `json:"event"` // the id of the event that added it
	Counter  int64     `json:"counter"`
	Recorded time.Time `json:"recorded"`
	Pattern  string    `json:"pattern"`
	Alone    bool      `json:"alone,omitempty"`
	Age      Age       `json:"age,omitzero"`
	// Reopened is when someone last set the status to pending, which restarts ageing.
	Reopened  time.Time `json:"reopened,omitzero"`
	Forgotten bool      `json:"forgotten,omitempty"`
}

// LastOccurred is the latest time that the entry says the thing happened.
func (r *Record) LastOccurred() time.Time { return later(r.At, r.LastSeen) }

// FreshAt is the time that the entry ages from. Imported entries age from their import.
func (r *Record) FreshAt() time.Time {
	fresh := later(r.LastOccurred(), r.Reopened)
	if r.Imported != nil {
		return later(fresh, r.Recorded)
	}
	return fresh
}

// Stale reports whether the entry has gone without a recurrence for long enough to be flagged.
func (r *Record) Stale() bool { return r.Age.Step >= 2 }

// Dismissed reports whether a person, rather than ageing, decided not to address the entry.
func (r *Record) Dismissed() bool { return r.Status == WontFix && r.Age.Step == 0 }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
