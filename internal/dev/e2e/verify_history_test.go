package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *sandbox) loopReworded() string {
	return strings.Replace(s.read("AGENTS.md"), "- Run ", "- Please run ", 1)
}

func TestVerifyAfterHistoryIsRewritten(t *testing.T) {
	t.Parallel()
	squash := func(s *sandbox, base, message string) {
		s.git("reset", "-q", "--soft", base)
		s.git("commit", "-q", "-m", message)
	}
	for name, rewrite := range map[string]func(s *sandbox, base string){
		"rebase": func(s *sandbox, base string) {
			s.git("switch", "-q", "-c", "upstream", base)
			s.commit("README.md", "Upstream\n")
			s.git("rebase", "-q", "upstream", "main")
		},
		"amend": func(s *sandbox, _ string) {
			s.git("reset", "-q", "--soft", "HEAD~2")
			s.git("commit", "-q", "--amend", "-m", "Tidy the guidance")
		},
		"squash with trailers":    func(s *sandbox, base string) { squash(s, base, "Squash\n\n"+s.git("log", "--format=%B", base+"..")) },
		"squash without trailers": func(s *sandbox, base string) { squash(s, base, "Squash") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			base := s.git("rev-parse", "HEAD")
			s.liveDays(4, loopNpm.fails(), loopPytest.fails())
			good := s.ruleAgainst(loopNpm)
			bad := s.ruleAgainst(loopPytest)
			s.commit("AGENTS.md", strings.Replace(s.read("AGENTS.md"), "Be careful.", "Be very careful.", 1))
			s.commit("main.c", "int main;\n")
			s.liveDays(5, loopNpm.followed(), loopPytest.fails())
			rewrite(s, base)
			s.git("reflog", "expire", "--expire=now", "--all")
			s.git("update-ref", "-d", "ORIG_HEAD")
			s.git("gc", "-q", "--prune=now")
			require.NotZero(t, s.exec("", "git", "cat-file", "-e", bad.Commit).code)
			s.liveDays(5, loopNpm.followed(), loopPytest.fails())

			verdict := s.verdictOn(bad)
			assert.Equal(t, loopWindow{10, 10}, verdict.After, "it is measured from its approval")
			assert.Contains(t, s.git("show", verdict.Commit), "+- Run `uv run")
			require.Equal(t, []string{"reverted"}, s.loopRevertFailures().did(bad))
			assert.Contains(t, s.git("log", "-1", "--format=%B"), "This reverts commit "+verdict.Commit+".")
			assert.Equal(t, "0\t1\tAGENTS.md", s.git("show", "--numstat", "--format="))
			assert.NotContains(t, s.read("AGENTS.md"), loopPytest.fix)
			kept := s.verdictOn(good)
			assert.Equal(t, []string{"active", "effective", "reverted"}, []string{kept.Status, kept.Verdict, s.verdictOn(bad).Status})
		})
	}
}

func TestVerifyRecordedChange(t *testing.T) {
	t.Parallel()
	const start, edit = "# Agents\n\nBe careful.\n", "Install with `pnpm install`.\n"
	for name, c := range map[string]struct {
		later  string
		squash bool
		want   string
	}{
		"untouched":                {"", false, start},
		"with an adjoining edit":   {start + edit + "Test first.\n", false, start + edit + "Test first.\n"},
		"with later edits nearby":  {"# Team\nTest first.\nBe careful.\n" + edit, false, "# Team\nTest first.\nBe careful.\n"},
		"squashed with other work": {start + edit + "\nTest first.\n", true, start + "\nTest first.\n"},
		"reworded":                 {start + "Always install with `pnpm install`.\n", false, start + "Always install with `pnpm install`.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			base := s.git("rev-parse", "HEAD")
			s.liveDays(4, loopNpm.fails())
			s.write("AGENTS.md", start+edit)
			recorded := ask[changeRow](s, "record-change", "AGENTS.md", "Named the installer", "npm kept failing", "--pattern", s.loopEntryOf(loopNpm))
			assert.Empty(t, s.git("status", "--porcelain"))
			if c.later != "" {
				s.commit("AGENTS.md", c.later)
			}
			if c.squash {
				s.git("reset", "-q", "--soft", base)
				s.git("commit", "-q", "-m", "Squash")
				s.git("reflog", "expire", "--expire=now", "--all")
				s.git("gc", "-q", "--prune=now")
			}
			s.liveDays(8, loopNpm.fails())
			report := s.loopRevertFailures()
			if c.want == c.later {
				assert.Contains(t, report.Verification[0].Detail, "waits for a person: conflict in AGENTS.md")
			}
			assert.Equal(t, c.want, s.read("AGENTS.md"))
			assert.Equal(t, "ineffective", s.verdictOn(recorded).Verdict)
			assert.Empty(t, s.git("status", "--porcelain"))
		})
	}
}

func TestVerifyRecordedChangeThatIsFollowed(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.liveDays(4, loopNpm.fails())
	s.write("AGENTS.md", s.read("AGENTS.md")+"Install with `pnpm install`.\n")
	recorded := ask[changeRow](s, "record-change", "AGENTS.md", "Named the installer", "npm kept failing", "--pattern", s.loopEntryOf(loopNpm))
	s.liveDays(8, loopNpm.followed())
	assert.Equal(t, "effective", s.verdictOn(recorded).Verdict)
}
