package cycle

import (
	"cmp"
	"slices"

	"hone/internal/change"
	"hone/internal/claim"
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

// propose goes on past a pattern that cannot be proposed, so that one damaged file does not hold up the rest.
func propose(d *review.Desk, report *Report) error {
	withdrawn, err := claim.WithdrawDoubted(d)
	if err != nil {
		return err
	}
	for _, record := range withdrawn {
		report.Withdrawn = append(report.Withdrawn,
			PassedOver{d.Name(record), change.Summary(record.Text), review.Pass{Hold: review.Blocked, Reason: record.Withdrawn.Reason}})
	}
	patterns, err := candidates(d)
	if err != nil {
		return err
	}
	for _, p := range patterns {
		opened, held, failure := offer(d, p)
		if failure != nil {
			err, held = cmp.Or(err, failure), review.Pass{Hold: review.Blocked, Reason: problem.Explain(failure)}
		}
		if held.Hold != "" {
			report.Skipped = append(report.Skipped, PassedOver{p.ID, change.Summary(p.Latest().Text), held})
			continue
		}
		report.Proposed = append(report.Proposed, d.View(opened))
	}
	return err
}

func offer(d *review.Desk, p pattern.Pattern) (*change.Record, review.Pass, error) {
	wish, held := d.Consider(p, false)
	if held.Hold != "" {
		return nil, held, nil
	}
	if revised, found := claim.Revised(p); found {
		wish.Lesson = revised
	}
	return d.Offer(wish)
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
