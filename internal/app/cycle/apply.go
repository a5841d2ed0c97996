package cycle

import (
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/problem"
)

func autoApply(tx *review.Tx, report *Report) error {
	if tx.W.Config.Apply != config.Auto {
		return nil
	}
	for _, record := range tx.Waiting().Where(func(r *change.Record) bool { return r.IsRule() || r.Unasked() }) {
		outcome, held, err := applyByPolicy(tx, record)
		switch {
		case err != nil && problem.ClassOf(err) != problem.Refusal:
			return err
		case err != nil:
			held = problem.Explain(err)
		case held == "":
			report.Applied = append(report.Applied, outcome)
			continue
		}
		report.Skipped = append(report.Skipped, PassedOver{
			Source: record.ID, Text: change.Summary(record.Text), SkipReason: blocked("it waits for review: " + held),
		})
	}
	return nil
}

// applyByPolicy commits a proposal, or says why the policy holds it.
func applyByPolicy(tx *review.Tx, record *change.Record) (outcome review.Outcome, held string, err error) {
	if held, err = tx.HeldForReview(record); held != "" || err != nil {
		return outcome, held, err
	}
	outcome, err = tx.Approve(record.ID, change.ByPolicy)
	return outcome, "", err
}
