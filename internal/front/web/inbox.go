package web

import (
	"cmp"
	"fmt"
	"slices"

	"hone/internal/app/cycle"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/text/strutil"
)

// rejectedShown is how many rejections the inbox offers to undo.
const rejectedShown = 15

type inboxPage struct {
	Proposals []review.ProposalView
	Filters   []filter
	Pager     pager
	Crowding  []string
	// Rejected holds the latest rejections, newest first.
	Rejected change.Records
	// Status has the next step, for an empty inbox.
	Status *cycle.Status
}

func inbox(r request) (page, error) {
	body, err := r.waiting()
	body.Rejected = r.view.Records.Where(func(record *change.Record) bool {
		return record.Rejected != nil && record.Applied == nil && record.Text != ""
	})
	slices.SortFunc(body.Rejected, func(a, b *change.Record) int { return cmp.Compare(b.Rejected.Counter, a.Rejected.Counter) })
	body.Rejected = body.Rejected[:min(len(body.Rejected), rejectedShown)]
	if err == nil && len(body.Proposals) == 0 {
		body.Status, err = cycle.StatusOf(r.view)
	}
	return page{"inbox", "Inbox", "inbox", body}, err
}

// waiting returns the page of the queue that the request asks for.
func (r request) waiting() (body inboxPage, err error) {
	open := r.view.Queue()
	counts := map[change.Kind]int{}
	for _, record := range open {
		counts[record.Kind]++
	}
	body.Filters = filters(r, "kind", change.ReviewedKinds(), counts, func(kind change.Kind) string { return noun(kind) + "s" })
	if kind := change.Kind(r.FormValue("kind")); kind != "" {
		open = open.Where(func(record *change.Record) bool { return record.Kind == kind })
	}
	body.Crowding = r.view.Crowding()
	body.Pager = r.paginate(len(open))
	body.Proposals, err = r.view.Show(open[body.Pager.Offset:body.Pager.End]...)
	return body, err
}

// allPage has every waiting proposal with its changed lines, and one form to decide them.
type allPage struct {
	inboxPage
	Cards []card
	// Notes are those that several proposals have, and that are therefore said once.
	Notes []string
}

type card struct {
	review.ProposalView
	Quotes []quote
}

func showAll(r request) (page, error) {
	const quotesShown = 2
	listed, err := r.waiting()
	if err != nil {
		return page{}, err
	}
	if len(listed.Proposals) == 0 {
		return inbox(r)
	}
	body := allPage{inboxPage: listed}
	counts := map[string]int{}
	for _, p := range listed.Proposals {
		for _, note := range withoutRepeats(p).Notes {
			if counts[note]++; counts[note] == 2 && p.Kind != change.Revert {
				body.Notes = append(body.Notes, note)
			}
		}
	}
	for _, p := range listed.Proposals {
		p = withoutRepeats(p)
		p.Notes = slices.DeleteFunc(p.Notes, func(note string) bool { return slices.Contains(body.Notes, note) })
		quotes, err := quotesOf(r.view, p.Evidence, p.Text)
		if err != nil {
			return page{}, err
		}
		body.Cards = append(body.Cards, card{p, quotes[:min(len(quotes), quotesShown)]})
	}
	return page{"all", "Review all", "inbox", body}, nil
}

func decideSeveral(r submission) (decision, error) {
	var choices []review.Choice
	for _, id := range r.PostForm["shown"] {
		choice := review.Choice{ID: id, Revision: r.PostFormValue("revision-" + id), Approve: r.PostFormValue("choice-"+id) == "approve"}
		if choice.Revision != "" && (choice.Approve || r.PostFormValue("choice-"+id) == "reject") {
			choices = append(choices, choice)
		}
	}
	if len(choices) == 0 {
		return decision{}, problem.Usage("nothing was chosen").Next("mark some proposals to approve or reject")
	}
	var approved, rejected, left []string
	for _, decided := range r.tx.DecideSeveral(choices, change.ByPage) {
		name := decided.ID
		if decided.Record != nil {
			name = fmt.Sprintf("#%d %s", r.view.Number(decided.Record), title(decided.Record))
		}
		switch {
		case decided.Refusal != nil:
			left = append(left, name+" "+sentence(decided.Refusal.Error()))
		case decided.Approve:
			approved = append(approved, fmt.Sprintf("%s `%s`", name, cmp.Or(decided.Outcome.RevertCommit, decided.Outcome.Commit).Short()))
		default:
			rejected = append(rejected, name)
		}
	}
	notices := []notice{
		{Tone: "good", Text: "Committed " + strutil.Plural(len(approved), "proposal") + ":", Lines: approved},
		{Tone: "plain", Text: "Rejected " + strutil.Plural(len(rejected), "proposal") + ", which you can undo below:", Lines: rejected},
		{Tone: "warn", Text: "Could not decide " + strutil.Plural(len(left), "proposal") + ":", Lines: left},
	}
	return decision{notices: slices.DeleteFunc(notices, func(n notice) bool { return len(n.Lines) == 0 })}, nil
}
