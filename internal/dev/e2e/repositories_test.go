package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// repoRoundTrip logs, approves and reverts, and checks that nothing else in the repository changes.
func repoRoundTrip(s *sandbox) {
	t := s.t
	look := func() []string {
		return []string{s.git("status", "--porcelain"), s.git("ls-files", "-v"), s.git("config", "--local", "--list")}
	}
	before := look()
	start := s.git("rev-parse", "HEAD")
	original := s.read("AGENTS.md")
	rule := s.addRule(crashRule)
	assert.Equal(t, s.git("rev-parse", "HEAD"), rule.Commit)
	assert.Equal(t, s.git("rev-parse", "--show-prefix")+"AGENTS.md", s.git("-c", "core.quotePath=false", "diff", "--name-only", start, "HEAD"))
	assert.Contains(t, s.read("AGENTS.md"), crashRule)
	assert.Equal(t, before, look())
	if strings.Contains(original, "\r\n") {
		assert.Equal(t, strings.Count(s.read("AGENTS.md"), "\n"), strings.Count(s.read("AGENTS.md"), "\r\n"))
	}
	s.hone("revert", rule.ID, "--yes")
	assert.NotContains(t, s.read("AGENTS.md"), crashRule)
	assert.True(t, strings.HasPrefix(s.read("AGENTS.md"), original))
	assert.Equal(t, "reverted", s.changes()[0].Status)
	assert.Equal(t, before, look())
	assert.Empty(t, crashLeftovers(s))
	s.git("fsck", "--strict", "--no-dangling")
}

// repoAfter runs git commands, split at spaces, and then goes on in dir.
func repoAfter(dir string, commands ...string) func(*sandbox) *sandbox {
	return func(s *sandbox) *sandbox {
		for _, command := range commands {
			s.git(strings.Fields(strings.ReplaceAll(command, "$URL", "file://"+s.dir))...)
		}
		return s.in(dir)
	}
}

func TestRepositoriesOfEveryKind(t *testing.T) {
	t.Parallel()
	original := newWorkspace(t)
	original.commit("src/deep/main.c", "int main;\n")
	for name, arrange := range map[string]func(*sandbox) *sandbox{
		"linked work tree":  repoAfter("../linked", "worktree add -q ../linked"),
		"work tree of bare": repoAfter("../tree", "clone -q --bare . ../bare.git", "-C ../bare.git worktree add -q ../tree main"),
		"separate git dir":  repoAfter("../clone", "clone -q --separate-git-dir ../store . ../clone"),
		"borrowed objects":  repoAfter("../clone", "clone -q --shared . ../clone"),
		"packed refs":       repoAfter(".", "gc -q --prune=now"),
		"maintenance packs": repoAfter(".", "maintenance run --task=loose-objects", "prune-packed", "multi-pack-index write", "commit-graph write --reachable"),
		"shallow clone":     repoAfter("../clone", "clone -q --depth=1 --no-single-branch $URL ../clone"),
		"partial clone":     repoAfter("../clone", "config uploadpack.allowFilter true", "clone -q --filter=blob:none $URL ../clone"),
		"sparse index":      repoAfter(".", "sparse-checkout set --cone --sparse-index .hone"),
		"sparse clone":      repoAfter("../clone", "clone -q --sparse . ../clone"),
		"many files":        repoAfter(".", "config feature.manyFiles true", "update-index --index-version 4 --untracked-cache"),
		"split index":       repoAfter(".", "config core.splitIndex true", "update-index --split-index"),
		"assume unchanged":  repoAfter(".", "update-index --assume-unchanged AGENTS.md"),
		"signing, no key":   repoAfter(".", "config commit.gpgSign true", "config user.signingKey missing", "config log.showSignature true"),
		"long branch name":  repoAfter(".", "switch -q -c 功能/"+strings.Repeat("支", 60)),
		"autocrlf":          repoAfter("../clone", "clone -q -c core.autocrlf=true -c core.safecrlf=true . ../clone"),
		"committed CRLF": func(s *sandbox) *sandbox {
			s.commit("AGENTS.md", "# Agents\r\n")
			return s
		},
		"spaces and CJK": func(s *sandbox) *sandbox {
			s.git("clone", "-q", ".", "../my 工作区 #1 100%")
			inner := s.in("../my 工作区 #1 100%/笔记 [a]")
			inner.commit("AGENTS.md", "# 代理\n")
			inner.hone("init")
			return inner
		},
		"odd neighbours": func(s *sandbox) *sandbox {
			s.commit("Icon\r", "")
			s.commit("src.c", "sorts before the folder src\n")
			s.git("update-index", "--add", "--cacheinfo", "160000,"+s.git("rev-parse", "HEAD")+",module")
			s.git("commit", "-q", "-m", "Add a submodule")
			return s
		},
		"hooks that refuse": func(s *sandbox) *sandbox {
			for _, hook := range []string{"pre-commit", "reference-transaction"} {
				s.write(".git/hooks/"+hook, "#!/bin/sh\nexit 1\n")
				require.NoError(s.t, os.Chmod(s.path(".git/hooks/"+hook), 0o777))
			}
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repoRoundTrip(arrange(crashCopy(t, original)))
		})
	}
}

func TestRepositoryInTheMiddleOfSomething(t *testing.T) {
	t.Parallel()
	original := newWorkspace(t)
	rule := original.addRule("Write dates in ISO form.")
	original.commit("shared.txt", "base\n")
	original.git("switch", "-q", "-c", "other")
	original.commit("shared.txt", "theirs\n")
	original.git("switch", "-q", "main")
	original.commit("shared.txt", "ours\n")
	id := original.propose(crashRule).ID
	for _, c := range []struct{ reason, begin, end string }{
		{"merge", "merge other", "merge --abort"},
		{"rebase", "rebase other", "rebase --abort"},
		{"cherry-pick", "cherry-pick other", "cherry-pick --abort"},
		{"revert", "revert HEAD~1", "revert --abort"},
		{"bisect", "bisect start HEAD HEAD~5", "bisect reset"},
		{"detached", "switch --detach HEAD~4", "switch main"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			s := crashCopy(t, original)
			s.exec("", "git", strings.Fields(c.begin)...)
			head := s.git("rev-parse", "HEAD", "main")
			index := s.git("ls-files", "--stage")
			disk := s.workFiles()
			s.hone("log", "learning", "Capture goes on")
			s.hone("cycle")
			assert.Contains(t, s.fails(3, "approve", id), c.reason)
			assert.Contains(t, s.fails(3, "revert", rule.ID, "--yes"), c.reason)
			assert.Equal(t, []any{head, index, disk}, []any{s.git("rev-parse", "HEAD", "main"), s.git("ls-files", "--stage"), s.workFiles()})
			s.git(strings.Fields(c.end)...)
			s.approve(id)
			assert.Len(t, s.entries(), 3)
			assert.Equal(t, []string{"AGENTS.md: active", "AGENTS.md: active"}, crashLook(s).Changes)
		})
	}
}

func TestRepositoryBranchSwitchRevertsNothing(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.git("init", "-q")
	s.git("branch", "before-hone", s.commit("AGENTS.md", "# Agents\n"))
	s.hone("init")
	s.git("branch", "before-rule")
	s.addRule(crashRule)
	for _, branch := range []string{"before-rule", "before-hone"} {
		s.git("switch", "-q", branch)
		s.hone("log", "learning", "Seen on "+branch)
		s.hone("cycle")
		assert.Equal(t, "absent", s.changes()[0].Status)
		assert.Empty(t, s.git("status", "--porcelain"))
	}
	s.git("switch", "-q", "main")
	assert.Equal(t, "active", s.changes()[0].Status)
	assert.Len(t, s.entries(), 3)
}

func TestRepositoryTargetsThatGitCannotTakeAreRefused(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit("far/RULES.md", "# Rules\n")
	s.commit(".gitignore", "PRIVATE.md\n")
	s.commit(".gitattributes", "LOCKED.md filter=crypt\n")
	s.git("sparse-checkout", "set", "--cone", ".hone")
	s.write("PRIVATE.md", "Mine.\n")
	id := ask[logged](s, "log", "learning", crashRule).ID
	refs := s.git("show-ref")
	disk := s.workFiles()
	for target, reason := range map[string]string{"PRIVATE.md": "ignored by git", "far/RULES.md": "sparse checkout", "LOCKED.md": "filter=crypt"} {
		assert.Contains(t, s.fails(3, "promote", id, "--text", crashRule, "--target", target), reason)
	}
	assert.Equal(t, refs, s.git("show-ref"))
	assert.Equal(t, disk, s.workFiles())
}

func TestRepositoryKeepsAStagedTruncation(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("AGENTS.md", "")
	s.git("add", "AGENTS.md")
	s.addRule(crashRule)
	assert.Contains(t, s.git("show", "HEAD:AGENTS.md"), "Be careful.")
	assert.NotContains(t, s.git("show", ":AGENTS.md"), "Be careful.")
}

func TestRepositoryWithAnEmptyObjectFileIsNotTrusted(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	p := s.propose(crashRule)
	blob := s.git("rev-parse", p.Branch+":AGENTS.md")
	path := s.path(filepath.Join(".git/objects", blob[:2], blob[2:]))
	require.NoError(t, os.Remove(path))
	s.write(path, "") // as git can leave it after a power cut
	s.approve(p.ID)
	assert.Contains(t, s.git("show", "HEAD:AGENTS.md"), crashRule)
}

func TestRepositoryCloneWithoutTheLedgerIsNotStartedAfresh(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "learning", "Earlier")
	clone := repoAfter("../clone", "clone -q --depth=1 $URL ../clone")(s)
	const remedy = "fetch origin hone/ledger:hone/ledger"
	assert.Contains(t, clone.fails(1, "log", "learning", "Later"), remedy)
	assert.Contains(t, clone.fails(1, "init"), remedy)
	clone.git(strings.Fields(remedy)...)
	assert.Len(t, clone.entries(), 1)
}

func TestRepositoryFormatsAreRefusedByNameBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	for name, create := range map[string]func(*sandbox){
		"SHA-256": func(s *sandbox) { s.git("init", "-q", "--object-format=sha256") },
		"reftable": func(s *sandbox) {
			// Written by hand, since git before 2.45 can neither make nor check one.
			s.damaged = true
			s.write(".git/HEAD", "ref: refs/heads/.invalid\n")
			s.write(".git/config", "[core]\n\trepositoryformatversion = 1\n[extensions]\n\trefstorage = reftable\n")
			s.write(".git/refs/heads", "this repository uses the reftable format\n")
			s.write(".git/reftable/tables.list", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFolder(t)
			create(s)
			everything := func() (paths []string) {
				require.NoError(t, filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, err error) error {
					paths = append(paths, path)
					return err
				}))
				return paths
			}
			refused := func(args ...string) {
				before := everything()
				assert.Contains(t, s.fails(3, args...), name)
				assert.Equal(t, before, everything())
			}
			refused("init")
			s.write(".hone/config.yaml", newWorkspace(t).read(".hone/config.yaml"))
			refused("log", "learning", "Anything")
			refused("cycle")
		})
	}
}
