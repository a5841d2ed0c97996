package recall

import (
	"cmp"
	"slices"
	"strings"
	"sync"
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
	times                                            []int64
	withdrawn, area, project, scoped, ofKind, isRule []bool
	// rules holds what the ledger knows of each rule, which the index does not.
	rules map[int]ruleFacts
}

type ruleFacts struct {
	at                 time.Time
	project, withdrawn string
	inArea             bool
}

func newSelector(d *review.Desk, r *ranker, filter Filter) (*selector, error) {
	var kinds, ids []string
	for _, kind := range filter.Kinds {
		kinds = append(kinds, kindFacet(kind))
	}
	s := &selector{
		Filter: filter, times: r.column(timeColumn), withdrawn: r.having(withdrawnFacet), ofKind: r.having(kinds...),
		area: r.having(facet("area", filter.Area)), project: r.having(facet("project", filter.Project)), scoped: r.having(scopedFacet),
		isRule: r.having(), rules: map[int]ruleFacts{},
	}
	for _, standing := range d.Changes {
		ids = append(ids, facet("id", standing.ID))
	}
	holders, claimed := r.search.Holders(ids), sync.OnceValues(d.W.Index.WithClaims)
	for i, standing := range d.Changes {
		for _, number := range holders[ids[i]] {
			if number >= len(r.wholeScores) || r.wholeScores[number] == 0 {
				continue
			}
			// Without an area to look for, only the few entries with claims bear on a rule.
			evidence, err := claimed()
			if filter.Area != "" {
				evidence, err = d.W.Index.EntriesCalled(standing.Evidence)
			}
			if err != nil {
				return nil, err
			}
			facts := factsOf(standing, evidence, filter.Area)
			s.rules[number], s.isRule[number], s.times[number] = facts, true, facts.at.Unix()
		}
	}
	return s, nil
}

func factsOf(standing history.Standing, records []*entry.Record, area string) ruleFacts {
	facts := ruleFacts{at: standing.Applied.Committed, project: standing.Project}
	for _, record := range records {
		if slices.Contains(standing.Evidence, record.ID) {
			facts.withdrawn = cmp.Or(claimWithdrawal(record), facts.withdrawn)
			facts.inArea = facts.inArea ||
				slices.ContainsFunc(strings.Split(record.Area, ","), func(own string) bool { return facet("area", own) == facet("area", area) })
		}
	}
	if standing.Status == history.Reverted || standing.Status == history.Superseded {
		facts.withdrawn = string(standing.Status)
	}
	return facts
}

func (s *selector) isWithdrawn(number int) bool {
	return s.withdrawn[number] || s.isRule[number] && s.rules[number].withdrawn != ""
}

func (s *selector) selects(number int) bool {
	inArea, inProject, scoped := s.area[number], s.project[number], s.scoped[number]
	if s.isRule[number] {
		rule := s.rules[number]
		inArea, inProject, scoped = rule.inArea, strings.EqualFold(rule.project, s.Project), rule.project != ""
	}
	at := time.Unix(s.times[number], 0)
	return (s.All || !s.isWithdrawn(number)) && (s.Area == "" || inArea) && (s.Project == "" || inProject || (s.Global && !scoped)) &&
		(s.Since.IsZero() || !at.Before(s.Since)) && (s.Until.IsZero() || at.Before(s.Until)) && (len(s.Kinds) == 0 || s.ofKind[number])
}
