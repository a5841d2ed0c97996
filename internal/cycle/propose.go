package cycle

import (
	"cmp"

	"hone/internal/change"
	"hone/internal/claim"
	"hone/internal/config"
	"hone/internal/problem"
	"hone/internal/review"
)

// mostWaiting keeps a first cycle over years of history from opening more than anyone could review.
const mostWaiting = 200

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
	candidates, err := ranked(d, candidate)
	if err != nil {
		return err
	}
	waiting := len(d.Open())
	for _, o := range candidates {
		opened, held, failure := offer(d, o, waiting)
		if failure != nil {
			err, held = cmp.Or(err, failure), review.Pass{Hold: review.Blocked, Reason: problem.Explain(failure)}
		}
		if held.Hold != "" {
			report.Skipped = append(report.Skipped, PassedOver{o.Pattern, o.Text, held})
			continue
		}
		report.Proposed, waiting = append(report.Proposed, d.View(opened)), waiting+1
	}
	return err
}

func offer(d *review.Desk, o outlook, waiting int) (*change.Record, review.Pass, error) {
	if o.Hold != "" {
		return nil, o.Pass, nil
	}
	if waiting >= mostWaiting && !o.Critical {
		return nil, review.Pass{Hold: review.Blocked, Reason: "it is ready, but " + review.Plural(waiting, "proposal") + " are waiting; review those first"}, nil
	}
	p, _, err := d.W.Pattern(o.Pattern)
	if err != nil {
		return nil, review.Pass{}, err
	}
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
	for _, record := range d.Open().Where(func(r *change.Record) bool { return r.Kind == change.Promotion || r.Unasked() }) {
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
