//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// faults returns every fault at every step under -soak. Otherwise it kills at
// each step that publishes something, and draws one step for each other fault.
func (c *crashTrial) faults(random *rand.Rand) (faults []string) {
	for _, mode := range []string{"kill", "full", "deny", "term"} {
		drawn := random.IntN(len(c.steps))
		for i, step := range c.steps {
			publishes := strings.HasPrefix(step, "rename ") && !strings.Contains(step, "/objects/")
			if *soak || i == drawn || (mode == "kill" && publishes) {
				faults = append(faults, fmt.Sprintf("%s:%d", mode, i+1))
			}
		}
	}
	return faults
}

// crashKill sends kill -9 to hone and its git children after a delay.
func crashKill(s *sandbox, delay time.Duration, args []string) result {
	var stderr bytes.Buffer
	cmd := s.command(binary, args...)
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(s.t, cmd.Start())
	time.Sleep(delay)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It may have finished; until Wait, its id cannot be reused.
	_ = cmd.Wait()
	return result{stderr: stderr.String(), code: cmd.ProcessState.ExitCode()}
}

func TestCrashLeavesTheOperationWholeOrAbsent(t *testing.T) {
	t.Parallel()
	for seed, scene := range crashScenes() {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			c := scene.rehearse(t)
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			for _, fault := range c.faults(random) {
				t.Run(fault, func(t *testing.T) {
					s := crashCopy(t, c.original)
					r := s.with("HONE_FAULT=" + fault).try(c.args...)
					require.Contains(t, r.stderr, "fault injected")
					if strings.HasPrefix(fault, "term") {
						assert.False(t, slices.ContainsFunc(crashLeftovers(s), func(path string) bool {
							return strings.HasSuffix(path, ".lock")
						}), "a signal that can be caught leaves git no lock")
					}
					c.check(s, r)
				})
			}
			timed := crashCopy(t, c.original)
			start := time.Now()
			timed.hone(c.args...)
			took := time.Since(start)
			kills := 2
			if *soak {
				kills = 30
			}
			for i := range kills {
				t.Run(fmt.Sprint("random kill ", i), func(t *testing.T) {
					s := crashCopy(t, c.original)
					c.check(s, crashKill(s, time.Duration(random.Float64()*float64(took)), c.args))
				})
			}
		})
	}
}

// crashAfterCommit kills an approval once its commit is on the branch, before the file has the rule.
func crashAfterCommit(t *testing.T, s *sandbox, id string) {
	t.Helper()
	head := s.git("rev-parse", "HEAD")
	for step := 1; s.git("rev-parse", "HEAD") == head; step++ {
		require.Equal(t, -1, s.with(fmt.Sprint("HONE_FAULT=kill:", step)).try("approve", id).code)
		if s.git("rev-parse", "HEAD") == head {
			s.entries()
		}
	}
	require.NotContains(t, s.read("AGENTS.md"), crashRule)
}

func TestCrashRecoveryKeepsWhatHappenedSince(t *testing.T) {
	t.Parallel()
	for name, since := range map[string]func(*testing.T, *sandbox){
		"the agent edits the file": func(t *testing.T, s *sandbox) {
			s.write("AGENTS.md", "Later.\n"+s.read("AGENTS.md"))
			s.entries()
			assert.Equal(t, "Later.\n"+s.git("show", "HEAD:AGENTS.md")+"\n", s.read("AGENTS.md"))
		},
		"the user deletes the file": func(t *testing.T, s *sandbox) {
			require.NoError(t, os.Remove(s.path("AGENTS.md")))
			s.entries()
			assert.Equal(t, " D AGENTS.md", s.git("status", "--porcelain"))
		},
		"recovery is killed too": func(t *testing.T, s *sandbox) {
			for step := 1; s.with(fmt.Sprint("HONE_FAULT=kill:", step)).try("list").code != 0; step++ {
				require.Less(t, step, 100)
			}
			assert.Empty(t, s.git("status", "--porcelain"))
			assert.Len(t, s.changes(), 1)
		},
		"another program takes the lock": func(t *testing.T, s *sandbox) {
			require.NoError(t, os.Remove(s.path(".git/index.lock")))
			s.write(".git/index.lock", "")
			s.with("HONE_LOCK_TIMEOUT=50ms").hone("log", "learning", "Capture goes on")
			require.NoError(t, os.Remove(s.path(".git/index.lock")), "the lock is still there")
			assert.Len(t, s.entries(), 2)
			assert.Empty(t, s.git("status", "--porcelain"))
		},
		"the next command runs in another work tree": func(t *testing.T, s *sandbox) {
			s.git("worktree", "add", "-q", "../linked")
			s.in("../linked").entries()
			assert.Empty(t, s.git("status", "--porcelain"))
		},
		"the folder is moved": func(t *testing.T, s *sandbox) {
			require.NoError(t, os.Rename(s.dir, s.path("../moved")))
			s.dir = s.path("../moved")
			s.entries()
			assert.Empty(t, s.git("status", "--porcelain"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			crashAfterCommit(t, s, s.propose(crashRule).ID)
			since(t, s)
			assert.Contains(t, s.git("show", ":AGENTS.md"), crashRule)
			assert.Empty(t, crashLeftovers(s))
		})
	}
}

// A tmpfs in a private mount namespace needs no privileges, and vanishes with the shell.
// The hard links keep hone from making room by deleting its index.
const crashOnSmallDisk = `set -e
small=$1 work=$2 free=$3; shift 3
mount -t tmpfs -o size=2m tmpfs "$small"
cp -a "$work" "$small/work"
cp -al "$small/work" "$small/pinned"
head -c "$free" /dev/zero >"$small/spare"
cat /dev/zero >"$small/filler" 2>/dev/null || rm "$small/spare"
cd "$small/work"
code=0; "$@" || code=$?
rm -r "$work" && cp -a . "$work"
exit $code`

func TestCrashOnAReallyFullDisk(t *testing.T) {
	t.Parallel()
	probe := newFolder(t)
	if r := probe.exec("", "unshare", "-Urm", "mount", "-t", "tmpfs", "tmpfs", probe.dir); r.code != 0 {
		t.Skipf("cannot mount a small filesystem here: %s", r)
	}
	const page = 4096
	for _, scene := range crashScenes() {
		stride := 1
		if !*soak {
			stride = 8
			if scene.name != "approve into a dirty file" {
				continue
			}
		}
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			c := scene.rehearse(t)
			for pages, done := 0, false; !done; pages += stride {
				require.True(t, t.Run(fmt.Sprint(pages, " pages free"), func(t *testing.T) {
					s := crashCopy(t, c.original)
					r := s.in("..").exec("", "unshare", append([]string{"-Urm", "sh", "-c", crashOnSmallDisk, "sh",
						t.TempDir(), s.dir, fmt.Sprint(pages * page), binary}, c.args...)...)
					require.Contains(t, []int{0, 1}, r.code, r)
					require.False(t, pages == 0 && r.code == 0, "the disk is not full")
					c.check(s, r)
					done = r.code == 0
				}))
			}
		})
	}
}

func TestCrashInAReallyReadOnlyFolder(t *testing.T) {
	t.Parallel()
	// In a user namespace that maps no ids, root owns its files but has lost the right to ignore their modes.
	run := []string{"env", binary}
	if os.Geteuid() == 0 {
		run = []string{"unshare", "-U", binary}
		if r := newFolder(t).exec("", "unshare", "-U", "true"); r.code != 0 {
			t.Skipf("root ignores file modes, and cannot give that up here: %s", r)
		}
	}
	scenes := crashScenes()
	c := scenes[slices.IndexFunc(scenes, func(c crashScene) bool { return c.name == "approve into a dirty file" })].rehearse(t)
	for name, chmod := range map[string][]string{
		"work tree": {"."}, "git directory": {".git"}, "objects": {"-R", ".git/objects"}, "branches": {".git/refs/heads"},
		"ledger": {".git/refs/heads/hone"}, "private folder": {"-R", ".git/hone"}, "everything": {"-R", "."},
	} {
		t.Run(name, func(t *testing.T) {
			s := crashCopy(t, c.original)
			require.Zero(t, s.exec("", "chmod", slices.Insert(chmod, len(chmod)-1, "a-w")...).code)
			r := s.exec("", run[0], slices.Concat(run[1:], c.args)...)
			list := s.exec("", run[0], append(run[1:], "list")...)
			require.Zero(t, s.exec("", "chmod", "-R", "u+w", ".").code)
			assert.Equal(t, 1, r.code)
			assert.Contains(t, r.stderr, "permission denied")
			assert.Contains(t, list.stdout, crashRule, "reading goes on: %s", list)
			c.check(s, r)
		})
	}
}
