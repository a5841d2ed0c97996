package compat

import (
	"hone/internal/change"
	"hone/internal/check"
	"hone/internal/movein"
	"hone/internal/review"
	"hone/internal/workspace"
)

// Principle is the action AddPrinciple.
func Principle(w *workspace.Workspace, text string, show func(*review.Desk, *change.Record) error) error {
	return movein.ProposePrinciple(w, text, show)
}

// Memories is the action CheckMemory.
func Memories(d *review.Desk, command string) ([]check.Advice, error) {
	return movein.CheckMemory(d, command)
}
