package e2e

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type initResult struct {
	Workspace, Kind, Ledger string
	Created                 bool
	Warnings                []string
}

func TestInitSituations(t *testing.T) {
	t.Parallel()
	codeRepository := func(s *sandbox) {
		s.git("init", "-q")
		s.commit("main.go", "package main\n")
	}
	for name, tc := range map[string]struct {
		prepare           func(*sandbox)
		dir, kind, status string
		warns             bool
	}{
		"empty folder": {prepare: func(*sandbox) {}, kind: "personal"},
		"code repository": {kind: "project", warns: true, status: " M main.go\nA  new.go", prepare: func(s *sandbox) {
			codeRepository(s)
			s.write("main.go", "package main // edited\n")
			s.write("new.go", "package main\n")
			s.git("add", "new.go")
		}},
		"repository with no commits": {kind: "personal", status: "A  AGENTS.md\n?? SOUL.md", prepare: func(s *sandbox) {
			s.git("init", "-q")
			s.write("AGENTS.md", "# Agents\n")
			s.write("SOUL.md", "# Soul\n")
			s.git("add", "AGENTS.md")
		}},
		"subfolder of a code repository": {prepare: codeRepository, dir: "agents/helper", kind: "personal", warns: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFolder(t)
			tc.prepare(s)
			first := ask[initResult](s, "init", s.path(tc.dir))
			assert.Equal(t, initResult{s.path(tc.dir), tc.kind, "hone/ledger", true, first.Warnings}, first)
			assert.Equal(t, tc.status, s.git("status", "--porcelain"))
			assert.Equal(t, s.in(tc.dir).path(".hone/config.yaml"), s.path(s.git("show", "--format=", "--name-only")))

			refs := s.git("for-each-ref")
			again := s.try("init", s.path(tc.dir))
			assert.Contains(t, again.stdout, "already")
			assert.Equal(t, refs, s.git("for-each-ref"))
			if tc.warns {
				assert.Contains(t, again.stderr, "git push --all")
			} else {
				assert.Empty(t, again.stderr)
			}
			assert.Equal(t, "active", s.in(tc.dir).addRule("Install packages with pnpm.").Status)
		})
	}
}

func TestInitNeedsNoGitIdentity(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.write("../.gitconfig", "[user]\n\tuseConfigOnly = true\n")
	s.hone("init")
	rule := s.addRule("Install packages with pnpm.")
	s.hone("revert", rule.ID, "--yes")
	assert.Equal(t, "reverted", s.changes()[0].Status)
	assert.NotContains(t, s.read(".git/config"), "[user]")
}

func TestInitKeepsSettings(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "promote.occurrences", "5")
	settings := s.read(".hone/config.yaml")
	refs := s.git("for-each-ref")
	assert.Contains(t, s.try("init", "--auto").stderr, "config set apply auto")
	assert.Equal(t, settings, s.read(".hone/config.yaml"))

	require.NoError(t, os.RemoveAll(s.path(".hone")))
	assert.False(t, ask[initResult](s, "init").Created)
	assert.Equal(t, settings, s.read(".hone/config.yaml"))
	assert.Equal(t, refs, s.git("for-each-ref"))
}

func TestInitInAnIgnoredFolderMakesItsOwnRepository(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.git("init", "-q")
	head := s.commit(".gitignore", "/*\n!/.gitignore\n")
	s.hone("init", "agent")
	s.in("agent").addRule("Install packages with pnpm.")
	assert.DirExists(t, s.path("agent/.git"))
	assert.Equal(t, head, s.git("for-each-ref", "--format=%(objectname)"))
}

func TestInitWithANewLedgerKnowsTheRulesOnFile(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.addRule("When `npm install` fails, use `pnpm install`.")
	require.NoError(t, os.RemoveAll(s.path(".git")))
	s.fails(1, "init")
	s.hone("init", "--new-ledger")
	assert.Equal(t, ".hone/config.yaml", s.git("ls-files"))
	s.logNpmFailure("a", "b", "c")
	assert.Contains(t, s.hone("cycle"), "says it already")
}

func TestInitTwoWorkspacesInOneRepository(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.git("init", "-q")
	assert.Equal(t, "hone/ledger", ask[initResult](s, "init", "one").Ledger)
	assert.Equal(t, "hone/ledger-two", ask[initResult](s, "init", "two").Ledger)
	one := s.in("one")
	two := s.in("two")
	first := one.propose("Install packages with pnpm.")
	second := two.propose("Install packages with pnpm.")
	assert.NotEqual(t, first.Branch, second.Branch)

	one.approve(first.ID)
	assert.Empty(t, two.changes())
	assert.Len(t, two.entries(), 1)
	two.approve(second.ID)
	one.hone("revert", first.ID, "--yes")
	assert.Equal(t, "active", two.changes()[0].Status)
	assert.Contains(t, s.read("two/AGENTS.md"), "pnpm")
	assert.NotContains(t, s.read("one/AGENTS.md"), "pnpm")
}
