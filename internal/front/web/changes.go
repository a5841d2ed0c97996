package web

import (
	"slices"
	"strings"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/change"
	"hone/internal/store/history"
)

type historyPage struct {
	Changes []changeRow
	Filters []filter
	Pager   pager
}

type changeRow struct {
	verify.Report
	Measured bool
	// IsItem means that it is one item of a dream.
	IsItem bool
}

// historyRows returns the changes, and each item that its dream's row does not speak for.
func historyRows(view *review.View) (rows []history.ChangeState) {
	for _, s := range view.Changes {
		rows = append(rows, s)
		for _, item := range s.Items {
			wasTouched := item.Status == history.Active && (item.Edited || item.OnDisk != "" || item.Pinned != s.Pinned)
			if wasTouched || item.Status != s.Status || (item.Status == history.Reverted && item.Removal != s.Removal) {
				rows = append(rows, item)
			}
		}
	}
	return rows
}

func listChanges(r request) (page, error) {
	var listed []history.ChangeState
	counts := map[history.Status]int{}
	chosen := history.Status(r.FormValue("status"))
	for _, s := range slices.Backward(historyRows(r.view)) {
		counts[s.Status]++
		if chosen == "" || s.Status == chosen {
			listed = append(listed, s)
		}
	}
	slices.SortStableFunc(listed, func(a, b history.ChangeState) int { return b.Applied.Committed.Compare(a.Applied.Committed) })
	statuses := []history.Status{history.Active, history.Reverted, history.Superseded, history.Absent}
	body := historyPage{Filters: filters(r, "status", statuses, counts, asWords), Pager: r.paginate(len(listed))}
	verifier, err := verify.New(r.view)
	if err != nil {
		return page{}, err
	}
	for _, s := range listed[body.Pager.Offset:body.Pager.End] {
		report, err := verifier.Report(s)
		if err != nil {
			return page{}, err
		}
		body.Changes = append(body.Changes, changeRow{report, s.Measured(), s.PartOf != ""})
	}
	return page{"history", "History", "history", body}, nil
}

// changeHead is the top of each of a change's pages.
type changeHead struct {
	review.ChangeView
	Tab string
}

type changePage struct {
	verify.Report
	Head     changeHead
	Chart    *rateChart
	Caveat   string
	Diff     string
	Quotes   []quote
	Measured bool
	// Lines are the items of a dream, and PartOf the dream of an item.
	Lines  []dreamItem
	PartOf string
	// Undone is the revert, if hone made one.
	Undone *change.Record
	// Guard is set for a guard that is on disk.
	Guard *guards.Row
}

func showChange(r request) (page, error) {
	s, err := r.view.FindChange(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	body := changePage{
		Caveat:   verify.Caveat,
		Diff:     s.Patch,
		Measured: s.Measured(),
		Lines:    itemsOf(r.view, s.Record),
		PartOf:   s.PartOf,
	}
	if body.Report, body.Chart, err = measure(r.view, s); err != nil {
		return page{}, err
	}
	body.Head = changeHead{body.ChangeView, "overview"}
	for _, revert := range r.view.Records.RevertsOf(s.ID) {
		if revert.Applied != nil && s.Status == history.Reverted {
			body.Undone = revert
		}
	}
	if body.Guard, err = guardOf(r.view, s); err != nil {
		return page{}, err
	}
	body.Quotes, err = quotesOf(r.view, s.Evidence, s.Text)
	return page{"change", change.Summary(body.Current()), "history", body}, err
}

func guardOf(view *review.View, s history.ChangeState) (*guards.Row, error) {
	if s.Kind != change.Guard {
		return nil, nil
	}
	listed, err := guards.List(view.W)
	if at := slices.IndexFunc(listed, func(row guards.Row) bool { return row.ID == s.ID }); at >= 0 {
		return &listed[at], err
	}
	return nil, err
}

func measure(view *review.View, s history.ChangeState) (report verify.Report, chart *rateChart, err error) {
	verifier, err := verify.New(view)
	if err != nil {
		return report, nil, err
	}
	if report, err = verifier.Report(s); err != nil {
		return report, nil, err
	}
	return report, chartOf(report), nil
}

type revertPage struct {
	Head    changeHead
	Preview review.ProposalView
	Reason  string
}

// undo is the revert that the page makes. It is forced even for a rule that was edited by hand, since the preview
// shows that wording and warns of it.
func (r request) undo() review.Undo {
	return review.Undo{Trigger: change.Requested, Reason: strings.TrimSpace(r.PostFormValue("reason")), Force: true}
}

func previewRevert(r request) (page, error) {
	s, err := r.view.FindChange(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	// The browser's Back button leads here after a revert.
	if s.Status == history.Reverted || s.Status == history.Superseded {
		return showChange(r)
	}
	body := revertPage{Head: changeHead{review.ViewChange(s), "revert"}, Reason: r.undo().Reason}
	body.Preview, err = r.view.PreviewRevert(s, r.undo())
	return page{"revert", "Revert " + change.Summary(s.Text), "history", body}, err
}

func revert(r submission) (decision, error) {
	revision, err := r.revision()
	if err != nil {
		return decision{}, err
	}
	s, err := r.view.FindChange(r.PathValue("id"))
	if err != nil {
		return decision{}, err
	}
	outcome, err := r.tx.RevertAsPreviewed(s, r.undo(), revision, change.ByPage)
	if err != nil {
		return decision{}, err
	}
	return decision{[]notice{committed(outcome)}, []string{"changes"}}, nil
}

func pin(r submission) (decision, error) {
	view, err := r.tx.Pin(r.PathValue("id"), r.PostFormValue("pinned") == "true")
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "plain", Text: "Pinned. It is still measured, but never reverted by itself."}
	if !view.Kind.Traits().Measured {
		said.Text = "Pinned. hone never replaces it by itself."
	}
	if !view.Pinned {
		next, err := verify.NextStep(r.tx.View, view.ID)
		if err != nil {
			return decision{}, err
		}
		said.Text = strings.TrimSpace("Unpinned. " + next)
	}
	return decision{[]notice{said}, []string{"changes", view.ID}}, nil
}
