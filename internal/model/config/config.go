// Package config reads and edits a workspace's settings.
package config

import (
	"hone/internal/problem"
)

// Format is the version of the settings and the ledger that this build reads and writes.
const Format = 1

// Path is where a workspace keeps its settings.
const Path = ".hone/config.yaml"

// Values of the settings that have a fixed set.
const (
	Personal = "personal"
	Project  = "project"

	// Generic is the host of a workspace that names none.
	Generic = "generic"

	Review = "review"
	Auto   = "auto"

	On        = "on"
	Off       = "off"
	BlockOnce = "block-once"

	Anywhere = "anywhere"
	InPerson = "in-person"
)

// Config is a workspace's settings. keys.go says what each one means.
type Config struct {
	Format int
	Ledger string
	Kind   string
	Host   string
	Apply  string

	Approve, Guard, Snapshot string
	MCPApprove               bool
	HookBudget               int

	DreamDays, SkillSteps, SkillRepeats int

	Occurrences, Sessions, WindowDays int

	BlockBudget, ProjectBudget, OverCapBudget, FileCap, UserFileCap int

	VerifyAfterDays, GraceDays int
	RevertUnproven             bool

	DemoteDays, StaleDays, CloseDays int

	SecretPatterns, SecretExceptions []string

	// Topics holds lines for ParseTopics.
	Topics []string

	// Unknown lists the keys that this build does not know, with their lines.
	Unknown []string
}

// Default returns the settings of a file that sets nothing.
func Default() Config {
	return Config{
		Format: Format, Ledger: "hone/ledger", Kind: Personal, Host: Generic, Apply: Review,
		Approve: Anywhere, Guard: Off, Snapshot: Auto, HookBudget: 1500,
		DreamDays: 7, SkillSteps: 8, SkillRepeats: 3,
		Occurrences: 3, Sessions: 2, WindowDays: 30,
		BlockBudget: 4000, ProjectBudget: 6000, OverCapBudget: 1500, FileCap: 20000, UserFileCap: 4000,
		VerifyAfterDays: 7, GraceDays: 3,
		DemoteDays: 30, StaleDays: 60, CloseDays: 90,
		Topics: defaultTopics(),
	}
}

// CheckFormat refuses data that a later release wrote.
func CheckFormat(format int, what string) error {
	if format > Format {
		return problem.Failed("%s has format version %d, and this hone reads up to %d", what, format, Format).
			Next("upgrade hone; nothing was changed")
	}
	return nil
}
