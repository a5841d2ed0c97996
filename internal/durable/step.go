//go:build !faults

package durable

// Step marks a write that can fail. Builds tagged "faults" can make it do so.
func Step(_, _ string) error { return nil }
