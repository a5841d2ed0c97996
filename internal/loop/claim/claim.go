// Package claim maintains the reusable inference behind an entry: what it rests on, and when to check it again.
package claim

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Update is a change to one claim. Empty fields are left as they are.
type Update struct {
	entry.Claim
	// Found is what a check showed, today.
	Found      string
	WatchFiles []string
	Unknown    entry.ClaimUnknowns
}

// Updated is an entry's claims after an update.
type Updated struct {
	ID     string        `json:"id"`
	Claims []entry.Claim `json:"claims"`
	// Proposal is opened on the linked rule by revise, externalize and retire.
	Proposal *review.ProposalView `json:"proposal"`
	Notes    []string             `json:"notes,omitempty"`
}

func (u *Updated) note(format string, args ...any) {
	u.Notes = append(u.Notes, fmt.Sprintf(format, args...))
}

func (u *Update) check() error {
	switch {
	case u.Validation != "" && u.Validation != entry.Unchecked && strings.TrimSpace(u.Found) == "":
		return problem.Usage("--validation %s needs --evidence", u.Validation).
			Next("say what you checked, on which version or source, and what came of it")
	case rewords(u.Disposition) && strings.TrimSpace(u.Text) == "":
		return problem.Usage("--disposition %s needs the new wording", u.Disposition).
			Next("give --claim TEXT; to externalize, say where to look, what to check, and what to do if that fails")
	case u.Disposition == entry.Retire && strings.TrimSpace(u.Reason+u.Found) == "":
		return problem.Usage("retiring a claim needs --reason or --evidence").Next("age alone is no reason")
	}
	return nil
}

// Show returns an entry's claims. A pattern's are those of the entry that an update would go to.
func Show(w *workspace.Workspace, id string) (Updated, error) {
	_, record, err := entryWithClaim(w, id)
	if err != nil {
		return Updated{}, err
	}
	return Updated{ID: record.ID, Claims: append([]entry.Claim{}, record.Claims...)}, nil
}

// entryWithClaim returns the entry that id names or, for a pattern, its newest entry with a claim.
func entryWithClaim(w *workspace.Workspace, id string) (pattern.Pattern, *entry.Record, error) {
	p, record, err := w.Pattern(id)
	if err != nil || record != nil {
		return p, record, err
	}
	if claimed := p.Where(func(r *entry.Record) bool { return len(r.Claims) > 0 }); len(claimed.Entries) > 0 {
		return p, claimed.Latest(), nil
	}
	return p, p.Latest(), nil
}

// Apply records an update, and opens the proposal that its disposition calls for.
func Apply(tx *review.Tx, id string, update Update) (updated Updated, err error) {
	w := tx.W
	if err := cmp.Or(update.check(), w.Clean(&update)); err != nil {
		return updated, err
	}
	p, record, err := entryWithClaim(w, id)
	if err != nil {
		return updated, err
	}
	old, err := findClaim(record, update.Name)
	if err != nil {
		return updated, err
	}
	updated.ID = record.ID
	merged := update.appliedTo(old, w.Now)
	if merged.Watch, err = update.watch(w, old, &updated); err != nil {
		return updated, err
	}
	// The proposal goes first: if it is refused, the claim does not say that the rule was dealt with.
	if err := propose(tx, p, merged, &updated); err != nil {
		return updated, err
	}
	amendment := entry.Amendment{Claim: &merged, Unknown: update.Unknown}
	record.Apply(amendment, w.Now)
	updated.Claims = record.Claims
	if err := tx.Record("Review the claim of "+record.ID, capture.Amending(record, amendment)); err != nil {
		return updated, err
	}
	withdrawn, err := WithdrawDoubted(tx)
	for _, proposal := range withdrawn {
		updated.note("proposal %s is withdrawn: %s", tx.Name(proposal), proposal.Withdrawn.Reason)
	}
	return updated, err
}

// findClaim returns the claim that an update is for, which is empty but for its name if it is new.
func findClaim(record *entry.Record, name string) (entry.Claim, error) {
	var names []string
	for _, claim := range record.Claims {
		if claim.Name == name || (name == "" && len(record.Claims) == 1) {
			return claim, nil
		}
		names = append(names, claim.Name)
	}
	if name == "" && len(names) > 0 {
		return entry.Claim{}, problem.Usage("%s has several claims", record.ID).
			Next("choose one with --name: %s", strings.Join(names, ", "))
	}
	return entry.Claim{Name: name}, nil
}

// appliedTo returns the amendment to store: the update, with its finding added as evidence. New wording resets the
// validation.
func (u Update) appliedTo(old entry.Claim, now time.Time) entry.Claim {
	claim := u.Claim
	claim.Name = old.Name
	if claim.Disposition != "" {
		claim.Reason = cmp.Or(claim.Reason, u.Found)
	}
	if u.Found != "" {
		claim.Evidence = append(claim.Evidence, entry.ClaimEvidence{
			At:     now,
			Text:   u.Found,
			Result: cmp.Or(u.Validation, entry.Unchecked),
		})
	}
	if claim.Text == "" || claim.Text == old.Text {
		return claim
	}
	if old.Text != "" {
		claim.Evidence = append(claim.Evidence, entry.ClaimEvidence{
			At:     now,
			Text:   "The claim was: " + old.Text,
			Result: entry.Unchecked,
		})
	}
	// An earlier check was of the old wording, so it does not apply to the new one.
	replaces := old.Text != "" || rewords(claim.Disposition)
	if replaces && (claim.Validation == "" || claim.Validation == entry.Contradicted) {
		claim.Validation = entry.Unchecked
	}
	return claim
}

func rewords(disposition entry.Disposition) bool {
	return disposition == entry.Revise || disposition == entry.Externalize
}
