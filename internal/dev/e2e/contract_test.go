package e2e

import "github.com/stretchr/testify/require"

// These types spell the JSON contract out apart from the product's own, so that a renamed field fails a test.

type logged struct{ ID, Pattern, Commit string }

type entryRow struct {
	ID, Kind, Text, Status, Priority, At, Session, Pattern, Command string
	Aliases                                                         []string
}

type patternRow struct {
	ID              string
	Count, Sessions int
	Ready           bool
	Entries         []string
}

type proposal struct {
	Text                                                                  string
	ID, Kind, Target, Branch, Diff, Motivation, Risk, Effort, Impact, Due string
	Number                                                                int
	Evidence, Warnings, Notes                                             []string
}

type changeRow struct {
	ID, Kind, Target, Commit, Status, Verdict string
	RevertCommit                              string `json:"revert_commit"`
}

type skipped struct{ Source, Reason string }

type intake struct {
	Added, Known, Updated int
	Skipped               []skipped
}

func (s *sandbox) entries() []entryRow {
	s.t.Helper()
	return ask[[]entryRow](s, "list")
}
func (s *sandbox) proposals() []proposal {
	s.t.Helper()
	return ask[[]proposal](s, "proposals")
}
func (s *sandbox) changes() []changeRow {
	s.t.Helper()
	return ask[[]changeRow](s, "changes")
}

// propose logs a learning and opens a proposal for AGENTS.md with that very text. Flags go to promote.
func (s *sandbox) propose(text string, flags ...string) proposal {
	s.t.Helper()
	id := ask[logged](s, "log", "learning", text).ID
	return ask[proposal](s, append([]string{"promote", id, "--text", text, "--target", "AGENTS.md"}, flags...)...)
}

func (s *sandbox) approve(id string) changeRow {
	s.t.Helper()
	approved := ask[[]changeRow](s, "approve", id)
	require.Len(s.t, approved, 1)
	return approved[0]
}

// addRule proposes and approves a rule.
func (s *sandbox) addRule(text string, flags ...string) changeRow {
	s.t.Helper()
	return s.approve(s.propose(text, flags...).ID)
}

// logNpmFailure logs one failure, with its fix, once in each session.
func (s *sandbox) logNpmFailure(sessions ...string) {
	s.t.Helper()
	for _, session := range sessions {
		s.hone("log", "error", "npm install failed", "--command", "npm install", "--output", "npm error code EUNSUPPORTEDPROTOCOL",
			"--fix", "pnpm install", "--session", session)
	}
}
