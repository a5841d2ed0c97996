package check

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/advice"
	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/review"
	"hone/internal/wording"
)

// decisions is what review has made of one pattern.
type decisions struct {
	// rule is the wording to offer in place of the entries' own.
	rule *history.Standing
	// declined holds the proposals that were rejected, and the rules that were reverted or replaced.
	declined change.Book
}

// decisionsByPattern files a rule whose evidence is all forgotten under its own id, since it is still in force.
func decisionsByPattern(d *review.Desk) (map[string]decisions, error) {
	standings, unproven := map[string]*history.Standing{}, map[string]bool{}
	for i := range d.Changes {
		standings[d.Changes[i].ID] = &d.Changes[i]
	}
	for _, record := range d.Book {
		if record.Kind == change.Revert && record.Applied != nil {
			unproven[record.Reverts] = record.Trigger == change.NoEvidence
		}
	}
	decided := map[string]decisions{}
	for _, record := range d.Book.Where(func(r *change.Record) bool { return r.Kind == change.Promotion }) {
		s := cmp.Or(standings[record.ID], &history.Standing{})
		patterns, err := d.PatternsOf(record)
		if err != nil {
			return nil, err
		}
		if len(patterns) == 0 && s.Status == history.Active {
			patterns = []string{record.ID}
		}
		for _, id := range patterns {
			made := decided[id]
			switch inForce := made.rule != nil && made.rule.Status == history.Active; {
			case s.Status == history.Active, s.Status == history.Reverted && unproven[record.ID] && !inForce:
				made.rule = s
			case s.Status == history.Reverted, s.Status == history.Superseded, record.Applied == nil && record.Rejected != nil:
				if made.declined = append(made.declined, record); !inForce {
					made.rule = nil
				}
			}
			decided[id] = made
		}
	}
	return decided, nil
}

func ruleText(s history.Standing) string {
	return cmp.Or(strings.TrimPrefix(s.Body, "- "), s.Text)
}

// cues returns the commands that the rule names, if it may name one of those given.
func (made decisions) cues(commands []string) (sightings []advice.Sighting) {
	if made.rule == nil {
		return nil
	}
	text := ruleText(*made.rule)
	if slices.ContainsFunc(commands, func(name string) bool { return strings.Contains(text, name) }) {
		for _, cue := range advice.CuesIn(text) {
			sightings = append(sightings, advice.Sighting{Cue: cue})
		}
	}
	return sightings
}

// undeclined returns the entries' remedies. Once the lesson has been turned down, only a new remedy counts.
func (made decisions) undeclined(records []*entry.Record) []advice.Wording {
	if len(made.declined) == 0 {
		return advice.Wordings(records)
	}
	var spent []string
	for _, proposal := range made.declined {
		spent = append(spent, proposal.Text)
	}
	var later []*entry.Record
	for _, record := range records {
		if record.Counter > made.declined[len(made.declined)-1].Opened.Counter {
			later = append(later, record)
		} else if remedy := advice.Remedy(&record.Entry); remedy != "" {
			spent = append(spent, remedy)
		}
	}
	return advice.Wordings(slices.DeleteFunc(later, func(record *entry.Record) bool {
		remedy := advice.Remedy(&record.Entry)
		profile := wording.Of(remedy)
		return slices.ContainsFunc(spent, func(old string) bool {
			return strings.Contains(old, remedy) || wording.Similarity(wording.Of(old), profile) >= wording.Same
		})
	}))
}
