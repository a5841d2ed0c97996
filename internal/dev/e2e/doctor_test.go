package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// doctorSays returns the findings that are not ok, as "check status detail" lines. Each must have a remedy.
func (s *sandbox) doctorSays(flags ...string) string {
	s.t.Helper()
	r := s.try(append([]string{"doctor", "--json"}, flags...)...)
	var findings []struct{ Check, Status, Detail, Remedy string }
	require.NoError(s.t, json.Unmarshal([]byte(r.stdout), &findings), r)
	var lines strings.Builder
	for _, f := range findings {
		if f.Status != "ok" {
			lines.WriteString(f.Check + " " + f.Status + " " + f.Detail + "\n")
			assert.Equal(s.t, f.Status == "fixed", f.Remedy == "", f)
		}
	}
	assert.Equal(s.t, strings.Contains(lines.String(), " problem "), r.code == 1, r)
	return lines.String()
}

func TestDoctorFindsEachFault(t *testing.T) {
	t.Parallel()
	const rule = "Always use tabs."
	reword := func(s *sandbox, old, replacement string) string {
		return strings.Replace(s.read("AGENTS.md"), old, replacement, 1)
	}
	for want, harm := range map[string]func(*sandbox, changeRow){
		"^$": func(*sandbox, changeRow) {},
		"repository problem": func(s *sandbox, _ changeRow) {
			s.commit("notes.txt", "lost\n")
			blob := s.git("rev-parse", "HEAD:notes.txt")
			require.NoError(s.t, os.Remove(s.path(".git/objects/"+blob[:2]+"/"+blob[2:])))
			s.damaged = true
		},
		"locks problem .*index.lock": func(s *sandbox, _ changeRow) {
			s.write(".git/index.lock", "")
			require.NoError(s.t, os.Chtimes(s.path(".git/index.lock"), time.Time{}, time.Now().Add(-time.Hour)))
		},
		"markers problem AGENTS.md": func(s *sandbox, _ changeRow) { s.write("AGENTS.md", reword(s, "<!-- hone:end -->", "")) },
		"caps problem .*would be cut: ": func(s *sandbox, _ changeRow) {
			s.write("AGENTS.md", strings.Repeat("padding\n", 3000)+s.read("AGENTS.md"))
		},
		"caps warning .*no rule": func(s *sandbox, _ changeRow) {
			s.write("AGENTS.md", s.read("AGENTS.md")+strings.Repeat("padding\n", 3000))
		},
		"rules problem .*vanished":    func(s *sandbox, _ changeRow) { s.write("AGENTS.md", "# Rewritten\n") },
		"rules warning .*vanished in": func(s *sandbox, _ changeRow) { s.commit("AGENTS.md", "# Rewritten\n") },
		"rules warning .*edited":      func(s *sandbox, _ changeRow) { s.commit("AGENTS.md", reword(s, "tabs", "spaces")) },
		"rules warning .*came back": func(s *sandbox, c changeRow) {
			s.hone("revert", c.ID, "--yes")
			s.git("revert", "--no-edit", "HEAD")
		},
		"secrets problem MEMORY.md:2":      func(s *sandbox, _ changeRow) { s.write("MEMORY.md", "# Memory\n"+secretToken+"\n") },
		"capture warning the last capture": func(s *sandbox, _ changeRow) { s.passDays(20) },
		"capture warning .*cannot be imported": func(s *sandbox, _ changeRow) {
			s.write(".learnings/ERRORS.md", "")
			require.NoError(s.t, os.Truncate(s.path(".learnings/ERRORS.md"), 40<<20))
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			harm(s, s.addRule(rule))
			before := s.read("AGENTS.md")
			assert.Regexp(t, want, s.doctorSays("--fix"))
			assert.Equal(t, before, s.read("AGENTS.md"), "none of these has a safe fix")
		})
	}
}

func TestDoctorImportsTheBacklog(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write(".learnings/LEARNINGS.md", oldLogEntry("001", "pending", "Fonts load late", "Preload the fonts."))
	assert.Contains(t, s.doctorSays(), "capture warning the backlog in .learnings is 1 entry")
	assert.Empty(t, s.entries())
	assert.Contains(t, s.doctorSays("--fix"), "capture fixed")
	assert.Len(t, s.entries(), 1)
}
