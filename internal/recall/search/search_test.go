package search_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/recall/search"
)

// sources returns the id or the place of each result, best first.
func sources(t *testing.T, e *testreview.Env, query search.Query) (found []string) {
	t.Helper()
	query.Limit = search.DefaultLimit
	answer, err := search.Search(e.View(), query)
	require.NoError(t, err)
	for _, result := range answer.Results {
		found = append(found, result.Source())
	}
	return found
}

func TestWhatAQueryFinds(t *testing.T) {
	e := testreview.New(t)
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	e.Write("memory/2026-01-10.md", "# Notes\n\nMoved billing to PostgreSQL.\n\n部署失败了\n")
	e.Write("memory/2026-02-20.md", "Billing is slow.\nThe key is "+token+"\n")
	e.Write("USER.md", "- Likes tabs <!-- status: superseded -->\n- Likes spaces\n")
	shop := e.Log(capture.Note{Kind: "learning", Text: "Invoices round up.", Project: "shop", Area: "backend"})
	global := e.Log(capture.Note{Kind: "learning", Text: "Invoices are emailed to every customer monthly."})
	february := time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)
	const january, later = "memory/2026-01-10.md:3", "memory/2026-02-20.md:1"

	for _, c := range []struct {
		name, text string
		filter     search.Filter
		want       []string
	}{
		{name: "another form of a word, the shorter text first", text: "invoice", want: []string{shop, global}},
		{name: "the start of a word", text: "postgres", want: []string{january}},
		{name: "Chinese", text: "部署", want: []string{"memory/2026-01-10.md:5"}},
		{name: "a date puts its log first", text: "billing in January 2026", want: []string{january, later}},
		{name: "an id", text: global, want: []string{global}},
		{name: "a secret is not indexed", text: token},
		{name: "what is superseded is hidden", text: "tabs"},
		{name: "unless all is asked for", text: "tabs", filter: search.Filter{All: true}, want: []string{"USER.md:1"}},
		{name: "a project", text: "invoice", filter: search.Filter{Project: "Shop"}, want: []string{shop}},
		{name: "another project", text: "invoice", filter: search.Filter{Project: "blog", Global: true}, want: []string{global}},
		{name: "an area", text: "invoice", filter: search.Filter{Area: "backend"}, want: []string{shop}},
		{name: "a kind", text: "invoice", filter: search.Filter{Kinds: []search.Kind{search.Memory}}},
		{name: "since", text: "billing", filter: search.Filter{Since: february}, want: []string{later}},
		{name: "until", text: "billing", filter: search.Filter{Until: february}, want: []string{january}},
	} {
		assert.Equal(t, c.want, sources(t, e, search.Query{Text: c.text, Filter: c.filter}), c.name)
	}
}

func TestSearchFollowsEditsAndSurvivesDamage(t *testing.T) {
	e := testreview.New(t)
	find := func(text string) []string { return sources(t, e, search.Query{Text: text}) }
	e.Write("memory/notes.md", "apple\n")
	assert.Len(t, find("apple"), 1)

	e.Write("memory/notes.md", "melon\n")
	assert.Empty(t, find("apple"), "after an edit of the same size")
	e.Write(".git/hone/index/ledger.search.sqlite", "damaged")
	assert.Len(t, find("melon"), 1, "after damage")
	e.Remove("memory/notes.md")
	assert.Empty(t, find("melon"), "after a deletion")
}

func TestARevertedRuleIsFoundOnlyOnRequest(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule("Never put emoji in commit messages."))
	query := search.Query{Text: "emoji", Filter: search.Filter{Kinds: []search.Kind{search.Rule}}}
	assert.Equal(t, []string{id}, sources(t, e, query))
	e.Revert(id)
	assert.Empty(t, sources(t, e, query))
	query.All = true
	assert.Equal(t, []string{id}, sources(t, e, query))
}
