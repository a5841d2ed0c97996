package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type prefRow struct {
	ID, Key, Value, Person, Commit, Status, Kind, Target, Previous string
	Unchanged                                                      bool
}

func prefValues(s *sandbox, args ...string) (values []string) {
	for _, row := range ask[[]prefRow](s, append([]string{"pref"}, args...)...) {
		values = append(values, row.Key+"="+row.Value)
	}
	return values
}

func TestPrefStockRevertRestoresTheEarlierValue(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("memory/preferences.json", "{\r\n\t\"theme\": {\"dark\": true},\r\n\t\"n\": 1.50\r\n}")
	s.hone("pref", "set", "package_manager", "npm")
	s.hone("pref", "set", "语言", "中文")
	set := ask[prefRow](s, "pref", "set", "Package manager", "pnpm")
	assert.Equal(t, prefRow{
		ID: set.ID, Key: "package_manager", Value: "pnpm", Previous: "npm", Person: "Test User <test@example.com>",
		Commit: s.git("rev-parse", "HEAD"), Status: "active", Kind: "preference", Target: "USER.md",
	}, set)
	assert.Equal(t, "USER.md", s.git("show", "--format=", "--name-only"))
	assert.Equal(t, "{\r\n\t\"theme\": {\"dark\": true},\r\n\t\"n\": 1.50,\r\n\t\"package_manager\": \"pnpm\",\r\n\t\"语言\": \"中文\"\r\n}", s.read("memory/preferences.json"))
	recalled := s.hone("recall", "package manager")
	assert.Contains(t, recalled, "pnpm")
	assert.NotContains(t, strings.ReplaceAll(recalled, "pnpm", ""), "npm")
	assert.NotContains(t, recalled, "preferences.json", "the mirror only repeats it")
	assert.Contains(t, s.hone("recall", "theme"), "preferences.json")
	assert.NotContains(t, s.hone("changes")+s.hone("verify"), "pending")

	s.git("revert", "--no-edit", set.Commit)
	assert.NotContains(t, s.hone("recall", "package manager"), "pnpm")
	assert.Equal(t, "npm\n", s.hone("pref", "get", "package-manager"))
	assert.Contains(t, s.read("memory/preferences.json"), `"package_manager": "npm"`)
	updates := ask[[]prefRow](s, "pref", "history", "package_manager")
	require.Len(t, updates, 2)
	assert.Equal(t, []string{"active", "reverted"}, []string{updates[0].Status, updates[1].Status})
	assert.True(t, ask[prefRow](s, "pref", "set", "package_manager", "npm").Unchanged)
}

func TestPrefListNamesTheRulesInUserMD(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	logged := ask[prefRow](s, "log", "correction", "Give the short answer first")
	rule := ask[prefRow](s, "promote", logged.ID, "--target", "USER.md")
	s.hone("approve", rule.ID)
	assert.Contains(t, s.hone("pref", "list"), rule.ID+"  Give the short answer first")
	assert.Empty(t, prefValues(s, "list"))
}

func TestPrefUnsetIsACommitToo(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("memory/preferences.json", `{"editor": "nano"}`)
	first := ask[prefRow](s, "pref", "set", "editor", "vim")
	unset := ask[prefRow](s, "pref", "unset", "editor")
	assert.Empty(t, prefValues(s, "list"))
	assert.JSONEq(t, `{}`, s.read("memory/preferences.json"))
	s.fails(1, "pref", "get", "editor")
	s.fails(1, "pref", "unset", "editor")

	again := ask[prefRow](s, "pref", "set", "editor", "helix")
	s.fails(3, "revert", unset.ID, "--yes")
	s.hone("revert", again.ID, "--yes")
	s.git("revert", "--no-edit", unset.Commit)
	assert.Equal(t, []string{"editor=vim"}, prefValues(s, "list"))
	s.hone("revert", first.ID, "--yes")
	assert.JSONEq(t, `{"editor": "nano"}`, s.read("memory/preferences.json"), "what hone displaced comes back")
	assert.Equal(t, []string{"editor=vim", "editor=", "editor=helix"}, prefValues(s, "history"))
}

func TestPrefBelongsToAPerson(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("pref", "set", "editor", "vim")
	s.hone("pref", "set", "editor", "emacs", "--person", "Guest")
	assert.Contains(t, s.read("USER.md"), "- editor: vim (set by Test User)\n")
	assert.Contains(t, s.read("USER.md"), "- editor: emacs (for Guest)\n")
	assert.Equal(t, "vim\n", s.hone("pref", "get", "editor"))
	assert.Equal(t, []string{"editor=emacs"}, prefValues(s, "list", "--person", "guest"))
	s.hone("pref", "unset", "editor")
	assert.Contains(t, s.fails(3, "pref", "unset", "editor"), "Guest")

	s.commit("USER.md", strings.Replace(s.read("USER.md"), "emacs", "kate", 1))
	assert.Equal(t, []string{"editor=kate"}, prefValues(s, "list"))
}

func TestPrefRefusesBadInputAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	head := s.git("rev-parse", "HEAD")
	s.fails(2, "pref", "set", "a:b", "x")
	s.fails(2, "pref", "set", "editor", " ")
	s.fails(3, "pref", "set", "editor", strings.Repeat("x ", 300))
	s.fails(3, "pref", "set", "forge", "ghp_"+strings.Repeat("aB3x", 9))
	assert.Contains(t, s.hone("pref", "set", "editor", "vim", "--dry-run"), "+- editor: vim")
	assert.Equal(t, head, s.git("rev-parse", "HEAD"))
	assert.NoFileExists(t, s.path("memory/preferences.json"))

	s.write("memory/preferences.json", `{"torn": `)
	r := s.try("pref", "set", "editor", "vim\n<!-- hone:end -->")
	assert.Zero(t, r.code)
	assert.Contains(t, r.stderr, "memory/preferences.json was left as it is")
	assert.Equal(t, `{"torn": `, s.read("memory/preferences.json"))
	assert.Equal(t, 1, strings.Count(s.read("USER.md"), "<!-- hone:end -->"))
}

func TestPrefWaitsWhereApprovalIsInPerson(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "approve", "in-person")
	assert.Contains(t, s.fails(3, "pref", "set", "editor", "vim"), "waits as proposal #1")
	assert.Empty(t, prefValues(s, "list"))
	assert.Contains(t, s.hone("proposals"), "+- editor: vim")
}
