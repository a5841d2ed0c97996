package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/text/textdiff"
)

type inboxPage struct {
	Proposals []review.ProposalView
	Filters   []filter
	Pager     pager
	// Entries and Changes choose the advice in an empty inbox.
	Entries, Changes int
}

func inbox(r request) (page, error) {
	open := r.view.Queue()
	counts := map[change.Kind]int{}
	for _, record := range open {
		counts[record.Kind]++
	}
	kinds := change.ReviewedKinds()
	body := inboxPage{Filters: filters(r, "kind", kinds, counts, func(kind change.Kind) string { return noun(kind) + "s" }), Changes: len(r.view.Changes)}
	if kind := change.Kind(r.FormValue("kind")); kind != "" {
		open = open.Where(func(record *change.Record) bool { return record.Kind == kind })
	}
	if len(open) == 0 {
		newest, err := r.view.W.Index.Newest("", "", 0, 1)
		body.Entries = len(newest)
		if err != nil {
			return page{}, err
		}
	}
	var err error
	body.Pager = r.paginate(len(open))
	body.Proposals, err = r.view.Show(open[body.Pager.Offset:body.Pager.End]...)
	return page{"inbox", "Inbox", "inbox", body}, err
}

type proposalPage struct {
	review.ProposalView
	Opened  time.Time
	Closed  *change.Closing
	Entries []*entry.Record
	Lines   []dreamItem
	// Chart is the record of the change that a revert would undo.
	Chart *rateChart
	// Successor is the edit that took its place, and Change what it became or undid.
	Successor, Change string
	// Was and Now compare its wording with the one that it is an edit of.
	Was, Now  []textdiff.Part
	WasTarget string
	// Position and Waiting place it in the inbox, between Previous and Next.
	Position, Waiting int
	Previous, Next    string
	Draft             draft
}

// draft is what the forms hold. After a refusal it is what the reviewer typed.
type draft struct {
	Text, Target, Reason string
	Editing, Rejecting   bool
}

func showProposal(r request) (page, error) {
	view := r.view
	record, err := view.Find(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	// A refused form leads to the proposal as it is now.
	if later := view.Successor(record); later != nil && len(r.PostForm) > 0 {
		record = later
	}
	views, err := view.Show(record)
	if err != nil {
		return page{}, err
	}
	body := proposalPage{
		ProposalView: views[0], Opened: record.Opened.At, Closed: cmp.Or(record.Rejected, record.Withdrawn),
		Draft: draft{
			Text: cmp.Or(r.PostFormValue("text"), record.Text), Target: cmp.Or(r.PostFormValue("target"), record.Target), Reason: r.PostFormValue("reason"),
			Editing: r.PostForm.Has("text"), Rejecting: r.PostForm.Has("reason"),
		},
	}
	body.Lines = itemsOf(view, record)
	body.relate(view, record)
	if s, isRevert := view.ChangeState(record.Reverts); isRevert && s.Measured() {
		var report verify.Report
		if report, body.Chart, err = measure(view, s); err != nil {
			return page{}, err
		}
		// The recorded reason has the counts of the day on which it was opened.
		if record.Trigger == change.Verification && record.Open() {
			body.Motivation = report.Explanation + " " + report.Next
		} else if record.Trigger == change.Verification {
			body.Motivation = report.Explanation
		}
	}
	body.Entries, err = review.Evidence(r.view.W, body.Evidence)
	return page{"proposal", fmt.Sprintf("#%d %s", body.Number, change.Summary(body.Text)), "inbox", body}, err
}

// relate finds the proposals and the change around this one.
func (p *proposalPage) relate(view *review.View, record *change.Record) {
	if later := view.Successor(record); later != nil {
		p.Successor = later.ID
	}
	if record.Applied != nil {
		p.Change = cmp.Or(record.Reverts, record.ID)
	}
	if earlier := view.Records.Find(record.Revises); earlier != nil && record.IsRule() {
		if earlier.Text != record.Text {
			p.Was, p.Now = textdiff.Words(earlier.Text, record.Text)
		}
		if earlier.Target != record.Target {
			p.WasTarget = earlier.Target
		}
	}
	queue := view.Queue()
	at := slices.IndexFunc(queue, func(open *change.Record) bool { return open.ID == record.ID })
	p.Position = at + 1
	p.Waiting = len(queue)
	if at > 0 {
		p.Previous = queue[at-1].ID
	}
	if at >= 0 && at+1 < len(queue) {
		p.Next = queue[at+1].ID
	}
}

// viewed returns the open proposal that a form was drawn from.
func (r request) viewed() (*change.Record, error) {
	revision, err := r.revision()
	if err != nil {
		return nil, err
	}
	record, err := r.view.Viewed(r.PathValue("id"), revision)
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		err = problem.Refused("%w", err).Next("nothing was changed; this is how it stands now")
	}
	return record, err
}

// onward goes to the proposal that followed the one just decided, or else to the inbox.
func (r request) onward(notices ...notice) decision {
	if next := r.view.Records.Find(r.PostFormValue("next")); next != nil && next.Open() {
		return decision{notices, []string{"proposals", next.ID}}
	}
	return decision{notices: notices}
}

func approve(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	outcome, err := r.tx.Approve(record.ID, change.ByPage)
	if err != nil {
		return decision{}, err
	}
	return r.onward(committed(outcome)), nil
}

func committed(o review.Outcome) notice {
	text := fmt.Sprintf("Committed “%s” to %s as `%s`.", change.Summary(o.Text), o.Target, o.Commit.Short())
	if o.Proposal != o.ID && o.RevertCommit != "" {
		text = fmt.Sprintf("Reverted “%s” in commit `%s`.", change.Summary(o.Text), o.RevertCommit.Short())
	}
	return notice{Tone: "good", Text: text, Change: o.ID}
}

func edit(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	// To Revise, no text at all would mean the old one.
	text := cmp.Or(r.PostFormValue("text"), " ")
	amendment := review.Amendment{Text: text, Target: strings.TrimSpace(r.PostFormValue("target")), Via: change.ByPage}
	if r.PostForm.Has("share") {
		amendment = review.Amendment{Share: true, Via: change.ByPage}
	}
	revised, err := r.tx.Revise(record.ID, amendment)
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "good", Text: "Saved. Nothing is committed until you approve the new diff."}
	if revised.ID == record.ID {
		said = notice{Tone: "plain", Text: "The wording and the file are as they were."}
	}
	return decision{[]notice{said}, []string{"proposals", revised.ID}}, nil
}

func reject(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	if _, err := r.tx.Reject([]string{record.ID}, strings.TrimSpace(r.PostFormValue("reason"))); err != nil {
		return decision{}, err
	}
	text := "Rejected “%s”. It will not be proposed again on the same evidence."
	if record.Kind == change.Revert {
		text = "Kept “%s”. hone will not revert it by itself."
	}
	return r.onward(notice{Tone: "plain", Text: fmt.Sprintf(text, change.Summary(record.Text))}), nil
}
