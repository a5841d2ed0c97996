package projects

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
)

// machine is a folder of repositories, and the file that lists their projects.
type machine struct {
	*testenv.Folder
	t *testing.T
}

func newMachine(t *testing.T) machine { return machine{testenv.NewFolder(t), t} }

// registry opens the list afresh, as each command does.
func (m machine) registry() *Registry {
	return NewRegistry(m.Path("projects.json"), func(message string) { m.t.Error(message) })
}

func (m machine) repo(name, remote string) {
	m.Git("init", "--quiet", name)
	m.Git("-C", name, "commit", "--quiet", "--allow-empty", "-m", "Start")
	if remote != "" {
		m.Git("-C", name, "remote", "add", "origin", remote)
	}
}

func (m machine) locate(name string) Place { return m.registry().Locate(Trace{Dir: m.Path(name)}) }

func TestRepositoriesWithOneNameAreTwoProjects(t *testing.T) {
	m := newMachine(t)
	names := map[string]string{"a/backend": "backend", "b/backend": "b/backend", "c/b/Backend": "b/Backend-2"}
	order := []string{"a/backend", "b/backend", "c/b/Backend"}
	for _, dir := range order {
		m.repo(dir, "")
		assert.Equal(t, names[dir], m.locate(dir).Project)
	}
	m.Remove("a")
	for _, dir := range slices.Backward(order) {
		assert.Equal(t, names[dir], m.locate(dir).Project, "a name is kept")
	}
	dir, found := m.registry().Dir("b/backend")
	assert.True(t, found)
	assert.Equal(t, m.Path("b/backend"), dir)
	_, found = m.registry().Dir("backend")
	assert.False(t, found, "its folder is gone")
}

func TestWorkTreesAndClonesAreOneProject(t *testing.T) {
	m := newMachine(t)
	m.repo("shop", "git@example.com:acme/shop.git")
	m.repo("elsewhere/second", "https://someone:word@example.com/Acme/shop")
	m.Git("-C", "shop", "worktree", "add", "--quiet", "../experiment")
	m.Write("experiment/apps/web/index.js", "")

	assert.Equal(t, Place{"shop", "apps/web"}, m.locate("experiment/apps/web"))
	assert.Equal(t, Place{"shop", ""}, m.locate("elsewhere/second"))
	m.Git("-C", "shop", "worktree", "remove", "--force", "../experiment")
	assert.Equal(t, Place{"shop", "apps/web"}, m.locate("experiment/apps/web"))
	assert.Equal(t, Place{"shop", ""}, m.locate("shop/.claude/worktrees/brave-owl"))
	assert.Equal(t, Place{"shop", "deleted"}, m.locate("shop/deleted"))

	assert.True(t, m.registry().Same("second", "shop"), "entries filed under the clone's folder name are the project's")
	assert.False(t, m.registry().Same("third", "shop"))
	assert.NotContains(t, m.Read("projects.json"), "word")
	m.Remove("shop")
	dir, _ := m.registry().Dir("shop")
	assert.Equal(t, m.Path("elsewhere/second"), dir)
}

func TestWorkTreesOfABareRepository(t *testing.T) {
	m := newMachine(t)
	m.repo("source", "")
	m.Git("clone", "--quiet", "--bare", "source", "shop.git")
	for _, tree := range []string{"one", "two"} {
		m.Git("-C", "shop.git", "worktree", "add", "--quiet", "../"+tree)
		assert.Equal(t, "shop", m.locate(tree).Project)
	}
	dir, _ := m.registry().Dir("shop")
	assert.Equal(t, m.Path("one"), dir)
}

func TestARepositoryThatChanges(t *testing.T) {
	const shop, other = "https://example.com/acme/shop", "https://example.com/other/shop"
	for _, c := range []struct{ name, dir, remote, newDir, newRemote, want string }{
		{"moved", "a/shop", "", "b/shop", "", "shop"},
		{"folder renamed", "a/shop", shop, "a/store", shop, "shop"},
		{"first pushed", "a/shop", "", "a/shop", shop, "shop"},
		{"renamed on the forge", "a/shop", shop, "a/shop", "https://example.com/acme/store", "shop"},
		{"deleted, and a namesake cloned", "a/shop", shop, "b/shop", other, "b/shop"},
		{"another cloned to a folder for any repository", "a/app", shop, "a/app", "https://example.com/acme/blog", "a/app"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			m.repo(c.dir, c.remote)
			m.locate(c.dir)
			m.Remove(c.dir)
			m.repo(c.newDir, c.newRemote)
			assert.Equal(t, c.want, m.locate(c.newDir).Project)
		})
	}
}

func TestFoldersThatAreGone(t *testing.T) {
	const src = "/Users/nobody/src/"
	shop := Trace{Dir: src + "shop", Branch: "main", Remote: "https://example.com/acme/shop.git"}
	for _, c := range []struct {
		trace Trace
		want  Place
	}{
		{Trace{Dir: src + "shop/apps/web"}, Place{"shop", "apps/web"}},
		{Trace{Dir: src + "shop/.worktrees/3"}, Place{"shop", ""}},
		{Trace{Dir: src + "shop/.worktrees/me/fix/cmd"}, Place{"shop", ""}},
		{Trace{Dir: src + "shop/.claude/worktrees/calm-fox"}, Place{"shop", ""}},
		{Trace{Dir: src + "shop.worktrees/calm-fox"}, Place{"shop", ""}},
		{Trace{Dir: "/Users/nobody/.codex/worktrees/4af4/shop"}, Place{"shop", ""}},
		{Trace{Dir: "/Users/nobody/.cursor/worktrees/shop/abc"}, Place{"shop", ""}},
		{Trace{Dir: "/Users/nobody/conductor/workspaces/shop/oslo"}, Place{"shop", ""}},
		{Trace{Dir: `C:\Users\nobody\src\shop\.worktrees\one`}, Place{"shop", ""}},
		{Trace{Dir: src + "shop-fix-login", Branch: "fix/login"}, Place{"shop", ""}},
		{Trace{Dir: src + "me/faster", Branch: "me/faster"}, Place{"shop", ""}},
		{Trace{Dir: "/srv/build/x", Remote: "git@example.com:acme/shop"}, Place{"shop", ""}},
		{Trace{Dir: src + "shop-api", Branch: "main"}, Place{"shop-api", ""}},
		{Trace{Dir: src + "blog/.worktrees/1"}, Place{"blog", ""}},
		{Trace{Dir: src + "clients/x/shop", Remote: "https://example.com/x/shop"}, Place{"x/shop", ""}},
		{Trace{Dir: "/Users/nobody/.codex/worktrees/51b1/shop", Remote: "https://example.com/x/shop"}, Place{"x/shop", ""}},
		{Trace{Dir: "/"}, Place{}},
	} {
		t.Run(c.trace.Dir, func(t *testing.T) {
			r := newMachine(t).registry()
			r.Learn([]Trace{c.trace, {Dir: "/Users/nobody/src", Branch: "HEAD"}, shop})
			assert.Equal(t, c.want, r.Locate(c.trace))
			assert.Equal(t, Place{"shop", ""}, r.Locate(shop))
		})
	}
}

func TestDotfilesOwnNoOtherFolder(t *testing.T) {
	m := newMachine(t)
	home := testenv.Home(t)
	m.Git("init", "--quiet", home)
	require.NoError(t, os.Mkdir(filepath.Join(home, "notes"), 0o777))
	r := m.registry()
	r.Locate(Trace{Dir: home})
	assert.Equal(t, "notes", r.Locate(Trace{Dir: filepath.Join(home, "notes")}).Project)
	assert.Equal(t, "gone", r.Locate(Trace{Dir: filepath.Join(home, "gone")}).Project)
}

func TestNamesakesSeenAtOnceGetDifferentNames(t *testing.T) {
	m := newMachine(t)
	var group sync.WaitGroup
	for i := range 4 {
		m.repo(fmt.Sprint(i, "/app"), "")
	}
	for i := range 4 {
		group.Go(func() { m.locate(fmt.Sprint(i, "/app")) })
	}
	group.Wait()
	names := map[string]bool{}
	for i := range 4 {
		names[m.locate(fmt.Sprint(i, "/app")).Project] = true
	}
	assert.Len(t, names, 4)
}

func TestADamagedListIsKeptAndReported(t *testing.T) {
	m := newMachine(t)
	m.repo("shop", "")
	m.Write("projects.json", "[{")
	var warnings []string
	r := NewRegistry(m.Path("projects.json"), func(message string) { warnings = append(warnings, message) })
	assert.Equal(t, "shop", r.Locate(Trace{Dir: m.Path("shop")}).Project)
	assert.Len(t, warnings, 1)
	assert.Equal(t, "[{", m.Read("projects.json.damaged"))
}

func TestRemoteID(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/Acme/Shop.git":        "example.com/acme/shop",
		"https://me:word@example.com/acme/shop/":   "example.com/acme/shop",
		"git@example.com:acme/shop.git":            "example.com/acme/shop",
		"ssh://git@example.com:2222/acme/shop.git": "example.com/acme/shop",
		"file:///srv/git/shop.git":                 "/srv/git/shop",
		"/srv/git/shop/.git":                       "/srv/git/shop",
		"../shop":                                  "",
		"":                                         "",
	} {
		assert.Equal(t, want, RemoteID(address), address)
	}
}
