package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// One browser serves all of these, since starting it costs more than they do.
func TestPageInABrowser(t *testing.T) {
	browser := openBrowser(t)
	var mutex sync.Mutex
	var fetched []string
	require.NoError(t, chromedp.Listen(browser.ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			mutex.Lock()
			defer mutex.Unlock()
			fetched = append(fetched, sent.Request.URL)
		}
	}))
	t.Run("approve, edit, reject and revert", func(t *testing.T) { decideOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("a changed proposal is refused", func(t *testing.T) { approveChangedOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("a first review", func(t *testing.T) { reviewSeveralOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("dreams, skills and history", func(t *testing.T) { editItemsOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("the audit, guards and entries", func(t *testing.T) { auditOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("every view gives the same counts", func(t *testing.T) { compareCountsOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("a revert says what will happen", func(t *testing.T) { followRevertsOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })
	t.Run("captured text stays text", func(t *testing.T) { showMarkupOnThePage(browserTab{t, browser.ctx}, newWorkspace(t)) })

	mutex.Lock()
	defer mutex.Unlock()
	require.NotEmpty(t, fetched)
	for _, address := range fetched {
		assert.True(t, strings.HasPrefix(address, "http://127.0.0.1:") || strings.HasPrefix(address, "data:"), "the page asked for %s", address)
	}
}

func decideOnThePage(b browserTab, s *sandbox) {
	t := b.t
	first := s.propose(pnpmRule, "--target", "AGENTS.md")
	second := s.propose(tabsRule, "--target", "AGENTS.md")
	third := s.propose("Squash commits before merging.", "--target", "AGENTS.md")
	page := s.servePage()

	// The first is approved with the keyboard alone.
	b.visit(page.url)
	b.press("j")
	b.load(chromedp.KeyEvent("\r"))
	assert.Contains(t, b.text(".unified"), pnpmRule)
	b.press("s")
	assert.True(t, b.holds(`document.querySelector(".split").checkVisibility() && !document.querySelector(".unified").checkVisibility()`))
	b.press("ua")
	assert.Equal(t, plainFile, s.read("AGENTS.md"), "the key only moves the focus")
	b.load(chromedp.KeyEvent("\r"))
	assert.Contains(t, b.text(".notice"), s.git("rev-parse", "--short=7", "HEAD"))
	approved := ask[struct {
		Via string
		By  string `json:"approved_by"`
	}](s, "show", first.ID)
	assert.Equal(t, "page", approved.Via)
	assert.Equal(t, "Test User <test@example.com>", approved.By)

	// The page has moved on to the second, which is reworded and sent to another file.
	require.Contains(t, b.text("h1"), tabsRule)
	b.press("e")
	b.press(" Never use spaces.")
	assert.True(t, b.holds(`getComputedStyle(document.querySelector("#approve")).pointerEvents === "none"`), "it would commit the old wording")
	inTab(b, chromedp.SetValue(chromedp.CSS("[name=target]"), "../outside.md"))
	assert.GreaterOrEqual(t, b.follow("#edit button"), http.StatusBadRequest)
	assert.Equal(t, tabsRule+" Never use spaces.", inTab(b, chromedp.Value(chromedp.CSS("textarea"))), "a refusal keeps what was typed")
	inTab(b, chromedp.SetValue(chromedp.CSS("[name=target]"), "TOOLS.md"))
	require.Equal(t, http.StatusOK, b.follow("#edit button"))
	assert.Equal(t, "Never use spaces.", strings.TrimSpace(b.text(".why .added mark")))
	assert.NoFileExists(t, s.path("TOOLS.md"))
	b.follow("#approve")
	assert.Contains(t, s.read("TOOLS.md"), "- "+tabsRule+" Never use spaces.\n")
	assert.Contains(t, s.fails(3, "approve", second.ID), "has changed since it was shown")

	b.visit(page.url + "proposals/" + third.ID)
	b.press("r")
	b.press("we rebase here")
	b.follow("#reject button")
	assert.Contains(t, b.text("main"), "Nothing to review")
	assert.Contains(t, page.get("proposals/"+third.ID), "we rebase here")

	before := s.git("for-each-ref")
	commit := s.changes()[0].Commit
	b.visit(page.url + "changes")
	b.follow(`a[href$="` + first.ID + `/revert"]`)
	assert.Equal(t, "- "+pnpmRule, b.text(".unified .code.removed"))
	assert.Equal(t, before, s.git("for-each-ref"), "a preview writes nothing")
	b.follow("#revert")
	assert.NotContains(t, s.read("AGENTS.md"), pnpmRule)
	assert.Contains(t, s.git("log", "-1", "--format=%B"), "This reverts commit "+commit)
	assert.Contains(t, b.text(".rows .past"), "reverted")
	assert.Empty(t, s.git("status", "--porcelain"))

	// The browser may first bring the preview out of its cache, which is no load to wait for.
	require.True(t, b.holds("history.back() ?? true"))
	assert.Eventually(t, func() bool {
		shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!!document.querySelector("#undone")`))
		return shown
	}, time.Minute, 50*time.Millisecond, "Back leads to the reverted change")
}

func approveChangedOnThePage(b browserTab, s *sandbox) {
	viewed := s.propose(pnpmRule, "--target", "AGENTS.md")
	page := s.servePage()
	b.visit(page.url + "proposals/" + viewed.ID)
	page.decide(viewed.ID, "edit", "text", "Install packages with yarn.")

	assert.Equal(b.t, http.StatusConflict, b.follow("#approve"))
	assert.Contains(b.t, b.text("[role=alert]"), "has changed since it was shown")
	assert.Contains(b.t, b.text(".unified"), "yarn")
	assert.Equal(b.t, plainFile, s.read("AGENTS.md"))
	assert.Equal(b.t, http.StatusOK, b.load(chromedp.Reload()), "the address of a refusal still leads to the proposal")

	next := s.propose(tabsRule)
	edited := s.proposals()[0]
	b.visit(page.url + "proposals/" + edited.ID)
	b.press("e Always.")
	s.hone("reject", edited.ID)
	assert.Equal(b.t, http.StatusConflict, b.follow("#edit button"))
	assert.Equal(b.t, "Install packages with yarn. Always.", inTab(b, chromedp.Value(chromedp.CSS("#unsaved"))))
	b.follow("#next")
	assert.Contains(b.t, b.text("h1"), next.Text)
}

func showMarkupOnThePage(b browserTab, s *sandbox) {
	const markup = `</textarea></title>"><script>window.ran=1</script><img src=x onerror="window.ran=1">`
	s.commit("AGENTS.md", "# Agents\n"+markup+"\n")
	logged := ask[struct{ ID string }](s, "log", "error", "widget "+markup+" \u202e", "--command", "echo "+markup, "--output", markup, "--session", markup, "--tag", markup)
	rule := s.approve(ask[proposal](s, "promote", logged.ID, "--text", "Never print `"+markup+"` here.", "--target", "AGENTS.md").ID)
	open := ask[proposal](s, "promote", logged.ID, "--text", "Escape `"+markup+"` in widgets.", "--keep-both")
	page := s.servePage()
	for _, path := range []string{
		"", "review", "proposals/" + open.ID, "changes", "changes/" + rule.ID, "changes/" + rule.ID + "/graph", "changes/" + rule.ID + "/revert",
		"entries", "entries/" + logged.ID, "search?q=widget+%3Cscript%3E",
	} {
		require.Equal(b.t, http.StatusOK, b.visit(page.url+path), path)
		assert.Contains(b.t, b.text("main"), "<script>window.ran=1</script>", path)
		assert.True(b.t, b.holds(`!window.ran && document.scripts.length === 1 && document.images.length === 1`), path)
		assert.NotContains(b.t, b.text("main"), "\u202e", path)
	}
	assert.Contains(b.t, b.text("main"), "<U+202E>")
	assert.Equal(b.t, http.StatusForbidden, b.visit(page.origin))
}
