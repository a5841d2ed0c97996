package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStockRevertRemovesAnyRuleInAnyOrder(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	texts := []string{
		pnpmRule, tabsRule, "Sign every release tag.", "Never push on Fridays.", "Quote paths that hold spaces.", "Write dates in UTC.",
		"Squash fixups before review.", "Back up the database first.", "Keep secrets out of logs.", "Pin the compiler version.",
	}
	var rules []changeRow
	for _, text := range texts {
		rules = append(rules, s.addRule(text))
	}
	for seed := range uint64(3) {
		s.git("switch", "-qc", fmt.Sprint("order", seed), "main")
		want := append([]changeRow{}, rules...)
		for step, i := range rand.New(rand.NewPCG(seed, 1)).Perm(len(rules)) {
			before := s.read("AGENTS.md")
			s.git("revert", rules[i].Commit)
			require.Equal(t, strings.Replace(before, "- "+texts[i]+"\n", "", 1), s.read("AGENTS.md"))
			want[i].Status, want[i].RevertCommit = "reverted", s.git("rev-parse", "HEAD")
			if step%3 == 0 {
				require.Equal(t, want, s.changes()[:len(rules)])
			}
			if step == 4 && seed == 2 {
				s.addRule("Measure before optimising.") // This prunes the empty markers around the rest.
			}
		}
	}
}

func TestProposalBranchFollowsHead(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	first := s.propose(pnpmRule)
	second := s.propose(tabsRule)
	head := s.approve(first.ID).Commit
	assert.Equal(t, head, s.git("rev-parse", second.Branch+"~2"))
	head = s.commit("AGENTS.md", "A new first line.\n"+s.read("AGENTS.md"))
	shown := s.proposals()[0]
	assert.Equal(t, head, s.git("rev-parse", second.Branch+"~2"))
	assert.Equal(t, hunksOf(shown.Diff), hunksOf(s.git("show", second.Branch)))
}

func TestProposalMergedWithGit(t *testing.T) {
	t.Parallel()
	for name, commands := range map[string][]string{
		"fast-forward":        {"merge --ff-only BRANCH"},
		"merge commit":        {"merge --no-ff BRANCH"},
		"squash":              {"merge --squash BRANCH", "commit"},
		"squash, new message": {"merge --squash BRANCH", "commit -m Rule"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			open := s.propose(pnpmRule)
			for _, command := range commands {
				s.git(strings.Fields(strings.Replace(command, "BRANCH", open.Branch, 1))...)
			}
			assert.Empty(t, s.proposals())
			merged := s.changes()
			require.Len(t, merged, 1)
			assert.Equal(t, "active", merged[0].Status)
			assert.Equal(t, s.git("log", "-1", "--format=%H", "--", "AGENTS.md"), merged[0].Commit)
			assert.Equal(t, "promoted", s.entries()[0].Status)
			assert.Empty(t, s.git("branch", "--list", open.Branch))

			undo := ask[proposal](s, "revert", open.ID)
			for _, command := range commands {
				s.git(strings.Fields(strings.Replace(command, "BRANCH", undo.Branch, 1))...)
			}
			assert.Empty(t, s.proposals())
			assert.Equal(t, "reverted", s.changes()[0].Status)
			assert.Equal(t, "pending", s.entries()[0].Status)
		})
	}
}

func TestApprovalOffTheDefaultBranch(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	kept := s.addRule(tabsRule)
	s.git("switch", "-qc", "feature")
	s.logNpmFailure("a", "b", "c")
	s.hone("cycle")
	open := s.proposals()[0]
	assert.Contains(t, s.try("approve", open.ID).stderr, open.Branch)
	warning := s.try("revert", kept.ID, "--yes").stderr

	s.git("switch", "-q", "main")
	assert.Contains(t, s.hone("cycle"), "approved on the branch feature")
	assert.Equal(t, "active", s.changes()[0].Status)
	assert.Equal(t, "absent", s.changes()[1].Status)
	s.fails(3, "revert", open.ID)
	branches := strings.Fields(s.git("branch", "--list", "hone/proposal/*"))
	require.Len(t, branches, 2)
	for _, branch := range branches {
		assert.Contains(t, open.Branch+warning, branch)
	}

	s.git("merge", "feature")
	assert.Equal(t, "reverted", s.changes()[0].Status)
	assert.Equal(t, "active", s.changes()[1].Status)
	assert.Empty(t, s.git("branch", "--list", "hone/proposal/*"))
}

func TestRuleEditedByHand(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	rule := s.addRule(pnpmRule)
	edited := strings.Replace(s.read("AGENTS.md"), "pnpm", "pnpm 9", 1)
	s.write("AGENTS.md", edited)
	assert.Contains(t, s.hone("changes"), "active, edited on disk")
	s.fails(3, "revert", rule.ID, "--yes")
	s.commit("AGENTS.md", edited)
	assert.Contains(t, s.hone("changes"), "active, edited  ")
	assert.Contains(t, s.fails(3, "revert", rule.ID, "--yes"), "AGENTS.md, line 10")
	assert.Equal(t, edited, s.read("AGENTS.md"))
	s.hone("revert", rule.ID, "--yes", "--force")
	assert.NotContains(t, s.read("AGENTS.md"), "pnpm")
	assert.Equal(t, "reverted", s.changes()[0].Status)
}

func TestRuleDeletedByHand(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b", "c")
	s.hone("cycle")
	rule := s.approve("1")
	s.write("AGENTS.md", plainFile)
	assert.Contains(t, s.hone("changes"), "active, deleted on disk")
	rule.Status = "reverted"
	rule.RevertCommit = s.commit("AGENTS.md", plainFile)
	assert.Equal(t, []changeRow{rule}, s.changes())
	s.hone("cycle")
	assert.Empty(t, s.proposals())
}

func TestRuleIsFollowedToARenamedFile(t *testing.T) {
	t.Parallel()
	for name, to := range map[string]string{"another guidance file": "CLAUDE.md", "behind a link": "rules.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			rule := s.addRule(pnpmRule)
			s.git("mv", "AGENTS.md", to)
			if to == "rules.md" {
				require.NoError(t, os.Symlink(to, s.path("AGENTS.md")))
			}
			s.git("add", ".")
			s.git("commit", "-qm", "Rename")
			rule.Target = to
			assert.Equal(t, []changeRow{rule}, s.changes())
			s.hone("revert", rule.ID, "--yes")
			assert.NotContains(t, s.read(to), pnpmRule)
			assert.Equal(t, "reverted", s.changes()[0].Status)
			assert.Equal(t, "pending", s.entries()[0].Status)
		})
	}
}

func TestRevertOfAnOrdinaryCommit(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit("SOUL.md", "one\ntwo\nthree\nfour\nfive\nsix\nseven\n")
	clean := s.commit("SOUL.md", "one\nTWO\nthree\nfour\nfive\nsix\nseven\n")
	clashing := s.commit("SOUL.md", "one\nTWO\nthree\nfour\nFIVE\nsix\nseven\n")
	s.commit("SOUL.md", "zero\none\nTWO\nthree\nfour\nFive!\nsix\nseven\n")
	s.write("SOUL.md", s.read("SOUL.md")+"unsaved\n")
	code := s.commit("main.go", "package main\n")

	before := s.footprint()
	assert.Contains(t, s.fails(3, "revert", clashing, "--yes"), "SOUL.md, line 6")
	assert.Contains(t, s.fails(3, "revert", code, "--yes"), "not a guidance file")
	assert.Equal(t, before, s.footprint())

	s.hone("revert", clean, "--yes")
	const merged = "zero\none\ntwo\nthree\nfour\nFive!\nsix\nseven\n"
	assert.Equal(t, merged, s.blobAt("HEAD:SOUL.md"))
	assert.Equal(t, merged+"unsaved\n", s.read("SOUL.md"))
	assert.Contains(t, s.git("log", "-1", "--format=%b"), "This reverts commit "+clean+".")
	assert.Contains(t, s.fails(3, "revert", clean, "--yes"), "already")
}

func TestStockCloneGivesTheSameReview(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.addRule(pnpmRule)
	s.git("revert", s.addRule(tabsRule).Commit)
	s.hone("revert", s.addRule("Sign every release tag.").ID, "--yes")
	s.hone("reject", s.propose("Write dates in UTC.").ID)
	open := s.propose("Never push on Fridays.")
	s.git("clone", "-q", ".", "../clone")
	clone := s.in("../clone")
	for _, args := range [][]string{{"changes"}, {"proposals"}, {"list"}, {"patterns", "--all"}, {"why", s.placeOf("AGENTS.md", pnpmRule)}} {
		args = append(args, "--json")
		assert.JSONEq(t, withoutDiffContext(s.hone(args...)), withoutDiffContext(clone.hone(args...)), args[0])
	}
	assert.Equal(t, s.approve(open.ID).ID, clone.approve(open.ID).ID)
}

var diffContext = regexp.MustCompile(`\\n[ @][^\\"]*`)

// withoutDiffContext leaves only the changed lines of the diffs in some JSON. Each clone adds rules at a place of its own.
func withoutDiffContext(json string) string { return diffContext.ReplaceAllString(json, "") }

func TestSymbolicBranchStandsForItsTarget(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.git("symbolic-ref", "refs/heads/master", "refs/heads/main")
	s.git("checkout", "-q", "master")
	approved := s.try("approve", s.propose("Always use tabs.").ID)
	assert.Zero(t, approved.code)
	assert.Empty(t, approved.stderr)
	assert.Contains(t, s.git("show", "main:AGENTS.md"), "tabs")
	assert.Equal(t, "refs/heads/main", s.git("symbolic-ref", "refs/heads/master"))
	assert.Empty(t, s.doctorSays())
}
