// Package claim maintains the reusable inference behind an entry: what it rests on, and when to check it again.
package claim

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/capture"
	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/lesson"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/workspace"
)

// Update is a change to one claim. Empty fields are left as they are.
type Update struct {
	entry.Claim
	// Found is what a check showed, today.
	Found      string
	WatchFiles []string
}

// Updated is an entry's claims after an update.
type Updated struct {
	ID     string        `json:"id"`
	Claims []entry.Claim `json:"claims"`
	// Proposal is opened on the linked rule by revise, externalize and retire.
	Proposal *review.ProposalView `json:"proposal"`
	Note     string               `json:"note,omitempty"`
}

func (u *Update) check() error {
	needsWords := u.Disposition == entry.Revise || u.Disposition == entry.Externalize
	switch {
	case u.Validation != "" && u.Validation != entry.Unchecked && strings.TrimSpace(u.Found) == "":
		return problem.Usage("--validation %s needs --evidence", u.Validation).Next("say what you checked, on which version or source, and what came of it")
	case needsWords && strings.TrimSpace(u.Text) == "":
		return problem.Usage("--disposition %s needs the new wording", u.Disposition).
			Next("give --claim TEXT; to externalize, say where to look, what to check, and what to do if that fails")
	case u.Disposition == entry.Retire && strings.TrimSpace(u.Reason+u.Found) == "":
		return problem.Usage("retiring a claim needs --reason or --evidence").Next("age alone is no reason")
	}
	return nil
}

// Apply records an update, and opens the proposal that its disposition calls for. Call it inside review.Work.
func Apply(d *review.Desk, id string, update Update) (updated Updated, err error) {
	w := d.W
	if err := cmp.Or(update.check(), w.Clean(&update)); err != nil {
		return updated, err
	}
	p, record, err := w.Pattern(id)
	if err != nil {
		return updated, err
	}
	record = cmp.Or(record, p.Latest())
	merged := update.complete(w, record)
	// The proposal goes first: if it is refused, the claim does not say that the rule was dealt with.
	updated.ID = record.ID
	if err := propose(d, p.IDs(), record, merged, &updated); err != nil {
		return updated, err
	}
	amendment := entry.Amendment{Claim: &merged}
	record.Apply(amendment, w.Now)
	_, err = w.Append("Review the claim of "+record.ID, capture.Amending(record, amendment))
	updated.Claims = record.Claims
	return updated, err
}

// complete fills in what follows from the update: the dated evidence, and the state of the watched files.
func (u Update) complete(w *workspace.Workspace, record *entry.Record) entry.Claim {
	claim := u.Claim
	if claim.Name == "" && len(record.Claims) == 1 {
		claim.Name = record.Claims[0].Name
	}
	var old entry.Claim
	if at := slices.IndexFunc(record.Claims, func(c entry.Claim) bool { return c.Name == claim.Name }); at >= 0 {
		old = record.Claims[at]
	}
	if old.Text != "" && claim.Text != "" && claim.Text != old.Text {
		claim.Evidence = append(claim.Evidence, entry.ClaimEvidence{At: w.Now, Text: "The claim was: " + old.Text, Result: entry.Unchecked})
		claim.Validation = cmp.Or(claim.Validation, entry.Unchecked) // What was checked is not what is now claimed.
	}
	if u.Found != "" {
		claim.Evidence = append(claim.Evidence, entry.ClaimEvidence{At: w.Now, Text: u.Found, Result: cmp.Or(u.Validation, entry.Unchecked)})
	}
	paths := u.WatchFiles
	if u.Validation == entry.Verified {
		for _, file := range old.Watch {
			paths = append(paths, file.Path)
		}
	}
	for _, path := range paths {
		if inside, err := filepath.Rel(w.Dir, path); err == nil && filepath.IsLocal(inside) {
			path = inside
		}
		claim.Watch = append(claim.Watch, entry.WatchedFile{Path: filepath.ToSlash(path), Digest: digest(w, path)})
	}
	return claim
}

// digest is "" for a file that is not there, so that its appearing or vanishing counts as a change.
func digest(w *workspace.Workspace, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Dir, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	_, _ = io.Copy(sum, file) // A short read gives another digest, and so a check, which is the safe side.
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

func linkedRule(d *review.Desk, entryIDs []string) (history.Standing, bool) {
	for _, s := range slices.Backward(d.Active()) {
		if slices.ContainsFunc(s.Evidence, func(id string) bool { return slices.Contains(entryIDs, id) }) {
			return s, true
		}
	}
	return history.Standing{}, false
}

func propose(d *review.Desk, entryIDs []string, record *entry.Record, claim entry.Claim, updated *Updated) error {
	if claim.Disposition == "" || claim.Disposition == entry.Retain {
		return nil
	}
	rule, linked := linkedRule(d, entryIDs)
	if !linked {
		updated.Note = "no rule in force came from this entry, so there is no guidance to change"
		return nil
	}
	var opened *change.Record
	p, err := d.W.PatternOf([]string{record.ID})
	switch {
	case err != nil:
	case claim.Disposition == entry.Retire:
		why := claim.Reason
		if len(claim.Evidence) > 0 {
			why = cmp.Or(why, claim.Evidence[len(claim.Evidence)-1].Text)
		}
		opened, err = d.ProposeRevert(rule, review.Undo{Trigger: change.ClaimReview, Reason: "Its claim was retired: " + why, Force: true})
	default:
		opened, err = d.Propose(review.Wish{
			Pattern: p, Lesson: lesson.Lesson{Text: claim.Text, Origin: entry.FromAgent}, Trigger: change.ClaimReview,
			Target: rule.Target, Global: rule.Project == "", Replace: rule.ID,
		})
	}
	if err == nil {
		updated.Proposal = new(d.View(opened))
	}
	return err
}
