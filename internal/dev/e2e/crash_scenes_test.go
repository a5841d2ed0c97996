package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// crashScene is a command to interrupt, and the workspace to interrupt it in.
type crashScene struct {
	name    string
	prepare func(*testing.T) (*sandbox, []string)
	// stepwise commands are several operations, and may stop between two.
	stepwise bool
}

const crashRule = "Install packages with pnpm."

func crashLog(count int) string {
	var log strings.Builder
	for i := range count {
		fmt.Fprintf(&log, "## [LRN-20260301-%03d] insight\n\n**Logged**: 2026-03-01T09:00:00Z\n\n### Summary\nService %d answers on port %d\n\n", i, i, 8000+i)
	}
	return log.String()
}

// crashDirty gives AGENTS.md one staged and one unstaged edit, and stages another file.
func crashDirty(s *sandbox) {
	s.write("AGENTS.md", "Staged.\n"+s.read("AGENTS.md"))
	s.write("notes.txt", "staged\n")
	s.git("add", "AGENTS.md", "notes.txt")
	s.write("AGENTS.md", "Unstaged.\n"+s.read("AGENTS.md"))
}

func crashScenes() []crashScene {
	approve := func(arrange func(*sandbox)) func(*testing.T) (*sandbox, []string) {
		return func(t *testing.T) (*sandbox, []string) {
			s := newWorkspace(t)
			arrange(s)
			return s, []string{"approve", s.propose(crashRule).ID}
		}
	}
	return []crashScene{
		{name: "log", prepare: func(t *testing.T) (*sandbox, []string) {
			s := newWorkspace(t)
			s.hone("log", "learning", "An acknowledged entry")
			return s, []string{"log", "learning", "An interrupted entry"}
		}},
		{name: "approve", prepare: approve(func(*sandbox) {})},
		{name: "approve into a dirty file", prepare: approve(crashDirty)},
		{name: "approve into an untracked file", prepare: approve(func(s *sandbox) {
			s.git("rm", "-q", "--cached", "AGENTS.md")
			s.git("commit", "-q", "-m", "Untrack")
		})},
		{name: "revert", stepwise: true, prepare: func(t *testing.T) (*sandbox, []string) {
			s := newWorkspace(t)
			id := s.addRule(crashRule).ID
			crashDirty(s)
			return s, []string{"revert", id, "--yes"}
		}},
		{name: "import", prepare: func(t *testing.T) (*sandbox, []string) {
			s := newWorkspace(t)
			s.hone("log", "learning", "An acknowledged entry")
			s.write("old/.learnings/LEARNINGS.md", crashLog(60))
			return s, []string{"import", "old"}
		}},
		{name: "cycle", stepwise: true, prepare: crashCycle},
		{name: "init", prepare: func(t *testing.T) (*sandbox, []string) {
			s := newFolder(t)
			s.write("AGENTS.md", "# Agents\n")
			return s, []string{"init"}
		}},
	}
}

// crashCycle is a workspace whose next cycle imports, proposes and applies.
func crashCycle(t *testing.T) (*sandbox, []string) {
	s := newFolder(t)
	s.hone("init", "--auto")
	s.commit("TOOLS.md", "# Tools\n")
	s.passDays(3)
	s.logNpmFailure("a", "b", "c")
	s.write(".learnings/LEARNINGS.md", crashLog(1))
	return s, []string{"cycle"}
}

// crashCopy is much quicker than preparing the same workspace again.
func crashCopy(t *testing.T, from *sandbox) *sandbox {
	s := newFolder(t)
	s.now = from.now
	require.NoError(t, os.CopyFS(s.dir, os.DirFS(from.dir)))
	return s
}

// crashState is all that an operation changes, without the ids that are random.
type crashState struct {
	Head, Index      string
	Disk             map[string]string
	Entries, Changes []string
	Open             int
}

// crashLook asks hone first, which is all the recovery that there is.
func crashLook(s *sandbox) (state crashState) {
	s.t.Helper()
	for _, e := range s.entries() {
		state.Entries = append(state.Entries, e.Text+": "+e.Status)
	}
	slices.Sort(state.Entries)
	state.Head = s.git("ls-tree", "-r", "HEAD")
	state.Index = s.git("ls-files", "--stage")
	state.Disk = s.workFiles()
	for _, c := range s.changes() {
		state.Changes = append(state.Changes, c.Target+": "+c.Status)
	}
	state.Open = len(s.proposals())
	return state
}

func crashLeftovers(s *sandbox) (left []string) {
	require.NoError(s.t, filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".lock", ".new", ".hone-draft"}, filepath.Ext(path)) ||
			filepath.Base(path) == "journal.json" || filepath.Base(filepath.Dir(path)) == "scratch" {
			left = append(left, path)
		}
		return err
	}))
	return left
}

// crashTrial is a prepared scene, with its state before and after an undisturbed run.
type crashTrial struct {
	crashScene
	original      *sandbox
	args          []string
	before, after crashState
	// steps names each write of that run.
	steps []string
}

func (scene crashScene) rehearse(t *testing.T) *crashTrial {
	c := &crashTrial{crashScene: scene}
	c.original, c.args = scene.prepare(t)
	s := crashCopy(t, c.original)
	c.before.Disk = s.workFiles()
	if !c.isInit() {
		c.before = crashLook(c.original)
	}
	r := s.with("HONE_FAULT=list:1").try(c.args...)
	require.Zero(t, r.code, r)
	for line := range strings.Lines(r.stderr) {
		if step, found := strings.CutPrefix(line, "fault injected at "); found {
			c.steps = append(c.steps, step)
		}
	}
	c.after = crashLook(s)
	require.NotEqual(t, c.before, c.after)
	if c.args[0] == "cycle" {
		require.Equal(t, []string{"TOOLS.md: active"}, c.after.Changes)
	}
	return c
}

func (c *crashTrial) isInit() bool { return c.args[0] == "init" }

// check holds a workspace to the guarantees, after the command ended in whatever way.
func (c *crashTrial) check(s *sandbox, r result) {
	t := s.t
	t.Helper()
	t.Logf("exit %d: %s", r.code, r)
	if r.code > 0 {
		assert.Contains(t, r.stderr, "\nnext: ")
	}
	for name, old := range c.before.Disk {
		require.Contains(t, []string{old, c.after.Disk[name]}, s.read(name), "%s is whole even before recovery", name)
	}
	if c.isInit() && r.code != 0 {
		s.hone(c.args...)
	}
	state := crashLook(s)
	require.Empty(t, crashLeftovers(s))
	if r.code != 0 && !assert.ObjectsAreEqual(c.after, state) {
		c.requireAbsent(t, state)
		s.hone(c.args...)
		state = crashLook(s)
	}
	require.Equal(t, c.after, state)
	s.git("commit", "-q", "--allow-empty", "-m", "Plain git still works")
}

func (c *crashTrial) requireAbsent(t *testing.T, state crashState) {
	t.Helper()
	want := c.before
	if c.stepwise {
		if state.Head == c.after.Head {
			want = c.after
		} else {
			require.Subset(t, state.Entries, c.before.Entries)
			want.Entries = state.Entries
			want.Open = state.Open
		}
	}
	require.Equal(t, want, state, "the operation is whole or absent")
}
