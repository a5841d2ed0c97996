package textdiff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// text makes a line of each character; "_" is a blank line.
func text(lines string) []byte {
	out := []byte{}
	for _, c := range lines {
		out = append(out, strings.Trim(string(c), "_")+"\n"...)
	}
	return out
}

func TestUnified(t *testing.T) {
	const head = "diff --git a/f b/f\n"
	for name, c := range map[string]struct {
		before, after []byte
		want          string
	}{
		"equal":         {text("a"), text("a"), ""},
		"neither":       {nil, nil, ""},
		"created":       {nil, text("a"), head + "new file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n"},
		"created empty": {nil, text(""), head + "new file mode 100644\n"},
		"deleted":       {text("a"), nil, head + "deleted file mode 100644\n--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"},
		"no newline":    {[]byte("a"), text("a"), head + "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"},
		"two hunks": {text("abcdefghi"), text("Xbcdefgh"),
			head + "--- a/f\n+++ b/f\n@@ -1,4 +1,4 @@\n-a\n+X\n b\n c\n d\n@@ -6,4 +6,3 @@\n f\n g\n h\n-i\n"},
	} {
		assert.Equal(t, c.want, Unified("f", c.before, c.after), name)
	}
}

func TestChangedDropsLineEndings(t *testing.T) {
	removed, added := Changed([]byte("a\r\nb\r\nc"), []byte("a\r\n\xff\r\n\r\nc"))
	assert.Equal(t, []string{"b"}, removed)
	assert.Equal(t, []string{"\xff", ""}, added)
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct {
		base, ours, theirs, want string
		conflicts                []Conflict
	}{
		"apart":             {"abcde", "Xbcde", "abcdYZ", "XbcdYZ", nil},
		"identical":         {"abcde", "aXcde", "aXcdY", "aXcdY", nil},
		"same blank added":  {"a_b_c", "Xa_b__c", "a_b__c", "Xa_b__c", nil},
		"emptied":           {"a", "a", "", "", nil},
		"same line":         {"abc", "PQaXYc", "aZc", "", []Conflict{{4, 5}}},
		"adjacent":          {"abcd", "aXcd", "abYd", "", []Conflict{{2, 3}}},
		"deleted in ours":   {"abc", "ab", "abX", "", []Conflict{{2, 2}}},
		"both create":       {"", "X", "Y", "", []Conflict{{1, 1}}},
		"several conflicts": {"abc", "XbX", "YbY", "", []Conflict{{1, 1}, {3, 3}}},
	} {
		got, conflicts := Merge(text(c.base), text(c.ours), text(c.theirs))
		assert.Equal(t, c.conflicts, conflicts, name)
		if c.conflicts == nil {
			assert.Equal(t, text(c.want), got, name)
		} else {
			assert.Nil(t, got, name)
		}
	}
}

func TestUnapply(t *testing.T) {
	const refused = "!"
	for name, c := range map[string]struct{ before, after, now, want string }{
		"moved down":               {"abcd", "abXcd", "PQabXcd", "PQabcd"},
		"edits on both sides":      {"abcd", "abXcd", "abPXQcd", "abPQcd"},
		"context rewritten":        {"ab", "aXb", "PXQ", "PQ"},
		"context picks the copy":   {"Xabcd", "XabcXd", "PXabcXd", "PXabcd"},
		"replacement":              {"abc", "aXc", "aPXc", "aPbc"},
		"two hunks":                {"abcde", "aXbcdY", "PaXbQcdY", "PabQcde"},
		"deletion":                 {"abcde", "abde", "PabdeQ", "PabcdeQ"},
		"deletion beside an edit":  {"abcde", "abde", "abPde", "abcPde"},
		"deletion at the top":      {"abc", "bc", "bPc", "abPc"},
		"deletion of everything":   {"ab", "", "P", "abP"},
		"deletion already undone":  {"abcde", "abde", "PabcQde", refused},
		"deletion undone at end":   {"abc", "ab", "abc", refused},
		"deletion with no context": {"abc", "ac", "PQ", refused},
		"edited":                   {"ab", "aXb", "aYb", refused},
		"only a copy is left":      {"Xabcd", "XabcXd", "XabcPd", refused},
		"undone beside a copy":     {"abXcd", "aXbXcd", "abXcd", refused},
		"ambiguous":                {"ab", "aXb", "PaXbaXb", refused},
	} {
		got, ok := Unapply(text(c.now), Hunks(text(c.before), text(c.after)))
		if assert.Equal(t, c.want != refused, ok, name) && ok {
			assert.Equal(t, string(text(c.want)), string(got), name)
		}
	}
}

func TestUnapplyFollowsLineEndings(t *testing.T) {
	for _, c := range []struct{ before, after, now, want string }{
		{"a\nb\nc\n", "a\nX\nc\n", "a\r\nX\r\nc\r\n", "a\r\nb\r\nc\r\n"},
		{"a", "a\nX\n", "a\nX\nP\n", "a\nP\n"},
		{"a\nb", "a\nX", "a\nX\nP", "a\nb\nP"},
		{"a\nb\n", "a\n", "P\na", "P\na\nb\n"},
	} {
		got, ok := Unapply([]byte(c.now), Hunks([]byte(c.before), []byte(c.after)))
		assert.True(t, ok)
		assert.Equal(t, c.want, string(got))
	}
}

func TestApplied(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, now string
		all, some          bool
	}{
		"present":               {"ab", "aX_Yb", "PaXYb", true, true},
		"undone":                {"a_b", "aX__b", "Pa_b", false, false},
		"partly":                {"ab", "aXYb", "aXb", false, true},
		"replacement edited":    {"abc", "aXc", "aYc", false, true},
		"replacement undone":    {"abc", "aXc", "Pabc", false, false},
		"deleted, copy remains": {"XabcXd", "Xabcd", "Xabcd", true, true},
		"undone, copy remains":  {"Xabcd", "XabcXd", "Xabcd", false, false},
		"deletion undone":       {"ab", "a", "ab", false, false},
		"line moved":            {"abcd", "bcda", "bcda", true, true},
	} {
		all, some := Applied(text(c.now), Hunks(text(c.before), text(c.after)))
		assert.Equal(t, []bool{c.all, c.some}, []bool{all, some}, name)
	}
}

func TestLargeVersions(t *testing.T) {
	for size, wantHunks := range map[int]int{70_000: 2, maxComparedLines: 1} {
		lines := make([]string, size)
		for i := range lines {
			lines[i] = fmt.Sprintln(i)
		}
		before := join(lines)
		after := join(slices.Concat([]string{"first\n"}, lines, []string{"last\n"}))
		hunks := Hunks(before, after)
		assert.Len(t, hunks, wantHunks)
		got, ok := Unapply(after, hunks)
		assert.True(t, ok && string(got) == string(before))
	}
}

func FuzzHunks(f *testing.F) {
	f.Add([]byte("a\nb\n"), []byte("a\r\n\xff\nb"), []byte("b\na\n"))
	f.Add([]byte("\n\n\n"), []byte("\n"), []byte(""))
	f.Fuzz(func(t *testing.T, before, after, other []byte) {
		stored, err := json.Marshal(Hunks(before, after))
		require.NoError(t, err)
		var hunks []Hunk
		require.NoError(t, json.Unmarshal(stored, &hunks))

		got, ok := Unapply(after, hunks)
		require.True(t, ok)
		require.Equal(t, string(before), string(got))
		got, ok = Unapply(other, hunks)
		require.Equal(t, ok, got != nil)
		all, _ := Applied(after, Hunks(nil, after))
		require.True(t, all)

		got, conflicts := Merge(before, before, after)
		require.Empty(t, conflicts)
		require.Equal(t, string(after), string(got))
		got, conflicts = Merge(before, other, after)
		require.Equal(t, conflicts != nil, got == nil)
	})
}
