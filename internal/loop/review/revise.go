package review

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// Amendment is a reviewer's edit to an open proposal. What is left empty stays as it is.
type Amendment struct {
	Text, Target string
	// Share moves the rule to its project's own repository. Target is then a file or a package there.
	Share bool
	// Global lifts its limit to a project or a package.
	Global bool
	// Project limits it to a project, in this workspace's own files.
	Project string
	// Replace names a rule in force that is to make room for it.
	Replace string
	// FromFullText means that Text is an edit of the whole wording, so words of scope that it lacks were deleted on purpose.
	FromFullText bool
	// Item names the item of a dream that Text is for.
	Item string
	// Drop names items of a dream to leave out, by number, range or id. Keep names those to leave in.
	Drop, Keep []string
	// Revision, if given, is the one that the reviewer saw.
	Revision string
	Via      change.Via
}

// EditsRule reports whether the amendment changes a rule's wording or place.
func (a Amendment) EditsRule() bool {
	rewords := a.Text != "" && a.Item == ""
	return rewords || a.Target != "" || a.Share || a.Global || a.Project != "" || a.Replace != ""
}

// EditsItems reports whether the amendment changes a dream.
func (a Amendment) EditsItems() bool { return a.Item != "" || len(a.Drop) > 0 || len(a.Keep) > 0 }

// Origin is whose words the amendment's text counts as.
func (a Amendment) Origin() entry.Origin {
	if a.Via.InPerson() {
		return entry.FromUser
	}
	return entry.FromAgent
}

// revisionOf names what an open proposal would do. It changes whenever the added or removed lines do.
func revisionOf(r *change.Record) string { return event.SourceID(r.ID, r.Digest)[:12] }

// Viewed returns an open proposal, provided that it is at a revision; "" accepts any.
func (v *View) Viewed(id, revision string) (*change.Record, error) {
	record, err := v.Find(id)
	if err != nil {
		return nil, err
	}
	if later := v.Successor(record); later != nil {
		return nil, problem.Refused("%s has changed since it was shown: it is now %s", v.Name(record), v.Name(later)).
			Next("nothing was changed; look at it again with `hone diff %s`", later.ID)
	}
	if err := v.mustBeOpen(record); err != nil {
		return nil, err
	}
	if revision != "" && revision != revisionOf(record) {
		return nil, problem.Refused("%s has changed since it was shown: it is at revision %s, not %.20s", v.Name(record), revisionOf(record), revision).
			Next("nothing was changed; look at it again with `hone diff %s`", record.ID)
	}
	return record, nil
}

// Successor returns the latest edit of a proposal that was withdrawn for one, or nil.
func (v *View) Successor(record *change.Record) (latest *change.Record) {
	if record.Withdrawn == nil || record.Applied != nil {
		return nil
	}
	id := record.ID
	for _, later := range v.Records {
		if later.Revises == id {
			latest = later
			id = later.ID
		}
	}
	return latest
}

// MayApprove refuses a way of approving that the setting `approve: in-person` rules out.
func (v *View) MayApprove(via change.Via) error {
	if v.W.Config.Approve != config.InPerson || via.InPerson() || via == change.ByPolicy || v.W.IsDryRun() {
		return nil
	}
	return problem.Refused("this workspace takes approvals only in person (approve: in-person)").
		Next("nothing was changed; ask the user to run `hone review` in a terminal, or `hone ui`")
}

// ApproveAs commits a proposal at the revision that was viewed, after any edit that comes with the approval.
func (tx *Tx) ApproveAs(id string, amendment Amendment) (Outcome, error) {
	if err := tx.MayApprove(amendment.Via); err != nil {
		return Outcome{}, err
	}
	record, err := tx.Revise(id, amendment)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := tx.Approve(record.ID, amendment.Via)
	outcome.Notes = append(outcome.Notes, sanitize.Rewording(amendment.Text)...)
	return outcome, err
}

// Revise changes an open proposal's wording or target. Proposals are immutable, so one with a new
// id and number takes its place; an edit that changes nothing returns the proposal itself.
func (tx *Tx) Revise(id string, amendment Amendment) (*change.Record, error) {
	old, err := tx.Viewed(id, amendment.Revision)
	switch {
	case err != nil:
		return nil, err
	case amendment.EditsItems() && amendment.EditsRule():
		return nil, problem.Usage("a dream's items and a rule cannot be edited at once").Next(`to reword an item: --item N --text "..."`)
	case amendment.EditsItems():
		return tx.reviseItems(old, amendment)
	case !amendment.EditsRule():
		return old, nil
	case amendment.Global && (amendment.Share || amendment.Project != ""):
		return nil, problem.Usage("a rule cannot belong to one project and hold in all").Next("give only one of --share, --project and --global")
	case !old.IsRule():
		return nil, problem.Refused("%s is a %s, and only a rule's wording and target can be edited this way", tx.Name(old), old.Kind).
			Next("%s", howToEdit(old))
	}
	if err := cmp.Or(tx.W.Editor.Settled(), tx.W.Clean(&amendment.Text)); err != nil {
		return nil, err
	}
	p, err := tx.redraft(old, amendment)
	if err != nil {
		return nil, err
	}
	if p.Text == old.Text && p.Target == old.Target && p.Scope() == old.Scope() && p.Replaces == old.Replaces {
		return old, nil
	}
	return tx.open(p, tx.Decision(event.ProposalWithdrawn, old.ID, change.Closing{Reason: "it was edited, and proposal " + p.ID + " takes its place"}))
}

func howToEdit(record *change.Record) string {
	switch {
	case record.HasItems():
		return "name the item to reword with --item N"
	case record.Kind == change.Skill:
		return "give the whole SKILL.md: `hone revise " + record.ID + " --from FILE`"
	}
	return "approve or reject it as it is; once approved, its text can be edited in " + record.Target
}

func (v *View) redraft(old *change.Record, amendment Amendment) (*change.Proposal, error) {
	evidence, err := v.W.PatternOf(old.Evidence)
	if err != nil {
		return nil, err
	}
	p := old.Proposal
	p.Revises = old.ID
	p.Trigger = change.Requested
	p.Text = old.Lesson()
	p.Warnings = sanitize.Flags(old.Text)
	if err := reword(&p, old, amendment); err != nil {
		return nil, err
	}
	to, err := v.redirect(&p, amendment)
	if err != nil {
		return nil, err
	}
	if _, tried, _ := v.heldByDecisions(evidence); len(tried) > 0 {
		p.Warnings = append(p.Warnings, tried[len(tried)-1].String())
	}
	// An edit takes out the rule that the reviewer saw go, and never another.
	p.Replaces = ""
	if err := v.place(&p, to, RuleRequest{Pattern: evidence, Replace: cmp.Or(amendment.Replace, old.Replaces), KeepBoth: true}); err != nil {
		return nil, err
	}
	p.Warnings = slices.DeleteFunc(p.Warnings, func(warning string) bool { return strings.Contains(warning, "proposal "+old.ID) })
	if p.Replaces != "" {
		p.Warnings = append(p.Warnings, "it would replace rule "+p.Replaces)
	}
	return &p, v.complete(&p)
}

// reword gives a proposal the reviewer's wording, if that is new.
func reword(p *change.Proposal, old *change.Record, amendment Amendment) error {
	text := ruleText(amendment.Text)
	if amendment.Text == "" || text == old.Text {
		return nil
	}
	p.Text = old.Scope().Strip(text)
	if p.Text == "" {
		return problem.Usage("the rule has no text").Next("give its wording, or reject the proposal")
	}
	if amendment.FromFullText {
		widenScope(p, old, text)
	}
	// Deleting the words that name a package, and nothing else, frees the rule from it.
	if text == old.Lesson() {
		p.Package = ""
		return nil
	}
	p.Origin = amendment.Origin()
	p.WordedBy = ""
	p.Warnings = slices.Concat(sanitize.Flags(amendment.Text), sanitize.Rewording(amendment.Text))
	return nil
}
