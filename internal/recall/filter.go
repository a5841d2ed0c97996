package recall

import (
	"slices"
	"strings"
	"time"

	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/review"
)

// Filter narrows a search. A zero field lets everything through.
type Filter struct {
	// Kinds lets through any of these. A rule also counts as the kind of its file.
	Kinds         []Kind
	Area, Project string
	// Global lets through, beside Project's own, whatever belongs to no project.
	Global bool
	// Since is included and Until is not.
	Since, Until time.Time
	// All brings in, marked, what was forgotten, reverted, superseded, contradicted or retired.
	All bool
}

// selector applies a filter by document number, so that nothing has to be loaded to be left out.
type selector struct {
	Filter
	times, withdrawn, area, project, scoped []int64
	kinds                                   [][]int64
	// rules holds what the ledger knows of each rule, which the index does not.
	rules map[int]ruleFacts
}

type ruleFacts struct {
	at                 time.Time
	project, withdrawn string
	inArea             bool
}

func newSelector(d *review.Desk, r *ranker, filter Filter) (*selector, error) {
	s := &selector{
		Filter: filter, times: r.column(timeColumn), withdrawn: r.column(withdrawnFacet), rules: map[int]ruleFacts{},
		area: r.column(facet("area", filter.Area)), project: r.column(facet("project", filter.Project)), scoped: r.column(scopedFacet),
	}
	for _, kind := range filter.Kinds {
		s.kinds = append(s.kinds, r.column(kindFacet(kind)))
	}
	for _, standing := range d.Changes {
		for _, p := range r.postings(facet("id", standing.ID)) {
			if r.wholeScores[p.Document] == 0 {
				continue
			}
			facts, err := factsOf(d, standing, filter.Area)
			if err != nil {
				return nil, err
			}
			s.rules[p.Document], s.times[p.Document] = facts, facts.at.Unix()
		}
	}
	return s, nil
}

func factsOf(d *review.Desk, standing history.Standing, area string) (ruleFacts, error) {
	facts := ruleFacts{at: standing.Applied.Committed, project: standing.Project}
	evidence, err := d.W.Index.EntriesCalled(standing.Evidence)
	for _, record := range evidence {
		if reason := claimWithdrawal(record); reason != "" {
			facts.withdrawn = reason
		}
	}
	facts.inArea = slices.ContainsFunc(evidence, func(r *entry.Record) bool {
		return slices.ContainsFunc(strings.Split(r.Area, ","), func(own string) bool { return facet("area", own) == facet("area", area) })
	})
	if standing.Status == history.Reverted || standing.Status == history.Superseded {
		facts.withdrawn = string(standing.Status)
	}
	return facts, err
}

func (s *selector) selects(number int) bool {
	withdrawn, inArea, inProject, scoped := s.withdrawn[number] != 0, s.area[number] != 0, s.project[number] != 0, s.scoped[number] != 0
	if rule, isRule := s.rules[number]; isRule {
		withdrawn, inArea = withdrawn || rule.withdrawn != "", rule.inArea
		inProject, scoped = strings.EqualFold(rule.project, s.Project), rule.project != ""
	}
	at := time.Unix(s.times[number], 0)
	return (s.All || !withdrawn) && (s.Area == "" || inArea) && (s.Project == "" || inProject || (s.Global && !scoped)) &&
		(s.Since.IsZero() || !at.Before(s.Since)) && (s.Until.IsZero() || at.Before(s.Until)) &&
		(len(s.kinds) == 0 || slices.ContainsFunc(s.kinds, func(column []int64) bool { return column[number] != 0 }))
}
