package review

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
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
	// Drop names items of a dream to strike, by number or id.
	Drop []string
	// Revision, if given, is the one that the reviewer saw.
	Revision string
	Via      change.Via
}

// EditsRule reports whether the amendment changes a rule's wording or place.
func (a Amendment) EditsRule() bool { return a.Text != "" || a.Target != "" || a.Share || a.Global }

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
	case !amendment.EditsRule():
		return tx.drop(old, amendment.Drop)
	case len(amendment.Drop) > 0:
		return nil, problem.Usage("items cannot be dropped and the wording changed at once").Next("only a dream has items, and only a rule can be reworded")
	}
	if amendment.Share && amendment.Global {
		return nil, problem.Usage("a rule cannot be shared in one project and hold in all").Next("give --share or --global")
	}
	if !old.IsRule() {
		return nil, problem.Refused("%s is a %s, and only a rule's wording and target can be edited", tx.Name(old), old.Kind).
			Next("approve or reject it as it is; once approved, its text can be edited in %s", old.Target)
	}
	if err := cmp.Or(tx.W.Editor.Settled(), tx.W.Clean(&amendment.Text)); err != nil {
		return nil, err
	}
	p, err := tx.redraft(old, amendment)
	if err != nil {
		return nil, err
	}
	if p.Text == old.Text && p.Target == old.Target {
		return old, nil
	}
	return tx.open(p, tx.Decision(event.ProposalWithdrawn, old.ID, change.Closing{Reason: "it was edited, and proposal " + p.ID + " takes its place"}))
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
	if err := v.place(&p, to, RuleRequest{Pattern: evidence, Replace: old.Replaces, KeepBoth: true}); err != nil {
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
	p.Text = p.Scope().Strip(text)
	if p.Text == "" {
		return problem.Usage("the rule has no text").Next("give its wording, or reject the proposal")
	}
	// Deleting the words that name a package, and nothing else, frees the rule from it.
	if text == old.Lesson() {
		p.Package = ""
		return nil
	}
	p.Origin = entry.FromAgent
	p.WordedBy = ""
	p.Warnings = slices.Concat(sanitize.Flags(amendment.Text), sanitize.Rewording(amendment.Text))
	if amendment.Via.InPerson() {
		p.Origin = entry.FromUser
	}
	return nil
}

// redirect changes a proposal's scope as the reviewer asks, and returns where it is to go.
func (v *View) redirect(p *change.Proposal, amendment Amendment) (destination, error) {
	to := destination{target: amendment.Target, topic: lesson.TopicOf(p.Text, nil)}
	if to.target == p.Target && !amendment.Share {
		to.target = ""
	}
	switch {
	case amendment.Share && v.W.Config.Kind == config.Personal:
		p.Shared = true
		p.Project = cmp.Or(p.Project, v.W.CurrentProject())
		if p.Project == "" {
			return to, problem.Refused("the rule belongs to no project").Next("run this inside the repository, or name its file: --target PROJECT:AGENTS.md")
		}
	case amendment.Global && p.Scope() != change.Scope{}:
		p.Shared = false
		p.Project = ""
		p.Package = ""
	case to.target == "":
		return destination{target: p.Target, keepPackage: true}, nil
	case to.target == change.ProjectFile(p.Project): // Any other file of a shared rule is in the repository.
		p.Shared = false
	}
	return to, nil
}
