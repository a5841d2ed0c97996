package cycle

import (
	"slices"

	"hone/internal/capture"
	"hone/internal/event"
	"hone/internal/pattern"
	"hone/internal/review"
)

func age(d *review.Desk, report *Report) error {
	settings := &d.W.Config
	rules := pattern.Ageing{StepDays: [3]int{settings.DemoteDays, settings.StaleDays, settings.CloseDays}, Occurrences: settings.Occurrences}
	patterns, err := d.W.Patterns(1)
	if err != nil {
		return err
	}
	var events []event.Event
	counts := map[pattern.Fade]int{}
	for _, p := range patterns {
		for _, step := range p.Age(rules, d.W.Now) {
			if report.rehearsedPromotionOf(step.Record.ID) {
				continue
			}
			events = append(events, capture.Amending(step.Record, step.Amendment))
			counts[step.Fade]++
		}
	}
	if _, err := d.W.Append("Age entries", events...); err != nil {
		return err
	}
	report.Aged = counts
	return nil
}

// rehearsedPromotionOf reports whether an entry is still pending only because this is a dry run.
func (r *Report) rehearsedPromotionOf(id string) bool {
	return r.DryRun && slices.ContainsFunc(r.Applied, func(o review.Outcome) bool { return slices.Contains(o.Evidence, id) })
}
