package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	syncPnpm   = "Install packages with pnpm in this repository."
	syncTabs   = "Indent every Makefile recipe using a real tab."
	syncDeploy = "Ask the owner before deploying to staging."
)

type syncCargo struct {
	Events, Entries, Commits int
	Proposals                []string `json:"proposal_branches"`
}

type syncReport struct {
	Branch         string
	FirstPush      bool `json:"first_push"`
	Received, Sent syncCargo
	Incoming       []struct{ Path, Diff string }
	Settled        []struct{ Change, Action, Winner, Reason, Waiting string }
	Notes          []string
	Skipped        []skipped
}

func (s *sandbox) sync(args ...string) syncReport {
	s.t.Helper()
	return ask[syncReport](s, append([]string{"sync"}, args...)...)
}

// syncHub gives a workspace an empty bare repository as its origin, and returns the path.
func (s *sandbox) syncHub() string {
	s.t.Helper()
	hub := filepath.Join(s.home, "hub.git")
	s.git("init", "-q", "--bare", hub)
	s.git("remote", "add", "origin", hub)
	return hub
}

// stockClone clones with plain git onto a machine with a HOME of its own.
func (s *sandbox) stockClone(url string) *sandbox {
	s.t.Helper()
	other := newFolder(s.t)
	other.now = s.now
	other.git("clone", "-q", url, ".")
	return other
}

// syncPair returns two machines that share a workspace, after prepare has run on the first.
func syncPair(t *testing.T, prepare ...func(*sandbox)) (a, b *sandbox, hub string) {
	t.Helper()
	a = newWorkspace(t)
	for _, step := range prepare {
		step(a)
	}
	hub = a.syncHub()
	a.sync("origin")
	return a, a.stockClone(hub), hub
}

func (s *sandbox) later(minutes int) *sandbox {
	s.now = s.now.Add(time.Duration(minutes) * time.Minute)
	return s
}

// sharedState is all that must be the same on machines that are level.
func (s *sandbox) sharedState() map[string]string {
	s.t.Helper()
	var open []string
	for _, p := range s.proposals() {
		open = append(open, p.ID+p.Diff)
	}
	slices.Sort(open)
	return map[string]string{
		"head": s.git("rev-parse", "HEAD"), "status": s.git("status", "--porcelain"), "proposals": strings.Join(open, "\n"),
		"list": s.hone("list", "--json"), "patterns": fmt.Sprint(ask[[]patternRow](s, "patterns", "--all")),
		"changes": s.hone("changes", "--json"), "preferences": s.hone("pref", "list", "--json"),
	}
}

// syncLevel syncs each machine in turn, and all but the last again, and checks that they agree.
func syncLevel(machines ...*sandbox) (reports []syncReport) {
	t := machines[0].t
	t.Helper()
	for _, s := range slices.Concat(machines, machines[:len(machines)-1]) {
		reports = append(reports, s.sync())
	}
	level := func(s *sandbox) string {
		return s.git("rev-parse", "HEAD", "hone/ledger") + s.git("status", "--porcelain")
	}
	want := level(machines[0])
	for _, s := range machines[1:] {
		require.Equal(t, want, level(s))
	}
	return reports
}

func (s *sandbox) statusOfChange(id string) string {
	s.t.Helper()
	changes := s.changes()
	at := slices.IndexFunc(changes, func(c changeRow) bool { return c.ID == id })
	require.GreaterOrEqual(s.t, at, 0, "no change %s", id)
	return changes[at].Status
}

func (s *sandbox) preferenceLines() (lines []string) {
	s.t.Helper()
	for _, p := range ask[[]struct{ Key, Value string }](s, "pref", "list") {
		lines = append(lines, fmt.Sprint(p.Key, "=", p.Value))
	}
	slices.Sort(lines)
	return lines
}
