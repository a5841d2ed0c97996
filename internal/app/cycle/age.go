package cycle

import (
	"maps"
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/config"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
)

func ageing(c *config.Config) pattern.Ageing {
	return pattern.Ageing{StepDays: [3]int{c.DemoteDays, c.StaleDays, c.CloseDays}, Occurrences: c.Occurrences}
}

func age(tx *review.Tx, report *Report) error {
	const eventsPerCommit = 10_000
	due, err := outlooks().Answers(tx.View, fading)
	if err != nil {
		return err
	}
	var events []event.Event
	counts := map[pattern.Fade]int{}
	for i, o := range due {
		patterns, err := tx.W.Index.Patterns(o.Pattern)
		if err != nil {
			return err
		}
		for _, step := range pattern.Join(patterns).Age(ageing(&tx.W.Config), tx.W.Now) {
			if !report.rehearsedPromotionOf(step.Record.ID) {
				events = append(events, capture.Amending(step.Record, step.Amendment))
				counts[step.Fade]++
			}
		}
		if len(events) >= eventsPerCommit || i == len(due)-1 {
			if _, err := tx.W.Append("Age entries", events...); err != nil {
				return err
			}
			events = nil
			report.Aged = maps.Clone(counts)
		}
	}
	return nil
}

// rehearsedPromotionOf reports whether an entry is still pending only because this is a dry run.
func (r *Report) rehearsedPromotionOf(id string) bool {
	return r.DryRun && slices.ContainsFunc(r.Applied, func(o review.Outcome) bool { return slices.Contains(o.Evidence, id) })
}
