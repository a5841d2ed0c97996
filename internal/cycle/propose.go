package cycle

import (
	"slices"

	"hone/internal/change"
	"hone/internal/config"
	"hone/internal/pattern"
	"hone/internal/problem"
	"hone/internal/review"
)

// candidates are the patterns that recur or are critical, highest score first.
func candidates(d *review.Desk) ([]pattern.Pattern, error) {
	recurring, err := d.W.Patterns(min(d.W.Config.Occurrences, 2))
	if err != nil {
		return nil, err
	}
	ids, err := d.W.Index.CriticalPatternIDs()
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		return slices.ContainsFunc(recurring, func(p pattern.Pattern) bool { return p.ID == id })
	})
	critical, err := d.W.Index.Patterns(ids...)
	return append(critical, recurring...), err
}

func propose(d *review.Desk, report *Report) error {
	patterns, err := candidates(d)
	if err != nil {
		return err
	}
	for _, p := range patterns {
		var opened *change.Record
		wish, held := d.Consider(p, false)
		if held.Hold == "" {
			if opened, held, err = d.Offer(wish); err != nil {
				return err
			}
		}
		if opened != nil {
			report.Proposed = append(report.Proposed, d.View(opened))
			continue
		}
		report.Skipped = append(report.Skipped, PassedOver{p.ID, change.Summary(p.Latest().Text), held})
	}
	return nil
}

func autoApply(d *review.Desk, report *Report) error {
	if d.W.Config.Apply != config.Auto {
		return nil
	}
	for _, record := range d.Open().Where(func(r *change.Record) bool { return r.Kind == change.Promotion }) {
		reason, err := d.HeldForReview(record)
		if reason == "" && err == nil {
			var outcome review.Outcome
			if outcome, err = d.Approve(record.ID, change.ByPolicy); err == nil {
				report.Applied = append(report.Applied, outcome)
				continue
			}
		}
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return err
		} else if err != nil {
			reason = problem.Explain(err)
		}
		report.Skipped = append(report.Skipped, PassedOver{record.ID, change.Summary(record.Text), review.Pass{Hold: review.Blocked, Reason: "it waits for review: " + reason}})
	}
	return nil
}
