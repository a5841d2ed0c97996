package review

import (
	"cmp"
	"slices"

	"hone/internal/model/entry"
	"hone/internal/text/similarity"
)

const lessonsListed = 10

// Suggestion is an imported lesson that no guidance has yet.
type Suggestion struct {
	Entry   string `json:"id"`
	Pattern string `json:"pattern"`
	Text    string `json:"text"`
	Count   int    `json:"count"`
	// Proposal is set once it is opened, and Refused if it could not be.
	Proposal string `json:"proposal,omitempty"`
	Refused  string `json:"refused,omitempty"`

	request RuleRequest
	rank    float64
}

// BestLessons returns the ten best unpromoted lessons among the entries imported from some files.
func (v *View) BestLessons(files []string) ([]Suggestion, error) {
	imported, err := v.W.Index.Imported()
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, record := range imported {
		if !record.Forgotten && slices.Contains(files, record.Imported.File) {
			ids = append(ids, record.Pattern)
		}
	}
	slices.Sort(ids)
	patterns, err := v.W.Index.Patterns(slices.Compact(ids)...)
	if err != nil {
		return nil, err
	}
	var all []Suggestion
	waiting := 0
	for _, p := range patterns {
		request, held := v.Consider(p, true)
		if held.Hold == "" {
			// How well a lesson is put counts for more than how much its incident mattered.
			rank := request.Lesson.Quality * request.Lesson.Quality * float64(100+p.Score(v.W.Now))
			all = append(all, Suggestion{Entry: request.Lesson.Entry, Pattern: p.ID, Text: request.Lesson.Text, Count: p.Count(), request: request, rank: rank})
		} else if slices.ContainsFunc(p.Entries, v.isProposed) {
			waiting++
		}
	}
	slices.SortStableFunc(all, func(a, b Suggestion) int { return cmp.Compare(b.rank, a.rank) })
	best := []Suggestion{}
	// Those that wait count among the ten, so that importing again does not pile up more.
	for _, next := range all {
		profile := similarity.Of(next.Text)
		repeats := func(s Suggestion) bool {
			return similarity.Similarity(profile, similarity.Of(s.Text)) >= similarity.Same
		}
		if len(best)+waiting < lessonsListed && !slices.ContainsFunc(best, repeats) {
			best = append(best, next)
		}
	}
	return best, nil
}

func (v *View) isProposed(record *entry.Record) bool {
	for _, citing := range v.citing(record.ID) {
		if citing.Open() {
			return true
		}
	}
	return false
}

// ProposeLessons opens a proposal for each suggestion.
func (tx *Tx) ProposeLessons(suggestions []Suggestion) error {
	for i := range suggestions {
		record, held, err := tx.ProposeOrSwap(suggestions[i].request)
		if err != nil {
			return err
		}
		suggestions[i].Refused = held.Reason
		if record != nil {
			suggestions[i].Proposal = record.ID
		}
	}
	return nil
}
