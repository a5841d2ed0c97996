// Package report sums up a period in a few lines that an agent can post in a chat.
package report

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
)

// itemsPerSection is how many items a section names.
const itemsPerSection = 5

// Section holds the first few of its items, and counts them all.
type Section[T any] struct {
	Total int `json:"total"`
	Items []T `json:"items"`
}

func sectionOf[T any](all []T) Section[T] {
	return Section[T]{len(all), append([]T{}, all[:min(len(all), itemsPerSection)]...)}
}

// Success is a change that was found effective.
type Success struct {
	review.ChangeView
	Before verdict.Window `json:"before"`
	After  verdict.Window `json:"after"`
	// Judgement is what a person or an agent saw, if the verdict was not measured.
	Judgement string `json:"judgement,omitempty"`
}

// Reversal is a change that was taken out.
type Reversal struct {
	review.ChangeView
	RevertedAt time.Time `json:"reverted_at"`
	Reason     string    `json:"reason"`
	Automatic  bool      `json:"automatic"`
}

// Feature is something that users asked for and do not have yet.
type Feature struct {
	Pattern   string    `json:"pattern"`
	Text      string    `json:"text"`
	Count     int       `json:"count"`
	LastAsked time.Time `json:"last_asked"`
}

// Report is what happened in a period, newest first, and what is still open at its end.
type Report struct {
	Since     time.Time                    `json:"since"`
	Until     time.Time                    `json:"until"`
	Learned   Section[review.ChangeView]   `json:"learned"`
	Worked    Section[Success]             `json:"worked"`
	Reverted  Section[Reversal]            `json:"reverted"`
	Prevented Section[Prevention]          `json:"prevented"`
	Waiting   Section[review.ProposalView] `json:"waiting"`
	Features  Section[Feature]             `json:"features"`
}

// Of sums up the time since a moment. It starts the grace period of each automatic revert that it lists.
func Of(view *review.View, since time.Time) (report Report, err error) {
	report = Report{Since: since, Until: view.W.Now}
	report.addChanges(view)
	if report.Worked, err = worked(view, since); err != nil {
		return report, err
	}
	if report.Prevented, err = prevented(view, since); err != nil {
		return report, err
	}
	if report.Waiting, err = waiting(view); err != nil {
		return report, err
	}
	report.Features, err = features(view)
	return report, err
}

func (report *Report) addChanges(view *review.View) {
	var learned []review.ChangeView
	var reverted []Reversal
	for _, s := range slices.Backward(view.Changes) {
		shown := review.ViewChange(s)
		switch s.Status {
		case history.Active:
			if !shown.At.Before(report.Since) && shown.Via != change.ByGit && shown.Via != change.ByImport {
				learned = append(learned, lessonsIn(s)...)
			}
			for _, item := range s.Items {
				if item.Status == history.Reverted {
					reverted = append(reverted, reversalOf(view, item))
				}
			}
		case history.Reverted:
			reverted = append(reverted, reversalOf(view, s))
		}
	}
	reverted = slices.DeleteFunc(reverted, func(r Reversal) bool { return r.RevertedAt.Before(report.Since) })
	slices.SortStableFunc(learned, func(a, b review.ChangeView) int { return b.At.Compare(a.At) })
	slices.SortStableFunc(reverted, func(a, b Reversal) int { return b.RevertedAt.Compare(a.RevertedAt) })
	report.Learned = sectionOf(learned)
	report.Reverted = sectionOf(reverted)
}

// worked lists the changes found effective since a moment, with today's counts, as `verify` gives them.
func worked(view *review.View, since time.Time) (Section[Success], error) {
	var successes []Success
	newVerifier := sync.OnceValues(func() (*verify.Verifier, error) { return verify.New(view) })
	for _, s := range slices.Backward(view.Changes) {
		found := s.Finding()
		if s.Status != history.Active || found.Verdict != verdict.Effective || found.At.Before(since) {
			continue
		}
		verifier, err := newVerifier()
		if err != nil {
			return Section[Success]{}, err
		}
		now, err := verifier.Report(s)
		if err != nil {
			return Section[Success]{}, err
		}
		successes = append(successes, Success{review.ViewChange(s), now.Before, now.After, found.Evidence})
	}
	return sectionOf(successes), nil
}

// lessonsIn lists a dream's items in force, since its own text only counts them, or else the change itself.
func lessonsIn(s history.ChangeState) (views []review.ChangeView) {
	for _, item := range s.Items {
		if item.Status == history.Active {
			views = append(views, review.ViewChange(item))
		}
	}
	if len(views) == 0 {
		return []review.ChangeView{review.ViewChange(s)}
	}
	return views
}

func reversalOf(view *review.View, s history.ChangeState) Reversal {
	_, noted := s.LedgerRevert(view.Records)
	reversal := Reversal{ChangeView: review.ViewChange(s), RevertedAt: cmp.Or(noted, s.RemovedAt), Reason: "Reverted with git."}
	if s.ByHand {
		reversal.Reason = "Deleted by hand."
	}
	for _, revert := range view.Records.RevertsOf(s.ID) {
		if revert.Applied != nil {
			reversal.Reason = revert.Motivation
			reversal.Automatic = revert.Applied.Via == change.ByPolicy
		}
	}
	return reversal
}

func waiting(view *review.View) (Section[review.ProposalView], error) {
	open := view.Queue()
	views, err := view.Show(open[:min(len(open), itemsPerSection)]...)
	return Section[review.ProposalView]{len(open), views}, err
}

func features(view *review.View) (Section[Feature], error) {
	requests, err := view.W.Index.Requests()
	section := Section[Feature]{Total: len(requests), Items: []Feature{}}
	for _, request := range sectionOf(requests).Items {
		latest, err := view.W.Index.EntriesCalled([]string{request.Latest})
		if err != nil {
			return section, err
		}
		for _, record := range latest[:min(len(latest), 1)] {
			text := cmp.Or(strings.TrimSpace(record.Text), record.Title)
			section.Items = append(section.Items, Feature{request.Pattern, text, request.Count, record.LastOccurred()})
		}
	}
	return section, err
}
