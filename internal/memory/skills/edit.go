package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// Proposed returns the SKILL.md that an open proposal would leave, or "" for a proposal of another kind.
func Proposed(view *review.View, record *change.Record) (string, error) {
	if record.Kind != change.Skill {
		return "", nil
	}
	f, err := readFile(view, record.Target, record)
	return f.text, err
}

// Edit opens a proposal in place of an open one for a skill, with the amendment's text as its SKILL.md.
// Any other file of the skill stays as it was proposed.
func Edit(tx *review.Tx, id string, amendment review.Amendment) (*change.Record, error) {
	old, err := tx.Viewed(id, amendment.Revision)
	if err != nil {
		return nil, err
	}
	if old.Kind != change.Skill {
		return nil, problem.Refused("%s is a %s, not a skill", tx.Name(old), old.Kind).Next("reword a rule with --text")
	}
	f, err := readFile(tx.View, old.Target, old)
	if err := cmp.Or(err, tx.W.Clean(&amendment.Text)); err != nil {
		return nil, err
	}
	text := strings.TrimSpace(plainText([]byte(amendment.Text)))
	if text == strings.TrimSpace(f.text) {
		return old, nil
	}
	name := nameAt(old.Target)
	doc := skilldoc.Parse(text)
	wereThere := skilldoc.Parse(f.text).Problems(name)
	for _, fault := range doc.Problems(name) {
		if !slices.Contains(wereThere, fault) {
			return nil, problem.Usage("the skill %s would not be valid: %s", name, fault).Next("mend that, or reject the proposal")
		}
	}
	f.text = text + "\n"
	p, err := editedProposal(tx.View, old, f)
	if err != nil {
		return nil, err
	}
	p.Origin = amendment.Origin()
	if len(p.Edits) > 1 {
		p.Origin = old.Origin // The other file keeps its words.
	}
	action, _, _ := strings.Cut(old.Text, ": ")
	p.Text = action + ": " + sanitize.Line(doc.Description)
	p.ID = tx.Records.UnusedID(tx.W.Config.Ledger, *p)
	closing := change.Closing{Reason: "it was edited, and proposal " + p.ID + " takes its place"}
	return tx.Submit(p, tx.Decision(event.ProposalWithdrawn, old.ID, closing))
}

// editedProposal copies a proposal with another SKILL.md. The old warnings stay, since the steps that they name may too.
func editedProposal(view *review.View, old *change.Record, f file) (*change.Proposal, error) {
	p := old.Proposal
	p.Trigger = change.Requested
	p.Revises = old.ID
	p.Warnings = slices.Clone(old.Warnings)
	p.Edits = nil
	if err := f.addTo(view, &p); err != nil {
		return nil, err
	}
	for _, edit := range old.Edits {
		if edit.Path != f.path {
			p.Edits = append(p.Edits, edit)
			p.Warnings = append(p.Warnings, "the edit leaves "+path.Base(edit.Path)+" as it was proposed; check that the two still agree")
		}
	}
	if len(p.Edits) == 0 {
		return nil, problem.Refused("that edit leaves the skill as it is on disk").Next("reject the proposal instead")
	}
	p.Warnings = slices.Compact(slices.Sorted(slices.Values(p.Warnings)))
	return &p, nil
}
