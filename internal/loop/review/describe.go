package review

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
)

// ProposalView is a proposal as front ends show it.
type ProposalView struct {
	ID         string         `json:"id"`
	Number     int            `json:"number"`
	State      string         `json:"state"` // open, approved, rejected or withdrawn
	Kind       change.Kind    `json:"kind"`
	Trigger    change.Trigger `json:"trigger"`
	Target     string         `json:"target"`
	Branch     string         `json:"branch"`
	Text       string         `json:"text"`
	Diff       string         `json:"diff"`
	Motivation string         `json:"motivation"`
	Hypothesis string         `json:"hypothesis"`
	Evidence   []string       `json:"evidence"`
	Origin     entry.Origin   `json:"origin"`
	Author     Author         `json:"author,omitempty"`
	WordedBy   string         `json:"wording_entry,omitempty"`
	Project    string         `json:"project,omitempty"`
	Package    string         `json:"package,omitempty"`
	Shared     bool           `json:"shared,omitempty"` // it goes in the project's own repository, and has no branch
	Risk       change.Level   `json:"risk"`
	Effort     change.Level   `json:"effort"`
	Impact     change.Level   `json:"impact"`
	Due        *time.Time     `json:"due"`
	Replaces   string         `json:"replaces,omitempty"`
	Reverts    string         `json:"reverts,omitempty"`
	Revises    string         `json:"revises,omitempty"`
	Revision   string         `json:"revision"`
	Warnings   []string       `json:"warnings"`
	Notes      []string       `json:"notes"`
	// Automatic means that it was committed, and that no person approved it.
	Automatic bool `json:"automatic,omitempty"`
	// Items are the lines of a dream.
	Items []ItemView `json:"items,omitempty"`
	// Dropped are those that were left out of it at review.
	Dropped []ItemView `json:"dropped,omitempty"`
	// Rivals are the proposals and newer rules that a rule repeats or contradicts. Each has a warning too.
	Rivals []Rival `json:"rivals,omitempty"`
	// Guards is the id of a guard's rule, if that is hone's.
	Guards string      `json:"guards,omitempty"`
	Replay *ReplayView `json:"replay,omitempty"`
	// Stale says why approving it now would be refused.
	Stale string `json:"stale,omitempty"`
	// Full means that the reason is the budget. Swap is then a rule that could make room, if there is one.
	Full   bool            `json:"full,omitempty"`
	Swap   *Swap           `json:"swap,omitempty"`
	Budget guidance.Budget `json:"budget,omitzero"`
}

// Standing is its state, in words for a person.
func (p ProposalView) Standing() string {
	if p.Automatic {
		return "applied automatically"
	}
	return p.State
}

// CanShare reports whether it is a project's rule that could go in the project's own repository.
func (p ProposalView) CanShare() bool { return p.Kind.Traits().IsRule && p.Project != "" && !p.Shared }

// Targets lists files that a reviewer might move the rule to.
func (p ProposalView) Targets() []string {
	if p.Shared {
		return []string{change.Agents, change.Claude, change.ProjectFile(p.Project)}
	}
	return change.GuidanceFiles
}

// ViewProposal shows a proposal. An open one's diff is worked out afresh, as approving it would be.
func (v *View) ViewProposal(r *change.Record) ProposalView {
	view := ProposalView{
		ID: r.ID, Number: v.numbers[r.ID], State: "open", Kind: r.Kind, Trigger: r.Trigger, Target: r.Target, Branch: Branch(r.ID),
		Text: r.Text, Diff: r.Patch, Motivation: r.Motivation, Hypothesis: r.Hypothesis, Evidence: append([]string{}, v.evidenceOf(r)...),
		Origin: r.Origin, WordedBy: r.WordedBy, Project: r.Project, Risk: r.Risk, Effort: r.Effort, Impact: r.Impact,
		Replaces: r.Replaces, Reverts: r.Reverts, Warnings: append([]string{}, r.Warnings...), Notes: []string{},
		Revises: r.Revises, Revision: revisionOf(r), Package: r.Package, Shared: r.Shared,
	}
	if r.Shared {
		view.Branch = ""
	}
	view.Items = v.ViewItems(r)
	view.Dropped = v.viewDropped(r)
	view.Author = v.authorOf(r)
	v.describeGuard(r, &view)
	switch {
	case r.Applied != nil:
		view.State = "approved"
		view.Automatic = r.Applied.Via == change.ByPolicy
	case r.Rejected != nil:
		view.State = "rejected"
	case r.Withdrawn != nil:
		view.State = "withdrawn"
	default:
		v.preview(r, &view)
	}
	return view
}

func (v *View) preview(r *change.Record, view *ProposalView) {
	if why := v.RevertWaits(r); why != "" {
		view.Notes = append(view.Notes, "this revert will not apply by itself: "+why)
	} else if due := r.Due(); !due.IsZero() {
		view.Due = &due
	}
	view.Rivals = v.rivalsOf(r)
	view.Warnings = slices.DeleteFunc(view.Warnings, warnsOfWaitingRival) // That one may have been decided since.
	for _, rival := range view.Rivals {
		view.Warnings = append(view.Warnings, rival.String())
	}
	plan, err := v.plan(r)
	if errors.Is(err, guidance.ErrOverBudget) {
		view.Full = true
		view.Swap = v.swapForWaiting(r)
	}
	if err != nil {
		view.Stale = problem.Explain(err)
		return
	}
	view.Diff = plan.Diff
	view.Budget = plan.Budget
	view.Notes = append(view.Notes, plan.Notes...)
	warnings, notes := v.obstacles(&r.Proposal)
	view.Warnings = append(view.Warnings, warnings...)
	view.Notes = append(view.Notes, notes...)
}

// Show views proposals for a person to decide on. That starts the clock of a revert that applies by itself.
func (v *View) Show(records ...*change.Record) ([]ProposalView, error) {
	unseen := func(r *change.Record) bool { return r.Open() && r.GraceDays != nil && r.Shown.IsZero() }
	var err error
	if slices.ContainsFunc(records, unseen) {
		err = v.W.Write(func() error {
			var events []event.Event
			for _, record := range change.Records(records).Where(unseen) {
				events = append(events, Observation(event.ProposalShown, record.ID, nil))
			}
			if _, err := v.W.Append("Show reverts", events...); err != nil {
				return err
			}
			return v.load()
		})
	}
	views := make([]ProposalView, len(records))
	for i, record := range records {
		views[i] = v.ViewProposal(v.Records.Find(record.ID))
	}
	return views, err
}

// ChangeView is a change as front ends show it.
type ChangeView struct {
	ID           string          `json:"id"`
	Kind         change.Kind     `json:"kind"`
	Target       string          `json:"target"`
	Text         string          `json:"text"`
	Commit       gitrepo.Hash    `json:"commit"`
	At           time.Time       `json:"at,omitzero"`
	Status       history.Status  `json:"status"`
	Verdict      verdict.Verdict `json:"verdict"`
	RevertCommit gitrepo.Hash    `json:"revert_commit"`
	ApprovedBy   string          `json:"approved_by"`
	Via          change.Via      `json:"via"`
	Motivation   string          `json:"motivation"`
	Hypothesis   string          `json:"hypothesis"`
	Evidence     []string        `json:"evidence"`
	Pinned       bool            `json:"pinned"`
	// ApprovedCommit is set when a rebase or a squash has given the change another hash.
	ApprovedCommit string `json:"approved_commit,omitempty"`
	Edited         bool   `json:"edited,omitempty"`
	// Unmarked means that the rule's text is in its file without its markers.
	Unmarked      bool   `json:"unmarked,omitempty"`
	RemovedByHand bool   `json:"removed_by_hand,omitempty"`
	SupersededBy  string `json:"superseded_by,omitempty"`
	// OnDisk is "edited", "deleted" or "unmarked" when that was done to an active rule and is not committed yet.
	OnDisk history.DiskEdit `json:"on_disk,omitempty"`
	// Now is what the agent reads in place of Text, after an edit by hand.
	Now string `json:"now,omitempty"`
}

// Current is the wording that the agent reads.
func (c ChangeView) Current() string { return cmp.Or(c.Now, c.Text) }

func editedText(s history.ChangeState) string {
	if s.Status != history.Active || (!s.Edited && s.DiskBody == "") {
		return ""
	}
	return strings.TrimPrefix(cmp.Or(s.DiskBody, s.Body), "- ")
}

// ViewChange shows a change.
func ViewChange(s history.ChangeState) ChangeView {
	if s.Record == nil {
		return ChangeView{}
	}
	view := ChangeView{
		ID: s.ID, Kind: s.Kind, Target: s.Target, Text: s.Text, Commit: s.Commit, Status: s.Status, Verdict: s.Finding().Verdict,
		RevertCommit: s.Removal, Motivation: s.Motivation, Hypothesis: s.Hypothesis, Evidence: append([]string{}, s.Evidence...),
		Pinned: s.Pinned, Edited: s.Edited, RemovedByHand: s.ByHand, SupersededBy: s.SupersededBy, OnDisk: s.OnDisk,
		Unmarked: s.Unmarked, Now: editedText(s),
	}
	if s.Applied != nil {
		view.At = s.Applied.Committed
		view.ApprovedBy = s.Applied.By
		view.Via = s.Applied.Via
		if s.Applied.Commit != string(s.Commit) {
			view.ApprovedCommit = s.Applied.Commit
		}
	}
	return view
}
