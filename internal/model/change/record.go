package change

import (
	"slices"
	"time"

	"hone/internal/model/verdict"
)

// Via is how a change came to be committed.
type Via string

// The ways.
const (
	ByCommand  Via = "command"  // someone ran approve with no terminal: a script, or an agent
	ByTerminal Via = "terminal" // someone approved at a terminal
	ByPage     Via = "page"     // someone approved on the page that hone ui serves
	ByChat     Via = "chat"     // an agent relayed the user's answer over MCP
	ByPolicy   Via = "auto"     // apply: auto, or a revert that fell due
	ByMerge    Via = "merge"    // its branch was merged with git or on a forge
	ByAgent    Via = "recorded" // record-change
	ByGit      Via = "git"      // an ordinary commit that hone was asked to revert
)

// InPerson reports whether the way is one that a person uses directly.
func (v Via) InPerson() bool { return v == ByTerminal || v == ByPage }

// Stamp places a decision in the ledger.
type Stamp struct {
	At      time.Time `json:"-"`
	Counter int64     `json:"-"`
	By      string    `json:"-"`
}

// Approval records that a proposal was committed.
type Approval struct {
	Stamp
	Commit    string    `json:"commit"`
	Via       Via       `json:"via"`
	Committed time.Time `json:"committed"`
	// Clone is where hone made the commit. It is empty if hone did not, and in format 1.
	Clone string `json:"clone,omitempty"`
}

// Personal reports whether a person stands behind the change.
func (a *Approval) Personal() bool { return a.Via != ByPolicy && a.Via != ByAgent }

// Closing records why a proposal was rejected or withdrawn.
type Closing struct {
	Stamp
	Reason string `json:"reason,omitempty"`
}

// Undoing records that a change was taken out with plain git, or by hand.
type Undoing struct {
	Stamp
	Commit    string    `json:"commit"`
	Committed time.Time `json:"committed"`
}

// Displacement records that a change lost to one from another clone.
type Displacement struct {
	By string `json:"by"`
}

// Finding is a verdict on a change: measured, or someone's judgement.
type Finding struct {
	Stamp
	Verdict    verdict.Verdict `json:"verdict"`
	Commit     string          `json:"commit"`
	Before     verdict.Window  `json:"before,omitzero"`
	After      verdict.Window  `json:"after,omitzero"`
	Confidence float64         `json:"confidence,omitempty"`
	// Evidence is what a person or an agent saw. It is empty in a measured finding.
	Evidence string `json:"evidence,omitempty"`
}

// Repeat names the entries in which the user asked again for what a rule says.
type Repeat struct {
	Entries []string `json:"entries"`
}

// Reminder records a step up the no-evidence ladder.
type Reminder struct {
	Stamp
	Step int `json:"step"`
}

// Record is a proposal with all that has been decided about it. Once Applied, it is a change.
type Record struct {
	Proposal
	Opened    Stamp
	Shown     time.Time
	Rejected  *Closing
	Withdrawn *Closing
	Applied   *Approval
	Undone    *Undoing
	Findings  []Finding
	Reminders []Reminder
	Pinned    bool
	// Displaced names the change that won over this one when two clones were merged.
	Displaced string
	// Parts are the items of a committed dream, and PartOf leads back from one of them.
	Parts  []*Record
	PartOf string
}

// Open reports whether the proposal waits for a decision.
func (r *Record) Open() bool { return r.Applied == nil && r.Rejected == nil && r.Withdrawn == nil }

// IsChange reports whether the record is guidance that was committed, as opposed to a revert of some.
func (r *Record) IsChange() bool { return r.Applied != nil && r.Kind != Revert }

// Due is when a revert applies by itself, or zero if it waits for a person or has not been shown yet.
func (r *Record) Due() time.Time {
	switch {
	case r.GraceDays == nil:
		return time.Time{}
	case *r.GraceDays == 0:
		return r.Opened.At
	case r.Shown.IsZero():
		return time.Time{}
	}
	return r.Shown.AddDate(0, 0, *r.GraceDays)
}

// Finding returns the latest finding, whose verdict is Pending if there is none.
func (r *Record) Finding() Finding {
	if len(r.Findings) == 0 {
		return Finding{Verdict: verdict.Pending}
	}
	return r.Findings[len(r.Findings)-1]
}

// Records is every proposal and change, oldest first.
type Records []*Record

// Find returns the record with an id, or nil. It knows the items of committed dreams too.
func (b Records) Find(id string) *Record {
	if at := slices.IndexFunc(b, func(r *Record) bool { return r.ID == id }); at >= 0 {
		return b[at]
	}
	for _, record := range b {
		if part := Records(record.Parts).Find(id); part != nil {
			return part
		}
	}
	return nil
}

// Where returns the records that pass a test.
func (b Records) Where(test func(*Record) bool) Records {
	passed := Records{}
	for _, record := range b {
		if test(record) {
			passed = append(passed, record)
		}
	}
	return passed
}

// RevertsOf returns every proposal to revert a change.
func (b Records) RevertsOf(id string) Records {
	return b.Where(func(r *Record) bool { return r.Kind == Revert && r.Reverts == id })
}

// UnusedID returns an id for p that no earlier proposal has.
func (b Records) UnusedID(ledger string, p Proposal) string {
	for attempt := 0; ; attempt++ {
		if id := NewID(ledger, p, attempt); b.Find(id) == nil {
			return id
		}
	}
}

// LedgerRevert returns the revert that the ledger knows of, on whichever branch it was made.
func (r *Record) LedgerRevert(records Records) (commit string, at time.Time) {
	if r.Undone != nil {
		commit = r.Undone.Commit
		at = r.Undone.Committed
	}
	for _, revert := range records.RevertsOf(r.ID) {
		if revert.Applied != nil && !revert.Applied.Committed.Before(at) {
			commit = revert.Applied.Commit
			at = revert.Applied.Committed
		}
	}
	return commit, at
}
