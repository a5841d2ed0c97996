// Package testworkspace gives a test a real, initialised workspace with a fixed clock.
// Tests of the packages that app/setup imports can use it from an external test package.
package testworkspace

import (
	"testing"

	"github.com/stretchr/testify/require"

	"hone/internal/app/setup"
	"hone/internal/dev/testenv"
	"hone/internal/model/event"
	"hone/internal/store/workspace"
)

// Agents is the content of the AGENTS.md that New commits.
const Agents = "# Agents\n\nBe careful.\n"

// Env is an open workspace and its folder.
type Env struct {
	*testenv.Folder
	// W is closed when the test ends. Its clock, W.Now, starts at testenv.Now.
	W *workspace.Workspace
	// Warnings collects what the workspace would have told the user.
	Warnings []string

	t testing.TB
}

// New returns a personal workspace in a new repository, with Agents committed as AGENTS.md.
func New(t testing.TB) *Env {
	t.Helper()
	folder := testenv.NewRepo(t)
	folder.Commit("AGENTS.md", Agents)
	return Init(t, folder)
}

// Init does what `hone init` does in a folder that the test has prepared, and opens the workspace.
func Init(t testing.TB, folder *testenv.Folder) *Env {
	t.Helper()
	e := &Env{Folder: folder, t: t}
	options := workspace.Options{
		Now:  testenv.Now,
		Warn: func(message string) { e.Warnings = append(e.Warnings, message) },
	}
	_, err := setup.Init(setup.Request{Dir: folder.Dir}, options)
	require.NoError(t, err)
	e.open(options)
	t.Cleanup(func() { e.W.Close() })
	return e
}

func (e *Env) open(options workspace.Options) {
	e.t.Helper()
	w, err := workspace.Open(e.Dir, options)
	require.NoError(e.t, err)
	e.W = w
	require.NoError(e.t, w.Read())
}

// Reopen replaces W as the next command would, keeping the clock, and returns it.
func (e *Env) Reopen() *workspace.Workspace {
	e.t.Helper()
	e.W.Close()
	e.open(e.W.Options)
	return e.W
}

// PassDays moves the clock on, and reopens the workspace.
func (e *Env) PassDays(days int) {
	e.t.Helper()
	e.W.Now = e.W.Now.AddDate(0, 0, days)
	e.Reopen()
}

// Set does what `hone config set` does, and reopens the workspace.
func (e *Env) Set(name, value string) {
	e.t.Helper()
	_, err := setup.Set(e.W, name, value)
	require.NoError(e.t, err)
	e.Reopen()
}

// Append commits events to the ledger.
func (e *Env) Append(events ...event.Event) {
	e.t.Helper()
	require.NoError(e.t, e.W.Write(func() error {
		_, err := e.W.Append("test", events...)
		return err
	}))
}
