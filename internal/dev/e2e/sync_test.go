package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSyncFirstPushNeedsTheRemoteNamed(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "learning", syncPnpm)
	assert.Contains(t, s.fails(1, "sync"), "no remote")
	assert.Contains(t, s.fails(1, "sync", "orign"), "no remote or repository orign")
	s.syncHub()

	assert.Contains(t, s.fails(3, "sync"), "would get 1 entry")
	assert.Contains(t, s.hone("sync", "--dry-run"), "your words")
	s.hone("cycle")
	assert.Empty(t, s.git("ls-remote", "origin"))

	first := s.try("sync", "origin")
	assert.Contains(t, first.stderr, "first push to origin: sending 1 entry")
	assert.Contains(t, s.git("ls-remote", "origin"), "hone/ledger")
	assert.Contains(t, s.hone("sync"), "Already level")

	s.git("init", "-q", "--bare", "../public.git")
	s.git("remote", "set-url", "origin", "../public.git")
	s.fails(3, "sync")
	assert.Empty(t, s.git("ls-remote", "origin"))
}

func TestSyncMergesRuleByRuleAndKeepsHashes(t *testing.T) {
	t.Parallel()
	a, b, _ := syncPair(t)
	first := a.addRule(syncPnpm)
	second := b.addRule(syncTabs)
	b.commit("AGENTS.md", strings.Replace(b.read("AGENTS.md"), "Be careful.\n", "Be careful.\nBe brief.\n", 1))
	a.sync()

	before := b.footprint()
	assert.Contains(t, b.hone("sync", "--dry-run"), "+- "+syncPnpm)
	after := b.footprint()
	after["objects"] = before["objects"] // It had to fetch them to show them.
	assert.Equal(t, before, after)

	assert.Contains(t, b.hone("sync"), "+- "+syncPnpm)
	syncLevel(a, b)
	assert.Equal(t, 1, strings.Count(a.read("AGENTS.md"), "hone:begin"))
	assert.Contains(t, a.read("AGENTS.md"), "Be brief.")
	assert.ElementsMatch(t, []changeRow{first, second}, a.changes())
	for _, rule := range []changeRow{second, first} {
		a.git("revert", "--no-edit", rule.Commit)
	}
	syncLevel(a, b)
	assert.NotContains(t, b.read("AGENTS.md"), "\n- ")
}

func TestSyncLeavesOneRuleForOneLesson(t *testing.T) {
	t.Parallel()
	a, b, _ := syncPair(t, func(s *sandbox) { s.logNpmFailure("s1", "s2", "s3") })
	id := a.entries()[0].ID
	a.addRule(syncTabs)
	b.addRule(syncTabs)
	kept := a.approve(ask[proposal](a, "promote", id, "--text", "Use pnpm.", "--target", "AGENTS.md").ID)
	lost := b.later(5).approve(ask[proposal](b, "promote", id, "--text", "Workspace links make npm fail.", "--target", "AGENTS.md").ID)
	a.sync()
	require.Len(t, b.sync("--dry-run").Settled, 1)

	settled := syncLevel(b, a)[0].Settled
	require.Len(t, settled, 1)
	assert.Equal(t, kept.ID, settled[0].Winner)
	assert.Equal(t, 2, strings.Count(a.read("AGENTS.md"), "\n- "))
	assert.Equal(t, "superseded", a.statusOfChange(lost.ID))

	b.hone("revert", kept.ID, "--yes")
	syncLevel(b, a)
	assert.Equal(t, 1, strings.Count(a.read("AGENTS.md"), "\n- "))
}

func TestSyncLeavesOneProposalForOneLesson(t *testing.T) {
	t.Parallel()
	a, b, _ := syncPair(t, func(s *sandbox) { s.logNpmFailure("s1") })
	b = b.with("GIT_AUTHOR_NAME=Other Person").later(5)
	b.logNpmFailure("s2")
	a.hone("promote", a.entries()[0].ID, "--text", "Use pnpm.")
	later := ask[proposal](b, "promote", b.entries()[1].ID, "--text", "Workspace links make npm fail.")
	b.sync()

	assert.Contains(t, a.hone("sync"), "proposed promotion "+later.ID+" for AGENTS.md, by Other Person")
	open := a.proposals()
	require.Len(t, open, 1)
	assert.Equal(t, later.ID, open[0].ID)
	assert.Equal(t, []struct{ By string }{{"Test User <test@example.com>"}, {"Other Person <test@example.com>"}}, ask[[]struct{ By string }](a, "list"))
}

func TestSyncStaleCloneUndoesNoDecision(t *testing.T) {
	t.Parallel()
	var rejected, forgotten proposal
	a, b, _ := syncPair(t, func(s *sandbox) {
		rejected = s.propose(syncDeploy)
		s.hone("log", "learning", "Rotate logs weekly.")
	})
	a.hone("reject", rejected.ID)
	b.approve(rejected.ID)

	a.hone("revert", a.addRule(syncPnpm).ID, "--yes")
	b.addRule(syncPnpm)
	a.git("revert", "--no-edit", a.addRule(syncTabs).Commit)
	b.addRule("Always indent every Makefile recipe using a real tab.")

	entry := a.entries()[slices.IndexFunc(a.entries(), func(e entryRow) bool { return strings.HasPrefix(e.Text, "Rotate") })].ID
	a.hone("forget", entry)
	forgotten = ask[proposal](b, "promote", entry, "--text", "Rotate logs weekly.")

	assert.Contains(t, strings.Join(syncLevel(a, b)[1].Notes, "\n"), forgotten.ID)
	assert.NotContains(t, b.read("AGENTS.md"), "\n- ")
	assert.Empty(t, b.proposals())
	assert.NotContains(t, b.hone("list"), "Rotate")
	for _, c := range b.changes() {
		assert.Equal(t, "reverted", c.Status, c.ID)
	}

	b.addRule(syncPnpm)
	syncLevel(b, a)
	assert.Contains(t, a.read("AGENTS.md"), syncPnpm, "someone who knows of the revert may bring the rule back")
}

func TestSyncPreferences(t *testing.T) {
	t.Parallel()
	a, b, hub := syncPair(t, func(s *sandbox) {
		s.hone("pref", "set", "manager", "npm")
		s.hone("pref", "set", "shell", "bash")
	})
	colleague := a.stockClone(hub).with("GIT_AUTHOR_NAME=Other Person", "GIT_AUTHOR_EMAIL=other@example.com")
	b.later(1).hone("pref", "set", "manager", "yarn")
	b.hone("pref", "set", "shell", "fish")
	a.later(2).hone("pref", "set", "manager", "pnpm")
	a.hone("pref", "unset", "shell")
	colleague.later(3).hone("pref", "set", "manager", "bun")
	a.sync()

	assert.Regexp(t, `later wins: "pnpm" .* over "yarn"`, b.hone("sync"))
	syncLevel(a, b)
	assert.Equal(t, []string{"manager=pnpm"}, b.preferenceLines())
	assert.JSONEq(t, `{"manager": "pnpm"}`, b.read("memory/preferences.json"))
	assert.Empty(t, b.git("status", "--porcelain"))

	assert.Empty(t, colleague.sync().Settled)
	assert.Equal(t, []string{"manager=bun", "manager=pnpm"}, colleague.preferenceLines())
}

func TestSyncKeepsBothLogsAndBothSummaries(t *testing.T) {
	t.Parallel()
	for _, snapshot := range []string{"on", "off"} {
		a, b, _ := syncPair(t, func(s *sandbox) { s.hone("config", "set", "snapshot", snapshot) })
		for name, s := range map[string]*sandbox{"alpha": a, "beta": b} {
			s.hone("note", "A note from "+name)
			s.hone("session", "write", "--session", name, "--task", "The task of "+name)
		}
		a.hone("snapshot")
		a.sync()
		b.sync()

		log := b.read("memory/2026-03-02.md")
		for _, once := range []string{"A note from alpha", "A note from beta", "2026-03-02-001.md", "2026-03-02-002.md", "# 2026-03-02"} {
			assert.Equal(t, 1, strings.Count(log, once), "%s in %s", once, log)
		}
		assert.Equal(t, 2, strings.Count(log, "<!-- hone:digest -->"), log)
		assert.Equal(t, a.read("memory/sessions/2026-03-02-001.md"), b.read("memory/sessions/2026-03-02-001.md"))
		assert.Regexp(t, `(?s)^# Session Summary: 2026-03-02-002\n.*task of beta`, b.read("memory/sessions/2026-03-02-002.md"))
	}
}

func TestSyncStopsAtATrueConflict(t *testing.T) {
	t.Parallel()
	a, b, _ := syncPair(t)
	a.commit("AGENTS.md", "# Agents\n\nBe quick.\n")
	a.addRule(syncPnpm)
	b.commit("AGENTS.md", "# Agents\n\nBe slow.\n")
	a.sync()

	refs := b.git("for-each-ref")
	assert.Regexp(t, `AGENTS.md.*Be slow.*Be quick`, b.fails(3, "sync"))
	assert.Equal(t, "# Agents\n\nBe slow.\n", b.read("AGENTS.md"))
	assert.Equal(t, refs, b.git("for-each-ref"))
	assert.Empty(t, b.git("status", "--porcelain"))
	b.fails(2, "sync", "--keep", "all")

	b.sync("--keep", "mine")
	syncLevel(a, b)
	assert.Regexp(t, `(?s)Be slow.*`+syncPnpm, a.read("AGENTS.md"))
	assert.NotContains(t, a.read("AGENTS.md"), "quick")
}

func TestSyncCarriesUncommittedWork(t *testing.T) {
	t.Parallel()
	a, b, hub := syncPair(t, func(s *sandbox) {
		s.hone("config", "set", "snapshot", "off")
		s.commit("notes.txt", "one\ntwo\nthree\nfour\n")
		s.commit("old.bin", "\x00old")
	})
	a.addRule(syncPnpm)
	a.commit("notes.txt", "ONE\ntwo\nthree\nfour\n")
	a.write("picture.bin", "\x00\x01")
	require.NoError(t, os.Symlink("AGENTS.md", a.path("CLAUDE.md")))
	a.git("rm", "-q", "old.bin")
	a.git("add", ".")
	a.git("commit", "-qm", "Add a picture and a link")
	a.sync()

	b.write("notes.txt", "one\ntwo\nthree\nstaged\n")
	b.git("add", "notes.txt")
	b.write("notes.txt", "one\ntwo\nthree\nstaged\non disk\n")
	b.write("AGENTS.md", "\ufeff# Agents\r\n\r\nBe careful.\r\nA draft")
	b.write("picture.bin", "mine")
	assert.Contains(t, b.fails(3, "sync"), "picture.bin")
	require.NoError(t, os.Rename(b.path("picture.bin"), b.path("mine.bin")))

	b.sync()
	assert.Equal(t, "ONE\ntwo\nthree\nstaged", b.git("show", ":notes.txt"))
	assert.Equal(t, "ONE\ntwo\nthree\nstaged\non disk\n", b.read("notes.txt"))
	assert.Regexp(t, "(?s)^\ufeff# Agents\r\n\r\nBe careful.\r\nA draft\r\n.*"+syncPnpm+"\r\n", b.read("CLAUDE.md"))
	assert.Equal(t, " M AGENTS.md\nMM notes.txt\n?? mine.bin", b.git("status", "--porcelain"))
	assert.NotContains(t, b.in(hub).git("show", "main:AGENTS.md"), "draft")

	a.commit("notes.txt", "ONE\ntwo\nthree\nFOUR\n")
	a.sync()
	assert.Contains(t, b.fails(3, "sync"), "uncommitted work in notes.txt")
	assert.Equal(t, "ONE\ntwo\nthree\nstaged\non disk\n", b.read("notes.txt"))
}

func TestSyncCountsEachOccurrenceOnce(t *testing.T) {
	t.Parallel()
	a, b, hub := syncPair(t)
	c := a.stockClone(hub)
	for name, s := range map[string]*sandbox{"a": a, "b": b, "c": c} {
		s.logNpmFailure(name)
		s.write("../old/.learnings/LEARNINGS.md", oldLogEntry("LRN-20260220-001", "pending", "Tabs matter in a Makefile", syncTabs))
		require.Equal(t, 1, ask[intake](s, "import", "../old").Added)
	}
	syncLevel(a, b, c)
	assert.Len(t, a.entries(), 4)
	patterns := ask[[]patternRow](a, "patterns")
	require.Len(t, patterns, 1)
	assert.Equal(t, []any{3, 3, true}, []any{patterns[0].Count, patterns[0].Sessions, patterns[0].Ready})
}

func TestSyncMergesAFolderThatWasCopiedWithItsGitDirectory(t *testing.T) {
	t.Parallel()
	a, _, _ := syncPair(t, func(s *sandbox) { s.hone("log", "learning", syncPnpm) })
	b := crashCopy(t, a)
	a.hone("log", "learning", syncTabs)
	b.hone("log", "learning", syncDeploy)
	syncLevel(a, b)
	assert.Len(t, b.entries(), 3)
}

func TestSyncDryRunInACloneWithoutTheLedger(t *testing.T) {
	t.Parallel()
	a := newWorkspace(t)
	a.addRule(syncPnpm)
	hub := a.syncHub()
	a.sync("origin")
	b := newFolder(t)
	b.git("clone", "-q", "--single-branch", hub, ".")
	refs := b.git("for-each-ref")

	planned := b.sync("--dry-run")
	assert.Equal(t, refs, b.git("for-each-ref"))
	assert.Equal(t, 1, planned.Received.Entries)
	assert.Equal(t, planned.Received, b.sync().Received)
	assert.Contains(t, b.hone("sync", "--dry-run"), "Already level")
}

func TestSyncDoesNotClaimAJoinThatAConflictStopped(t *testing.T) {
	t.Parallel()
	a := newWorkspace(t)
	b := newWorkspace(t).later(60)
	a.commit("SOUL.md", "Be brief.\n")
	hub := a.syncHub()
	a.sync("origin")
	b.git("checkout", "-q", "--orphan", "apart")
	b.commit("SOUL.md", "Be thorough.\n")
	b.git("branch", "-M", "main")

	stopped := b.try("sync", hub).String()
	assert.Contains(t, stopped, "conflict")
	assert.NotContains(t, stopped, "joined")
	assert.Contains(t, b.hone("sync", hub, "--keep", "mine"), "joined")
}

func TestSyncJoinsWorkspacesThatBeganApart(t *testing.T) {
	t.Parallel()
	a := newWorkspace(t)
	a.addRule(syncPnpm)
	hub := a.syncHub()
	a.sync("origin")
	b := newFolder(t).later(60)
	b.git("init", "-q", "--initial-branch=master")
	b.hone("init", "--auto")
	b.commit("AGENTS.md", "# Agents\n\nBe careful.\n\nNever guess.\n")
	b.addRule(syncTabs)
	b.git("remote", "add", "origin", hub)

	b.fails(3, "sync")
	assert.Contains(t, b.hone("sync", "origin"), "joined")
	syncLevel(a, b)
	assert.Regexp(t, `(?s)Never guess.*`+syncPnpm+`.*`+syncTabs, a.read("AGENTS.md"))
	assert.Contains(t, a.read(".hone/config.yaml"), "apply: auto")
	assert.NotContains(t, a.git("ls-remote", "origin"), "master")

	code := newFolder(t).later(90)
	code.git("init", "-q")
	code.commit("main.go", "package main\n")
	assert.Contains(t, a.fails(3, "sync", code.dir), "another project")
	assert.NotContains(t, code.git("branch"), "hone")
}

func TestSyncSurvivesAKillAtAnyWrite(t *testing.T) {
	t.Parallel()
	a, prepared, hub := syncPair(t, func(s *sandbox) { s.hone("config", "set", "snapshot", "off") })
	a.addRule(syncPnpm)
	a.commit("picture.bin", "\x00\x01")
	a.sync()
	prepared.addRule(syncTabs)
	prepared.write("AGENTS.md", "A draft.\n"+prepared.read("AGENTS.md"))
	fresh := func() *sandbox {
		s := crashCopy(t, prepared)
		require.NoError(t, os.CopyFS(s.path("../hub.git"), os.DirFS(hub)))
		s.git("remote", "set-url", "origin", "../hub.git")
		return s
	}
	var faults []int
	step := 0
	for line := range strings.Lines(fresh().with("HONE_FAULT=list:1").try("sync").stderr) {
		step++
		if *soak || (strings.Contains(line, "rename") && strings.HasSuffix(line, "AGENTS.md\n")) || strings.HasSuffix(line, ".git/index\n") {
			faults = append(faults, step)
		}
	}
	require.NotEmpty(t, faults)
	for _, step := range faults {
		s := fresh()
		s.with(fmt.Sprint("HONE_FAULT=kill:", step)).try("sync")
		s.sync()
		assert.Regexp(t, `(?s)^A draft.*`+syncPnpm+`.*`+syncTabs, s.read("AGENTS.md"), step)
		assert.Equal(t, " M AGENTS.md", s.git("status", "--porcelain"), step)
		assert.Len(t, s.entries(), 2, step)
	}
}
