package cycle

import "hone/internal/review"

// Dreamt is this part of the report.
type Dreamt struct{}

func distil(*review.Desk, *Report) error { return nil }
