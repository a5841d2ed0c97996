package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/store/history"
	"hone/internal/store/index"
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
	kinds uint32 // the marks of Kinds
	// These are by document number, and nil if the filter does not ask.
	area, project []bool
	// rules holds what the ledger knows of each rule, which the index does not.
	rules map[int]ruleFacts
}

type ruleFacts struct {
	at                 time.Time
	project, withdrawn string
	inArea             bool
}

func newSelector(r *ranker, filter Filter) *selector {
	s := &selector{Filter: filter, kinds: kindMarks(filter.Kinds...), rules: map[int]ruleFacts{}}
	if filter.Area != "" {
		s.area = r.documentsWith(facet("area", filter.Area))
	}
	if filter.Project != "" {
		s.project = r.documentsWith(facet("project", filter.Project))
	}
	return s
}

func (s *selector) wantsKind(marks uint32) bool { return len(s.Kinds) == 0 || marks&s.kinds != 0 }

func (s *selector) anyRuleMatches(r *ranker) bool {
	for number, score := range r.wholeScores {
		if score == 0 {
			continue
		}
		if marks := r.outlines.Of(number).Marks; marks&ruleMark != 0 && s.wantsKind(marks) {
			return true
		}
	}
	return false
}

// loadRuleFacts asks the ledger about the rules that match.
func (s *selector) loadRuleFacts(view *review.View, r *ranker) error {
	if !s.anyRuleMatches(r) {
		return nil
	}
	var ids []string
	for _, state := range view.Changes {
		ids = append(ids, facet("id", state.ID))
	}
	holders := r.search.Holders(ids)
	claimed := sync.OnceValues(view.W.Index.WithClaims)
	for i, state := range view.Changes {
		for _, number := range holders[ids[i]] {
			if number >= len(r.wholeScores) || r.wholeScores[number] == 0 {
				continue
			}
			// Without an area to look for, only the few entries with claims bear on a rule.
			evidence, err := claimed()
			if s.Area != "" {
				evidence, err = view.W.Index.EntriesCalled(state.Evidence)
			}
			if err != nil {
				return err
			}
			s.rules[number] = factsOf(state, evidence, s.Area)
		}
	}
	return nil
}

func factsOf(state history.ChangeState, records []*entry.Record, area string) ruleFacts {
	rule := ruleFacts{at: state.Applied.Committed, project: state.Project}
	for _, record := range records {
		if slices.Contains(state.Evidence, record.ID) {
			rule.withdrawn = cmp.Or(record.Disproof(), rule.withdrawn)
			isWanted := func(own string) bool { return facet("area", own) == facet("area", area) }
			rule.inArea = rule.inArea || slices.ContainsFunc(strings.Split(record.Area, ","), isWanted)
		}
	}
	if state.Status == history.Reverted || state.Status == history.Superseded {
		rule.withdrawn = string(state.Status)
	}
	return rule
}

// facts is what the filter and the ranking use: a document's outline, corrected from the ledger if it is a rule.
type facts struct {
	index.Outline
	inArea, inProject bool
}

func (s *selector) factsAbout(number int, outline index.Outline) facts {
	f := facts{outline, s.area != nil && s.area[number], s.project != nil && s.project[number]}
	if outline.Marks&ruleMark == 0 {
		return f
	}
	if rule, known := s.rules[number]; known {
		f.Time = rule.at.Unix()
		f.inArea = rule.inArea
		f.inProject = strings.EqualFold(rule.project, s.Project)
		if rule.project != "" {
			f.Marks |= scopedMark
		}
		if rule.withdrawn != "" {
			f.Marks |= withdrawnMark
		}
	}
	return f
}

func (s *selector) selects(f facts) bool {
	at := time.Unix(f.Time, 0)
	stillHolds := f.Marks&withdrawnMark == 0
	isGlobal := f.Marks&scopedMark == 0
	inArea := s.Area == "" || f.inArea
	inProject := s.Project == "" || f.inProject || (s.Global && isGlobal)
	inPeriod := (s.Since.IsZero() || !at.Before(s.Since)) && (s.Until.IsZero() || at.Before(s.Until))
	return s.wantsKind(f.Marks) && (s.All || stillHolds) && inArea && inProject && inPeriod
}
