package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"
	"unicode/utf8"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/text/textdiff"
)

type proposalPage struct {
	review.ProposalView
	Opened time.Time
	Closed *change.Closing
	Quotes []quote
	Lines  []dreamItem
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
	// Scopes are the choices of where a rule holds, the present one first.
	Scopes []scopeChoice
	// Enforces is the rule that a guard is for.
	Enforces guards.Rule
}

// draft is what the forms hold. After a refusal it is what the reviewer typed.
type draft struct {
	Text, Target, Scope, Reason string
	// Item is the id of the dream's item that Text is for.
	Item               string
	Editing, Rejecting bool
}

func (r request) draftFor(record *change.Record) draft {
	document, err := skills.Proposed(r.view, record)
	if err != nil {
		document = "" // The proposal is then stale, and says why.
	}
	return draft{
		Text:   cmp.Or(r.PostFormValue("text"), document, record.Text),
		Target: cmp.Or(r.PostFormValue("target"), record.Target),
		Scope:  r.PostFormValue("scope"), Reason: r.PostFormValue("reason"), Item: r.PostFormValue("item"),
		Editing: r.PostForm.Has("text"), Rejecting: r.PostForm.Has("reason"),
	}
}

// scopeChoice is an option of the edit form. Its value is "" for no change, "global", "project:NAME" or "share:NAME".
type scopeChoice struct{ Value, Label string }

func scopesOf(view *review.View, record *change.Record) []scopeChoice {
	if !record.IsRule() {
		return nil
	}
	choices := []scopeChoice{{"", scopeWords(record.Project, record.Package, record.Shared)}}
	for _, project := range view.ProjectsFor(record) {
		if project != record.Project || record.Shared {
			choices = append(choices, scopeChoice{"project:" + project, scopeWords(project, "", false)})
		}
		if project != record.Project || !record.Shared {
			choices = append(choices, scopeChoice{"share:" + project, scopeWords(project, "", true)})
		}
	}
	if record.Scope() != (change.Scope{}) {
		choices = append(choices, scopeChoice{"global", scopeWords("", "", false)})
	}
	return choices
}

func scopeWords(project, folder string, shared bool) string {
	switch place := path.Join(project, folder); {
	case place == "":
		return "everywhere"
	case shared:
		return "in " + place + ", committed to its repository for the team"
	default:
		return "only in " + place
	}
}

// withoutRepeats leaves out the warnings and notes that the page draws in full, as rivals and as a replay.
func withoutRepeats(p review.ProposalView) review.ProposalView {
	var drawn []string
	for _, rival := range p.Rivals {
		drawn = append(drawn, rival.String())
	}
	if p.Replay != nil {
		for _, example := range p.Replay.Examples {
			drawn = append(drawn, example.String())
		}
	}
	isDrawn := func(text string) bool { return slices.Contains(drawn, text) }
	p.Warnings = slices.DeleteFunc(slices.Clone(p.Warnings), isDrawn)
	p.Notes = slices.DeleteFunc(slices.Clone(p.Notes), isDrawn)
	return p
}

// quote is an entry as evidence. Excerpt is the part of a long text that the rule rests on, or "".
type quote struct {
	*entry.Record
	Excerpt string
}

func quotesOf(view *review.View, ids []string, rule string) (quotes []quote, err error) {
	const longestShownWhole = 240
	records, err := review.Evidence(view.W, ids)
	for _, record := range records {
		one := quote{Record: record}
		if utf8.RuneCountInString(record.Text) > longestShownWhole {
			one.Excerpt = review.Quote(record, rule)
		}
		quotes = append(quotes, one)
	}
	return quotes, err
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
		ProposalView: withoutRepeats(views[0]), Opened: record.Opened.At, Closed: cmp.Or(record.Rejected, record.Withdrawn),
		Scopes: scopesOf(view, record), Draft: r.draftFor(record),
	}
	if guard, isGuard := guards.Proposed(record); isGuard {
		body.Enforces = guard.Rule
	}
	body.Lines = itemsOf(view, record)
	body.relate(view, record)
	if next := view.Records.Find(r.PostFormValue("next")); !record.Open() && next != nil && next.Open() {
		body.Next = next.ID
	}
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
	body.Quotes, err = quotesOf(view, body.Evidence, body.Text)
	return page{"proposal", fmt.Sprintf("#%d %s", body.Number, change.Summary(body.Text)), "inbox", body}, err
}

// TypedTextHasNoForm reports whether a refused form held text, and is no longer on the page to show it.
func (p proposalPage) TypedTextHasNoForm() bool {
	if p.State != "open" {
		return p.Draft.Editing || p.Draft.Reason != ""
	}
	isTheItem := func(item dreamItem) bool { return item.ID == p.Draft.Item }
	return p.Draft.Editing && len(p.Lines) > 0 && !slices.ContainsFunc(p.Lines, isTheItem)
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
	if at+1 < len(queue) { // After one that is closed comes the first.
		p.Next = queue[at+1].ID
	}
}
