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

func TestQuestionsThatAnOwnerAsks(t *testing.T) {
	e := testreview.New(t)
	daysAgo := func(days int) string { return "memory/" + e.W.Now.AddDate(0, 0, -days).Format(time.DateOnly) + ".md" }
	e.Write(daysAgo(40), "Backup moved. Backup checked yesterday, and last week.\n")
	e.Write(daysAgo(7), "The backup ran long, among many other things.\n")
	e.Write(daysAgo(0), "Watered the plants.\n")
	e.Write("memory/chat.md", "为什么？是什么？在哪里？怎么办？\n")
	e.Write("memory/ops.md", "证书放在网关机器上，每九十天续期一次\n\nКопии хранятся на сервере\n\nΟ υπολογιστής\n")
	e.Write("PLANS.md", "Repaint the shed.\n")
	e.Write("docs/other.md", "Repaint the fence.\n")
	for text, want := range map[string]string{
		"backup last week":      daysAgo(7) + ":1",
		"上周的 backup":            daysAgo(7) + ":1",
		"backup 40 days ago":    daysAgo(40) + ":1",
		"what did we do today?": daysAgo(0) + ":1",
		"checked yesterday":     daysAgo(40) + ":1",
		"证书是什么？在哪里？":            "memory/ops.md:1",
		"为什么":                   "memory/chat.md:1",
		"Сервер":                "memory/ops.md:3",
		"υπολογ":                "memory/ops.md:5",
	} {
		found := sources(t, e, search.Query{Text: text, ForReader: true})
		require.NotEmpty(t, found, text)
		assert.Equal(t, want, found[0], text)
	}
	assert.Equal(t, []string{"PLANS.md:1"}, sources(t, e, search.Query{Text: "repaint"}))
}

func TestAResultIsItsPassage(t *testing.T) {
	e := testreview.New(t)
	const section = "## Outage\n- The queue stalled\n  - Cause: a full disk\n```sh\n# look first\ndf -h\n```"
	e.Write("memory/notes.md", "## Lunch\nSoup.\n\n"+section+"\n\n## Long\n"+strings.Repeat("- filler line\n", 200)+"- needle\n")
	ask := func(text string, forReader bool) search.Result {
		answer, err := search.Search(e.View(), search.Query{Text: text, Limit: 1, ForReader: forReader})
		require.NoError(t, err)
		return answer.Results[0]
	}
	found := ask("why did the queue stall", true)
	assert.Equal(t, section, found.Text)
	assert.Equal(t, []int{4, 5}, []int{found.FirstLine, found.Line})
	assert.Equal(t, section, ask("outage", true).Text)
	assert.Equal(t, "- The queue stalled", ask("queue", false).Text)
	assert.Regexp(t, `^(- filler line\n){20,50}- needle$`, ask("needle", true).Text)
}
