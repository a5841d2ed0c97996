//go:build !faults

package fsutil

// Step marks a write that can fail. Builds tagged "faults" can make it do so.
func Step(_, _ string) error { return nil }
