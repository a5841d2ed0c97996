package cycle

import "hone/internal/review"

// Journal is this part of the report.
type Journal struct{}

func summarise(*review.Desk, *Report) error { return nil }

func suggestSkills(*review.Desk, *Report) error { return nil }

func snapshot(*review.Desk, *Report) error { return nil }
