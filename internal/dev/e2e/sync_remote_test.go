package e2e

import (
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// serveGit serves the repositories in a folder with git http-backend on loopback, to the user "me". It calls beforePush as each push begins.
func serveGit(t *testing.T, root string, beforePush func()) *httptest.Server {
	t.Helper()
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=me", "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1",
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "opensesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if r.URL.Query().Get("service") == "git-receive-pack" {
			beforePush()
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server
}

func closedPort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

func TestSyncOverHTTPRetriesALostRace(t *testing.T) {
	t.Parallel()
	a, rival, _ := syncPair(t)
	rival.addRule(syncTabs)
	var race sync.Once
	server := serveGit(t, a.home, func() { race.Do(func() { assert.Zero(t, rival.try("sync").code) }) })

	b := newFolder(t)
	assert.Contains(t, b.fails(1, "clone", server.URL+"/hub.git", "."), "cannot reach")
	b.git("config", "--global", "credential.helper", "!f() { echo username=me; echo password=opensesame; }; f")
	b.hone("clone", server.URL+"/hub.git", ".")
	b.addRule(syncPnpm)
	waiting := b.propose(syncDeploy)

	report := b.sync()
	assert.Equal(t, 1, report.Received.Entries, "the rival's push came between the fetch and the push")
	assert.Equal(t, []string{waiting.Branch}, report.Sent.Proposals)
	syncLevel(a, b)
	assert.Len(t, a.changes(), 2)
}

func TestSyncFromSeveralProcessesAtOnce(t *testing.T) {
	t.Parallel()
	if !*soak {
		t.Skip("needs -soak")
	}
	a, b, hub := syncPair(t)
	c := a.stockClone(hub)
	a.addRule(syncPnpm)
	b.addRule(syncTabs)
	c.addRule(syncDeploy)
	var group sync.WaitGroup
	for _, s := range []*sandbox{a, a, b, c} {
		group.Go(func() {
			r := s.try("sync")
			assert.Zero(t, r.code, "%s", r)
		})
	}
	group.Wait()
	a.sync()
	assert.Equal(t, 3, strings.Count(a.read("AGENTS.md"), "\n- "))
	assert.Len(t, a.entries(), 3)
}

func TestSyncLosesNothingToABadRemote(t *testing.T) {
	t.Parallel()
	a, b, hub := syncPair(t)
	a.addRule(syncPnpm)
	before := a.sharedState()

	a.git("remote", "set-url", "origin", "http://me:opensesame@"+closedPort(t)+"/hub.git")
	unreachable := a.fails(1, "sync")
	assert.Contains(t, unreachable, "cannot reach origin")
	assert.NotContains(t, unreachable, "opensesame")
	a.git("remote", "set-url", "origin", hub)

	a.writeProgram(hub+"/hooks/pre-receive", "echo closed for repairs; exit 1")
	assert.Contains(t, a.fails(1, "sync"), "closed for repairs")
	require.NoError(t, os.Remove(hub+"/hooks/pre-receive"))
	a.writeProgram(".git/hooks/pre-push", "echo not from here >&2; exit 1")
	assert.Contains(t, a.fails(1, "sync"), "not from here")
	require.NoError(t, os.Remove(a.path(".git/hooks/pre-push")))

	assert.Equal(t, before, a.sharedState())
	syncLevel(a, b)
	assert.Contains(t, b.read("AGENTS.md"), syncPnpm)

	b.commit(".hone/config.yaml", "format: 2\n")
	b.git("push", "-q")
	assert.Contains(t, a.fails(3, "sync"), "upgrade hone")
	assert.Equal(t, before, a.sharedState())
}

func TestSyncInAProjectLeavesTheBranchToTheUser(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.git("init", "-q")
	s.commit("main.go", "package main\n")
	s.commit("AGENTS.md", "# Agents\n")
	s.hone("init")
	hub := s.syncHub()
	s.git("push", "-q", "origin", "main")
	pushed := s.git("rev-parse", "HEAD")
	unpushed := s.commit("draft.go", "package main\n")
	p := s.propose(syncPnpm)

	report := s.sync("origin")
	require.Len(t, report.Skipped, 1)
	assert.Contains(t, report.Skipped[0].Reason, "push your branch first")
	assert.Equal(t, pushed, s.in(hub).git("rev-parse", "main"))
	assert.NotZero(t, s.in(hub).exec("", "git", "cat-file", "-e", unpushed).code)

	s.git("push", "-q", "origin", "main")
	s.write("SOUL.md", "Private thoughts.\n")
	private := s.propose(syncDeploy, "--target", "SOUL.md")
	assert.Equal(t, []string{p.Branch}, s.sync().Sent.Proposals)
	s.hone("reject", private.ID)

	forge := s.stockClone(hub)
	assert.Len(t, forge.proposals(), 1+1, "a stock clone has the open proposals")
	forge.hone("log", "learning", syncTabs)
	assert.Contains(t, forge.hone("cycle"), "run `hone sync` once")
	forge.git("merge", "-q", "--squash", "origin/"+p.Branch)
	forge.git("commit", "-qm", "Add a rule (#7)")
	forge.git("push", "-q")

	report = s.sync()
	assert.Contains(t, report.Notes[0], "counts as approved")
	assert.Zero(t, report.Received.Entries)
	assert.Equal(t, unpushed, s.git("rev-parse", "HEAD"))
	assert.NotContains(t, s.git("ls-remote", "origin"), "proposal")
	assert.Empty(t, s.proposals())
	s.git("pull", "-q", "origin", "main")
	assert.Equal(t, "active", s.statusOfChange(p.ID))
}

func TestSyncCountsAMergeOnAForgeAsApproval(t *testing.T) {
	t.Parallel()
	var merged, discussed proposal
	a, forge, _ := syncPair(t, func(s *sandbox) {
		merged = s.propose(syncPnpm)
		discussed = s.propose(syncTabs)
	})
	forge.git("merge", "-q", "--no-ff", "-m", "Merge pull request 1", "origin/"+merged.Branch)
	forge.git("switch", "-q", discussed.Branch)
	suggestion := forge.commit("review.txt", "A reviewer's commit.\n")
	forge.git("push", "-q", "origin", "main", discussed.Branch)

	a.sync()
	assert.Equal(t, "active", a.statusOfChange(merged.ID))
	assert.NotContains(t, a.git("ls-remote", "origin"), merged.Branch)
	assert.Contains(t, a.git("ls-remote", "origin", discussed.Branch), suggestion, "a branch that someone added to is never forced")
}

func TestSyncKeepsACycleFromOverrulingARejection(t *testing.T) {
	t.Parallel()
	var rule changeRow
	a, b, hub := syncPair(t, func(s *sandbox) {
		rule = s.capturedRule()
		s.liveDays(14, loopNpm.fails())
		s.loopCycle()
		s.proposals()
	})
	unaware := a.stockClone(hub)
	revert := b.proposals()[0]
	require.Equal(t, "revert", revert.Kind)
	b.hone("reject", revert.ID)

	a.passDays(4)
	require.NoError(t, os.Rename(hub, hub+".away"))
	offline := a.try("cycle")
	assert.Contains(t, offline.stdout, "held until a sync succeeds")
	assert.Contains(t, offline.stderr, "the sync failed")
	assert.Equal(t, "active", a.statusOfChange(rule.ID))
	require.NoError(t, os.Rename(hub+".away", hub))

	// The rejection is not pushed yet, so this cycle cannot know of it.
	unaware.now = a.now
	b.now = a.now
	assert.Equal(t, []string{"reverted"}, unaware.loopCycle().did(rule))
	assert.Equal(t, unaware.git("rev-parse", "HEAD"), unaware.in(hub).git("rev-parse", "main"), "the cycle syncs afterwards too")

	assert.Contains(t, b.hone("sync"), "was restored")
	assert.NotContains(t, a.loopCycle().did(rule), "reverted")
	syncLevel(a, b, unaware)
	assert.Equal(t, "active", unaware.statusOfChange(rule.ID))
}

func TestSyncSpreadsAPurge(t *testing.T) {
	t.Parallel()
	var leak string
	a, stale, hub := syncPair(t, func(s *sandbox) {
		leak = ask[logged](s, "log", "learning", "Staging opens with "+secretCore).ID
		s.hone("promote", leak, "--text", "Open staging with "+secretCore)
	})
	stale.hone("log", "learning", syncPnpm)
	stale.sync()
	stale.hone("log", "learning", syncTabs)
	stale.hone("edit", leak, "--details", "It is "+secretCore)
	stale.hone("promote", leak, "--text", "The word is "+secretCore)
	a.hone("forget", "--purge", leak)
	assert.Empty(t, a.placesWithTheSecret())

	force := regexp.MustCompile(`git (push --force-with-lease=.*)`).FindStringSubmatch(a.fails(3, "sync"))
	require.NotNil(t, force)
	assert.Empty(t, a.placesWithTheSecret(), "a stale remote must not bring it back")
	a.git(strings.Fields(force[1])...)

	assert.Contains(t, stale.hone("sync"), "now purged here too")
	syncLevel(a, stale)
	assert.ElementsMatch(t, []string{syncPnpm, syncTabs}, a.listedTexts())
	for _, s := range []*sandbox{a, stale, a.stockClone("file://" + filepath.ToSlash(hub))} {
		assert.Empty(t, s.placesWithTheSecret())
	}
}
