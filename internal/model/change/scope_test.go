package change

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProjectFile(t *testing.T) {
	for project, want := range map[string]string{
		"Shop":             "projects/shop.md",
		"next.js":          "projects/next.js.md",
		"client-b/backend": "projects/client-b+backend.md",
		"client-b+backend": "projects/client-b%2bbackend.md",
		"../../AGENTS":     "projects/%2e.+..+agents.md",
		"商店 a":             "projects/商店%20a.md",
	} {
		assert.Equal(t, want, ProjectFile(project))
		assert.True(t, IsProjectFile(want), want)
	}
}

func TestScopeIncludes(t *testing.T) {
	web := Scope{"shop", "apps/web"}
	for _, c := range []struct {
		outer, inner Scope
		want         bool
	}{
		{Scope{}, web, true},
		{Scope{Project: "Shop"}, web, true},
		{Scope{"shop", "apps"}, web, true},
		{web, web, true},
		{web, Scope{Project: "shop"}, false},
		{web, Scope{"shop", "apps/webhooks"}, false},
		{Scope{Project: "blog"}, web, false},
		{Scope{Project: "shop"}, Scope{}, false},
	} {
		assert.Equal(t, c.want, c.outer.Includes(c.inner), "%v includes %v", c.outer, c.inner)
	}
}

func TestLessonLeavesOutTheScope(t *testing.T) {
	for _, text := range []string{"Use tabs.", "In shop: Use tabs.", "In apps/web: Use tabs.", "In shop/apps/web: Use tabs."} {
		p := Proposal{Project: "shop", Package: "apps/web", Text: text}
		assert.Equal(t, "Use tabs.", p.Lesson())
	}
}
