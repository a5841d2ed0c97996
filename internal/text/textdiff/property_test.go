package textdiff

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// awkward draws text full of repeats, mixed endings and bytes that are not UTF-8.
func awkward(t *rapid.T, label string) []byte {
	pieces := []string{"a\n", "b\n", "c\n", "\n", "a\r\n", "\r\n", "\ufeffa\n", "\xff\n", "规则\n", "-- a\n", "\\ x\n", "a", "\r"}
	return join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, label))
}

// edited draws a few changes to lines. The new lines come from a small set, so
// two sides sometimes make the same change.
func edited(t *rapid.T, lines []string) []string {
	lines = slices.Clone(lines)
	for range rapid.IntRange(0, 3).Draw(t, "edits") {
		from := rapid.IntRange(0, len(lines)).Draw(t, "from")
		to := min(from+rapid.IntRange(0, 2).Draw(t, "removed"), len(lines))
		added := rapid.SliceOfN(rapid.SampledFrom([]string{"x\n", "y\r\n", "\xff\n"}), 0, 2).Draw(t, "added")
		lines = slices.Replace(lines, from, to, added...)
	}
	return lines
}

func git(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	return cmd
}

func TestUnifiedPassesGitApply(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"a.md", "my notes.md", "记忆 文件.md", "q\"\\\t.md"}).Draw(t, "name")
		path := filepath.Join(dir, name)
		before := awkward(t, "before")
		after := awkward(t, "after")
		switch rapid.IntRange(0, 5).Draw(t, "shape") {
		case 0:
			before = nil
		case 1:
			after = nil
		case 2, 3:
			after = join(edited(t, split(before)))
		}
		require.NoError(t, os.RemoveAll(path))
		if before != nil {
			require.NoError(t, os.WriteFile(path, before, 0o644))
		}
		if patch := Unified(name, before, after); patch != "" {
			apply := git(dir, "apply")
			apply.Stdin = strings.NewReader(patch)
			out, err := apply.CombinedOutput()
			require.NoError(t, err, "%s\n%s", out, patch)
		}
		got, err := os.ReadFile(path)
		require.Equal(t, after == nil, os.IsNotExist(err))
		require.Equal(t, string(after), string(got))
	})
}

func TestMergeAgreesWithGit(t *testing.T) {
	dir := t.TempDir()
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		base := make([]string, rapid.IntRange(0, 30).Draw(t, "size"))
		for i := range base {
			base[i] = fmt.Sprintln("line", i)
			if i%3 == 1 && rapid.Bool().Draw(t, "blank") {
				base[i] = "\n"
			}
		}
		ours := join(edited(t, base))
		theirs := join(edited(t, base))
		for name, content := range map[string][]byte{"base": join(base), "ours": ours, "theirs": theirs} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
		}
		want, err := git(dir, "merge-file", "-p", "ours", "base", "theirs").Output()
		if got, conflicts := Merge(join(base), ours, theirs); err == nil && conflicts == nil {
			compared++
			require.Equal(t, string(want), string(got))
		}
	})
	require.Positive(t, compared)
}

func TestUnapplyInvertsHunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := awkward(t, "before")
		after := awkward(t, "after")
		got, ok := Unapply(after, Hunks(before, after))
		require.True(t, ok)
		require.Equal(t, string(before), string(got))
	})
}
