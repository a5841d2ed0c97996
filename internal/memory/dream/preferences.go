package dream

import (
	"fmt"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/entry"
	"hone/internal/problem"
)

// inferPreferences proposes the standing preferences in recent corrections. For each key, only the last word counts.
func inferPreferences(tx *review.Tx, since time.Time, result *Result) error {
	records, err := tx.W.Index.Recent(since, mostEntries, entry.Correction)
	if err != nil {
		return err
	}
	proposed := proposedEntries(tx.View)
	answered := map[string]bool{}
	for _, record := range records {
		if record.Origin == entry.FromTool || record.Dismissed() || record.Doubt() != "" {
			continue
		}
		for _, inferred := range preference.Infer(record.Text) {
			inferred.Key = preference.KeyFor(tx.View, inferred)
			if answered[inferred.Key] {
				continue
			}
			answered[inferred.Key] = true
			isLater := func(p preference.Preference) bool { return p.At.After(record.At) }
			if proposed[record.ID] || slices.ContainsFunc(preference.History(tx.View, inferred.Key, ""), isLater) {
				continue
			}
			inferred.Origin = record.Origin
			inferred.Evidence = []string{record.ID}
			inferred.Motivation = fmt.Sprintf("Inferred from a correction on %s: %.120q",
				record.At.Format(time.DateOnly), record.Text)
			opened, reason, err := preference.Propose(tx, inferred)
			switch {
			case err != nil && problem.ClassOf(err) == problem.Failure:
				return err
			case err != nil:
				result.Skipped = append(result.Skipped, Skip{Source: record.ID, Reason: problem.Explain(err)})
			case opened == nil:
				result.Skipped = append(result.Skipped, Skip{
					Source: record.ID,
					Reason: reason,
					Text:   inferred.Key + ": " + inferred.Value,
				})
			default:
				result.Preferences = append(result.Preferences, tx.ViewProposal(opened))
			}
		}
	}
	return nil
}
