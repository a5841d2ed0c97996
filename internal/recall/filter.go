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
	// Each of these is by document number, and nil if the filter does not ask.
	withdrawn, area, project, scoped, ofKind []bool
	// isRule tells the documents that the index has as rules.
	isRule []bool
	// rules holds what the ledger knows of each rule, which the index does not.
	rules map[int]ruleFacts
}

type ruleFacts struct {
	at                 time.Time
	project, withdrawn string
	inArea             bool
}

func newSelector(r *ranker, filter Filter) *selector {
	s := &selector{Filter: filter, withdrawn: r.having(withdrawnFacet), isRule: r.having(kindFacet(Rule)), rules: map[int]ruleFacts{}}
	if len(filter.Kinds) > 0 {
		var kinds []string
		for _, kind := range filter.Kinds {
			kinds = append(kinds, kindFacet(kind))
		}
		s.ofKind = r.having(kinds...)
	}
	if filter.Area != "" {
		s.area = r.having(facet("area", filter.Area))
	}
	if filter.Project != "" {
		s.project, s.scoped = r.having(facet("project", filter.Project)), r.having(scopedFacet)
	}
	return s
}

// selectsNothing reports whether the index has no document of the kinds asked for.
func (s *selector) selectsNothing() bool { return s.ofKind != nil && !slices.Contains(s.ofKind, true) }

func (s *selector) anyRuleMatches(r *ranker) bool {
	for number, isRule := range s.isRule {
		if isRule && r.wholeScores[number] > 0 && (s.ofKind == nil || s.ofKind[number]) {
			return true
		}
	}
	return false
}

// learnRules asks the ledger about the rules that match.
func (s *selector) learnRules(d *review.Desk, r *ranker) error {
	if !s.anyRuleMatches(r) {
		return nil
	}
	var ids []string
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
			if s.Area != "" {
				evidence, err = d.W.Index.EntriesCalled(standing.Evidence)
			}
			if err != nil {
				return err
			}
			s.rules[number] = factsOf(standing, evidence, s.Area)
		}
	}
	return nil
}

func factsOf(standing history.Standing, records []*entry.Record, area string) ruleFacts {
	facts := ruleFacts{at: standing.Applied.Committed, project: standing.Project}
	for _, record := range records {
		if slices.Contains(standing.Evidence, record.ID) {
			facts.withdrawn = cmp.Or(record.Disproof(), facts.withdrawn)
			facts.inArea = facts.inArea ||
				slices.ContainsFunc(strings.Split(record.Area, ","), func(own string) bool { return facet("area", own) == facet("area", area) })
		}
	}
	if standing.Status == history.Reverted || standing.Status == history.Superseded {
		facts.withdrawn = string(standing.Status)
	}
	return facts
}

func (s *selector) ruleAt(number int) (rule ruleFacts, known bool) {
	if s.isRule[number] {
		rule, known = s.rules[number]
	}
	return rule, known
}

func (s *selector) isWithdrawn(number int) bool {
	return s.withdrawn[number] || s.isRule[number] && s.rules[number].withdrawn != ""
}

func (s *selector) selects(number int, at time.Time) bool {
	return (s.All || !s.isWithdrawn(number)) && (s.ofKind == nil || s.ofKind[number]) && s.inArea(number) && s.inProject(number) &&
		(s.Since.IsZero() || !at.Before(s.Since)) && (s.Until.IsZero() || at.Before(s.Until))
}

func (s *selector) inArea(number int) bool {
	if s.Area == "" {
		return true
	}
	if rule, known := s.ruleAt(number); known {
		return rule.inArea
	}
	return s.area[number]
}

func (s *selector) inProject(number int) bool {
	if s.Project == "" {
		return true
	}
	if rule, known := s.ruleAt(number); known {
		return strings.EqualFold(rule.project, s.Project) || s.Global && rule.project == ""
	}
	return s.project[number] || s.Global && !s.scoped[number]
}
