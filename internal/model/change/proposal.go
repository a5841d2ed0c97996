// Package change defines proposals, the changes they become, and the policy between the two.
package change

import (
	"strconv"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/slot"
	"hone/internal/text/textdiff"
)

// Trigger is what led to a proposal.
type Trigger string

// The triggers.
const (
	Requested    Trigger = "request"
	Recurrence   Trigger = "recurrence"
	Instruction  Trigger = "instruction" // the user said it once, as a rule for the future
	Import       Trigger = "import"
	CriticalFix  Trigger = "critical_fix"
	Verification Trigger = "verification"
	NoEvidence   Trigger = "no_evidence"
	WorksAgain   Trigger = "works_again" // what a rule works around has since succeeded
	ClaimReview  Trigger = "claim"
	Inference    Trigger = "inference"
	Reflection   Trigger = "reflection" // a model worded it from a brief
)

// Level grades risk, effort and impact.
type Level string

// The levels.
const (
	Low    Level = "low"
	Medium Level = "medium"
	High   Level = "high"
)

// Edit is what a proposal does to one file: it edits slots, or is a patch.
type Edit struct {
	Path  string      `json:"path"` // from the workspace, with links resolved
	Slots []slot.Edit `json:"slots,omitempty"`

	Hunks   []textdiff.Hunk `json:"hunks,omitempty"`
	Creates bool            `json:"creates,omitempty"`
	Deletes bool            `json:"deletes,omitempty"`
	// Undo, in a revert, names the commit that made the hunks, which are then taken out.
	Undo string `json:"undo,omitempty"`
}

// Proposal is a change that waits for a decision. Its id is also the id of the
// change it becomes, and of the rule's slot.
type Proposal struct {
	ID      string  `json:"id"`
	Kind    Kind    `json:"kind"`
	Trigger Trigger `json:"trigger"`
	Target  string  `json:"target"`
	Text    string  `json:"text"`
	Edits   []Edit  `json:"edits"`
	Patch   string  `json:"patch"`
	// Digest covers the added and removed lines, to tell when the proposal has gone stale.
	Digest string `json:"digest"`

	Motivation string       `json:"motivation"`
	Hypothesis string       `json:"hypothesis,omitempty"`
	Evidence   []string     `json:"evidence,omitempty"`
	Origin     entry.Origin `json:"origin"`                  // of the wording
	WordedBy   string       `json:"wording_entry,omitempty"` // the entry that the wording came from
	Project    string       `json:"project,omitempty"`       // "" for a global rule
	Package    string       `json:"package,omitempty"`       // the folder of the project that it is limited to
	Shared     bool         `json:"shared,omitempty"`        // the edits are in the project's own repository
	Risk       Level        `json:"risk"`
	Effort     Level        `json:"effort"`
	Impact     Level        `json:"impact"`
	Warnings   []string     `json:"warnings,omitempty"`

	Replaces string `json:"replaces,omitempty"` // the change whose rule makes way
	Reverts  string `json:"reverts,omitempty"`  // the change that is undone
	Revises  string `json:"revises,omitempty"`  // the proposal that this is an edit of
	// GraceDays makes a revert apply by itself, so many days after it is first shown.
	GraceDays *int `json:"grace_days,omitempty"`

	// Guards is the id of the rule that a guard is for, or "" if that is hand-written. Replay is the guard's record on past calls.
	Guards string  `json:"guards,omitempty"`
	Replay *Replay `json:"replay,omitempty"`

	Setting *Setting `json:"setting,omitempty"` // of a preference
	// Items are a dream's lines, and Dropped names those that were struck from the dream that it revises.
	Items   []Item   `json:"items,omitempty"`
	Dropped []string `json:"dropped,omitempty"`
	// Tidies lets a dream have the room that other dreams' empty markers take.
	Tidies bool `json:"tidies,omitempty"`
}

// NewID derives an id from what is proposed, so that two machines proposing the
// same rule agree on its slot, and from the ledger, since workspaces in one repository
// share its branches and commits. It starts with a letter that no number or hash has.
func NewID(ledger string, p Proposal, attempt int) string {
	const firstLetters = "ghjkmnpqrstvwxyz"
	code := entry.Code(strings.Join([]string{ledger, string(p.Kind), p.Target, p.Text, p.Reverts, strconv.Itoa(attempt)}, "\x00"), 6)
	return string(firstLetters[int(code[0])%len(firstLetters)]) + strings.ToLower(code[1:])
}

// Rule returns the file and the slot edit that hold the proposal's own rule.
func (p *Proposal) Rule() (path string, rule slot.Edit, ok bool) {
	for _, edit := range p.Edits {
		for _, rule := range edit.Slots {
			if rule.ID == p.ID {
				return edit.Path, rule, true
			}
		}
	}
	return "", slot.Edit{}, false
}

// Inverse returns the edits that undo a change, which commit now carries.
func (p *Proposal) Inverse(commit string) []Edit {
	edits := make([]Edit, len(p.Edits))
	for i, edit := range p.Edits {
		edits[i] = edit
		if len(edit.Slots) == 0 {
			edits[i].Undo = commit
			continue
		}
		edits[i].Slots = make([]slot.Edit, len(edit.Slots))
		for j, rule := range edit.Slots {
			edits[i].Slots[j] = rule.Inverse()
		}
	}
	return edits
}

// Bullet is a rule's text as it stands in its slot.
func Bullet(text string) string { return "- " + text }
