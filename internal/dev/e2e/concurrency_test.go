package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// atOnce runs hone once for each command line, all at the same time.
func atOnce(s *sandbox, commands ...[]string) []result {
	results := make([]result, len(commands))
	var group sync.WaitGroup
	for i, args := range commands {
		group.Go(func() { results[i] = s.try(args...) })
	}
	group.Wait()
	return results
}

// besideGit runs work beside loops of stock `git commit` and `git gc`, and checks that none of their commits is lost.
func besideGit(s *sandbox, work func()) {
	var (
		group     sync.WaitGroup
		done      atomic.Bool
		committed []string
	)
	s.commit("counter.txt", "start\n")
	group.Go(func() {
		for i := 0; !done.Load() || (len(committed) == 0 && i < 100); i++ {
			subject := fmt.Sprintf("Count %d.", i)
			if os.WriteFile(s.path("counter.txt"), []byte(subject), 0o666) == nil &&
				s.exec("", "git", "commit", "-q", "-m", subject, "counter.txt").code == 0 {
				committed = append(committed, subject)
			}
		}
	})
	group.Go(func() {
		for !done.Load() {
			s.exec("", "git", "gc", "-q")
		}
	})
	func() {
		defer group.Wait()
		defer done.Store(true)
		work()
	}()
	require.NotEmpty(s.t, committed)
	assert.Subset(s.t, strings.Split(s.git("log", "--format=%s"), "\n"), committed)
}

func TestConcurrentLogsAllSurviveBesideGit(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("HONE_LOCK_TIMEOUT=5m")
	rounds := 1
	if *soak {
		rounds = 10
	}
	var acknowledged []logged
	besideGit(s, func() {
		for round := range rounds {
			commands := make([][]string, 50)
			for i := range commands {
				commands[i] = []string{"log", "learning", fmt.Sprintf("Writer %d of round %d", i, round), "--json"}
			}
			for _, r := range atOnce(s, commands...) {
				var answer logged
				require.NoError(t, json.Unmarshal([]byte(r.stdout), &answer), r)
				require.Equal(t, result{stdout: r.stdout}, r)
				acknowledged = append(acknowledged, answer)
			}
		}
	})
	s.git("clone", "-q", ".", "../clone")
	history := s.git("rev-list", "hone/ledger")
	var want []string
	for _, answer := range acknowledged {
		want = append(want, answer.ID)
		assert.Contains(t, history, answer.Commit)
	}
	for _, reader := range []*sandbox{s, s.in("../clone")} {
		var got []string
		for _, e := range reader.entries() {
			got = append(got, e.ID)
		}
		assert.ElementsMatch(t, want, got)
	}
	assert.Empty(t, crashLeftovers(s))
}

func TestConcurrentApprovalsLoseNoCommitBesideGit(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var commands [][]string
	for _, text := range []string{crashRule, "Write dates in ISO form.", "Ask before deleting a branch."} {
		commands = append(commands, []string{"approve", s.propose(text).ID})
	}
	besideGit(s, func() {
		for _, r := range atOnce(s, commands...) {
			require.Zero(t, r.code, r)
		}
	})
	for _, c := range s.changes() {
		s.git("merge-base", "--is-ancestor", c.Commit, "HEAD")
	}
	assert.Len(t, s.changes(), len(commands))
	assert.Equal(t, len(commands), strings.Count(s.read("AGENTS.md"), "\n- "))
}

func TestConcurrentApprovalsOfOneProposalApplyItOnce(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	approve := []string{"approve", s.propose(crashRule).ID}
	var codes []int
	for _, r := range atOnce(s, approve, approve, approve) {
		codes = append(codes, r.code)
		if r.code != 0 {
			assert.Contains(t, r.stderr, "approved already")
		}
	}
	assert.ElementsMatch(t, []int{0, 3, 3}, codes)
	assert.Equal(t, 1, strings.Count(s.read("AGENTS.md"), crashRule))
	assert.Equal(t, 1, strings.Count(s.git("log"), "Hone-Change:"))
	assert.Empty(t, s.git("status", "--porcelain"))
}

func TestConcurrentCyclesDoubleNothing(t *testing.T) {
	t.Parallel()
	s, cycle := crashCycle(t)
	alone := crashCopy(t, s)
	alone.hone(cycle...)
	for _, r := range atOnce(s, cycle, cycle, cycle) {
		require.Zero(t, r.code, r)
	}
	assert.Equal(t, crashLook(alone), crashLook(s))
	for _, branch := range []string{"main", "hone/ledger"} {
		assert.Equal(t, alone.git("rev-list", "--count", branch), s.git("rev-list", "--count", branch))
	}
}

func TestConcurrentInitsMakeOneWorkspace(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	args := []string{"init"}
	for _, r := range atOnce(s, args, args, args, args) {
		require.Zero(t, r.code, r)
	}
	assert.Equal(t, "2", s.git("rev-list", "--count", "--all"))
	assert.Empty(t, s.git("status", "--porcelain"))
}

func TestConcurrentForeignLockIsWaitedForAndLeft(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("HONE_LOCK_TIMEOUT=100ms")
	approve := []string{"approve", s.propose(crashRule).ID}
	before := crashLook(s)
	for lock, args := range map[string][]string{
		".git/index.lock": approve, ".git/refs/heads/main.lock": approve, ".git/refs/heads/hone/ledger.lock": {"log", "learning", "Blocked"},
	} {
		s.write(lock, "someone else's")
		require.NoError(t, os.Chtimes(s.path(lock), s.now.AddDate(-5, 0, 0), s.now.AddDate(-5, 0, 0)))
		assert.Contains(t, s.fails(1, args...), lock+" has been held by another program for over 100ms")
		assert.Contains(t, s.try("doctor", "--fix").stdout, lock)
		assert.Equal(t, "someone else's", s.read(lock))
		require.NoError(t, os.Remove(s.path(lock)))
		assert.Equal(t, before, crashLook(s))
	}
	s.hone(approve...)
}

func TestConcurrentWriterIsWaitedForWithABound(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("HONE_LOCK_TIMEOUT=100ms")
	s.hone("log", "learning", "Earlier")
	writer := flock.New(s.path(".git/hone/writer"))
	require.NoError(t, writer.Lock())
	assert.Regexp(t, `(?s)another hone process .* 100ms.*HONE_LOCK_TIMEOUT`, s.fails(1, "log", "learning", "Blocked"))
	assert.Len(t, s.entries(), 1, "reading needs no lock")
	require.NoError(t, writer.Unlock())
	s.hone("log", "learning", "Later")
}

// approveUntilWaiting starts an approval, and returns once it has laid claim to so many of git's locks.
func approveUntilWaiting(s *sandbox, id string, locks int) <-chan result {
	ended := make(chan result, 1)
	go func() { ended <- s.try("approve", id) }()
	for claims := []string(nil); len(claims) < locks && len(ended) == 0; time.Sleep(time.Millisecond) {
		claims, _ = filepath.Glob(s.path(".git/hone/scratch/claim-*"))
	}
	return ended
}

func TestConcurrentMergeThatBeginsDuringTheWaitIsSeen(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	id := s.propose(crashRule).ID
	head := s.git("rev-parse", "HEAD")
	s.write(".git/index.lock", "")
	ended := approveUntilWaiting(s, id, 1)
	s.write(".git/MERGE_HEAD", head+"\n")
	require.NoError(t, os.Remove(s.path(".git/index.lock")))
	assert.Contains(t, (<-ended).stderr, "merge is in progress")
	assert.Equal(t, head, s.git("rev-parse", "HEAD"))
}

func TestConcurrentCommitThatLandsFirstIsBuiltOn(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	id := s.propose(crashRule).ID
	theirs := s.git("commit-tree", "-p", "HEAD", "-m", "Theirs", "HEAD^{tree}")
	s.write(".git/refs/heads/main.lock", theirs+"\n")
	ended := approveUntilWaiting(s, id, 2) // with the index, for the branch
	require.NoError(t, os.Rename(s.path(".git/refs/heads/main.lock"), s.path(".git/refs/heads/main")))
	r := <-ended
	require.Zero(t, r.code, r)
	assert.Equal(t, theirs, s.git("rev-parse", "HEAD~2"))
	assert.Contains(t, s.read("AGENTS.md"), crashRule)
	assert.Empty(t, s.git("status", "--porcelain"))
}
