package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withoutBlock cuts the last managed block out of a file.
func withoutBlock(content string) string {
	const end = "<!-- hone:end -->"
	return content[:strings.LastIndex(content, "<!-- hone:begin -->")] + content[strings.LastIndex(content, end)+len(end):]
}

func (s *sandbox) blobAt(revision string) string {
	return s.exec("", "git", "cat-file", "blob", revision).stdout
}

func TestApproveAndRevertLeaveOtherEditsAlone(t *testing.T) {
	t.Parallel()
	const fenced = "```\n<!-- hone:begin -->\n<!-- hone:abc123 -->\n<!-- hone:end -->\n```\n"
	for name, tc := range map[string]struct{ content, eol, file string }{
		"plain":            {content: "# Agents\nTITLE\nend\n"},
		"CRLF":             {content: "# Agents\r\nTITLE\r\nend\r\n", eol: "\r\n"},
		"BOM":              {content: "\xef\xbb\xbf# Agents\nTITLE\nend\n"},
		"invalid UTF-8":    {content: "# caf\xe9 \xff\nTITLE\nend\n"},
		"no final newline": {content: "# Agents\nTITLE\nend"},
		"fenced markers":   {content: "# Agents\nTITLE\n" + fenced},
		"symlink":          {content: "# Agents\nTITLE\nend\n", file: "docs/rules.md"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFolder(t)
			s.hone("init")
			file := "AGENTS.md"
			if tc.file != "" {
				file = tc.file
				require.NoError(t, os.Symlink(file, s.path("AGENTS.md")))
			}
			version := func(word string) string { return strings.Replace(tc.content, "TITLE", word, 1) }
			s.write(file, version("committed"))
			require.NoError(t, os.Chmod(s.path(file), 0o750))
			s.git("add", ".")
			s.git("commit", "-qm", "Start")
			s.write(file, version("staged"))
			s.write("other.txt", "staged too\n")
			s.git("add", ".")
			s.write(file, version("on disk"))
			status := s.git("status", "--porcelain")

			check := func(rules int) {
				t.Helper()
				for word, content := range map[string]string{"committed": s.blobAt("HEAD:" + file), "staged": s.blobAt(":" + file), "on disk": s.read(file)} {
					added, kept := strings.CutPrefix(content, version(word))
					require.True(t, kept, "%s: %q", word, content)
					assert.Empty(t, strings.TrimSpace(withoutBlock(added)))
					assert.Equal(t, rules, strings.Count(added, pnpmRule))
					assert.Equal(t, strings.Count(added, "\n")*len(tc.eol)/2, strings.Count(added, "\r\n"))
				}
				assert.Equal(t, status, s.git("status", "--porcelain"))
				assert.Equal(t, file, s.git("show", "--format=", "--name-only"))
				assert.Contains(t, s.git("ls-tree", "HEAD", file), "100755")
				info, err := os.Lstat(s.path(file))
				require.NoError(t, err)
				assert.Equal(t, os.FileMode(0o750), info.Mode())
			}
			rule := s.addRule(pnpmRule)
			check(1)
			assert.Equal(t, "1\t0\t"+file, s.git("show", "--format=", "--numstat"))
			assert.Contains(t, s.hone("why", s.placeOf("AGENTS.md", pnpmRule)), rule.Commit)
			s.hone("revert", rule.ID, "--yes")
			check(0)
		})
	}
}

func TestUntrackedTargetSurvivesAHardReset(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.hone("init")
	s.write("AGENTS.md", plainFile)
	open := s.propose(pnpmRule)
	assert.Contains(t, strings.Join(open.Notes, "\n"), "untracked")
	rule := s.approve(open.ID)
	approved := s.read("AGENTS.md")
	s.git("reset", "--hard")
	assert.Equal(t, approved, s.read("AGENTS.md"))
	s.git("revert", rule.Commit)
	assert.True(t, strings.HasPrefix(s.read("AGENTS.md"), plainFile))
}

func TestUnfitTargetsAreRefused(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit(".gitignore", "USER.md\n")
	s.write("MEMORY.md", "# Memory\ntoken: ghp_"+strings.Repeat("aB3xZ9", 6)+"\n")
	s.write("SOUL.md", "<!-- hone:begin -->\n")
	entry := ask[logged](s, "log", "learning", pnpmRule).ID
	before := s.footprint()
	for target, why := range map[string]string{"USER.md": "ignored", "MEMORY.md": "line 2 looks like a secret", "SOUL.md": "line 1"} {
		assert.Contains(t, s.fails(3, "promote", entry, "--target", target), why)
	}
	assert.Equal(t, before, s.footprint())
}

func TestOverCapFileGetsASmallBlockNearTheTop(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	long := "# Memory\n\n## Notes\n" + strings.Repeat("- An old note that nobody has trimmed.\n", 1000)
	s.commit("MEMORY.md", long)
	open := s.propose(pnpmRule, "--target", "MEMORY.md")
	assert.Contains(t, strings.Join(open.Notes, "\n"), "over the host's cap")
	s.approve(open.ID)
	assert.Contains(t, s.read("MEMORY.md")[:200], pnpmRule)
	assert.Equal(t, strings.Fields(long), strings.Fields(withoutBlock(s.read("MEMORY.md"))))
}
