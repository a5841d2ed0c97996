// Package testreview adds logging, proposing and approving to a test's workspace. It is apart from
// testworkspace so that the packages which loop/review imports can still use that one.
package testreview

import (
	"testing"

	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
)

// Env is a workspace in which a test can do what a reviewer does. Its methods fail the test on any error.
type Env struct {
	*testworkspace.Env
	t testing.TB
}

// New is testworkspace.New.
func New(t testing.TB) *Env {
	t.Helper()
	return &Env{Env: testworkspace.New(t), t: t}
}

// Init is testworkspace.Init.
func Init(t testing.TB, folder *testenv.Folder) *Env {
	t.Helper()
	return &Env{Env: testworkspace.Init(t, folder), t: t}
}

// View returns the proposals and changes as they are now.
func (e *Env) View() *review.View {
	e.t.Helper()
	view, err := review.Open(e.W)
	require.NoError(e.t, err)
	return view
}

// Log does what `hone log` does, and returns the entry's id.
func (e *Env) Log(note capture.Note) string {
	e.t.Helper()
	logged, err := capture.Log(e.W, note)
	require.NoError(e.t, err)
	return logged.ID
}

// Promote proposes an entry as a rule in AGENTS.md, and returns the proposal's id.
func (e *Env) Promote(entryID, rule string) (id string) {
	e.t.Helper()
	require.NoError(e.t, review.Update(e.W, func(tx *review.Tx) error {
		record, err := tx.Promote(review.Promotion{ID: entryID, Text: rule, Target: change.Agents, Global: true})
		if err == nil {
			id = record.ID
		}
		return err
	}))
	return id
}

// ProposeRule logs a correction and promotes it, and returns the proposal's id.
func (e *Env) ProposeRule(rule string) string {
	e.t.Helper()
	return e.Promote(e.Log(capture.Note{Kind: "correction", Text: rule}), rule)
}

// Approve commits a proposal as a person at a terminal would, and returns its id.
func (e *Env) Approve(id string) string {
	e.t.Helper()
	require.NoError(e.t, review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.Approve(id, change.ByTerminal)
		return err
	}))
	return id
}

// Reject rejects a proposal.
func (e *Env) Reject(id string) {
	e.t.Helper()
	require.NoError(e.t, review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.Reject([]string{id}, "not wanted")
		return err
	}))
}

// Revert does what `hone revert` and approving its proposal do.
func (e *Env) Revert(id string) {
	e.t.Helper()
	require.NoError(e.t, review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.RevertNow(id, review.Undo{Trigger: change.Requested}, change.ByTerminal)
		return err
	}))
}
