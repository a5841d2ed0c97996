package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
	"hone/internal/store/history"
	"hone/internal/text/similarity"
)

// decisions is what review has made of one pattern.
type decisions struct {
	// Rule is the wording to offer in place of the entries' own.
	Rule rule `json:",omitzero"`
	// Declined has the wording of the proposals that were rejected, and of the rules that were reverted or replaced.
	Declined []string `json:",omitempty"`
	// DeclinedAt is the ledger's counter when the last of those was proposed.
	DeclinedAt int64 `json:",omitempty"`
}

type rule struct {
	ID, Text, Project, File, WordedBy string       `json:",omitempty"`
	Origin                            entry.Origin `json:",omitempty"`
	Committed                         time.Time

	inForce bool
}

func (made decisions) hasRule() bool { return made.Rule.ID != "" }

// decisionsByPattern files a rule whose evidence is all forgotten under its own id, since it is still in force.
func decisionsByPattern(view *review.View) (map[string]decisions, error) {
	standings := map[string]*history.ChangeState{}
	unproven := map[string]bool{}
	for i := range view.Changes {
		standings[view.Changes[i].ID] = &view.Changes[i]
	}
	for _, record := range view.Records {
		if record.Kind == change.Revert && record.Applied != nil {
			unproven[record.Reverts] = record.Trigger == change.NoEvidence
		}
	}
	decided := map[string]decisions{}
	for _, record := range view.Records.Where(func(r *change.Record) bool { return r.IsRule() }) {
		s := cmp.Or(standings[record.ID], &history.ChangeState{})
		patterns, err := view.PatternsOf(record)
		if err != nil {
			return nil, err
		}
		if len(patterns) == 0 && s.Status == history.Active {
			patterns = []string{record.ID}
		}
		for _, id := range patterns {
			made := decided[id]
			switch inForce := made.Rule.inForce; {
			case s.Status == history.Active, s.Status == history.Reverted && unproven[record.ID] && !inForce:
				made.Rule = ruleOf(view, s)
			case s.Status == history.Reverted, s.Status == history.Superseded, record.Applied == nil && record.Rejected != nil:
				made.Declined = append(made.Declined, record.Text)
				made.DeclinedAt = record.Opened.Counter
				if !inForce {
					made.Rule = rule{}
				}
			}
			decided[id] = made
		}
	}
	return decided, nil
}

func ruleOf(view *review.View, s *history.ChangeState) rule {
	text := cmp.Or(strings.TrimPrefix(s.Body, "- "), s.Text)
	if text != s.Text { // It was edited by hand.
		text = view.W.Secrets.Redact(text)
	}
	if s.Package != "" {
		text = change.Scope{Package: s.Package}.Prefix() + s.Scope().Strip(text)
	}
	return rule{
		ID: s.ID, Text: text, Project: s.Project, File: s.Target, WordedBy: s.WordedBy, Origin: s.Origin,
		Committed: s.Applied.Committed, inForce: s.Status == history.Active,
	}
}

// undeclined returns the entries' remedies. Once the lesson has been turned down, only a new remedy counts.
func (made decisions) undeclined(records []*entry.Record) []cmdmatch.Wording {
	if len(made.Declined) == 0 {
		return cmdmatch.Wordings(records)
	}
	spent := slices.Clone(made.Declined)
	var later []*entry.Record
	for _, record := range records {
		if record.Counter > made.DeclinedAt {
			later = append(later, record)
		} else if remedy := cmdmatch.Remedy(&record.Entry); remedy != "" {
			spent = append(spent, remedy)
		}
	}
	return cmdmatch.Wordings(slices.DeleteFunc(later, func(record *entry.Record) bool {
		remedy := cmdmatch.Remedy(&record.Entry)
		profile := similarity.Of(remedy)
		return slices.ContainsFunc(spent, func(old string) bool {
			return strings.Contains(old, remedy) || similarity.Similarity(similarity.Of(old), profile) >= similarity.Same
		})
	}))
}
