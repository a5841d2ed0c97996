package cycle

import "hone/internal/review"

// Drained is this part of the report.
type Drained struct{}

func drain(*review.Desk, *Report) error { return nil }
