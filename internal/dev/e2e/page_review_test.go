package e2e

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/animation"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// doubleClick clicks a button, and clicks again on the page that follows, where the next such button is.
// That page's clock stands still meanwhile, so a slow machine cannot make the second click late.
func (b browserTab) doubleClick(selector string) {
	b.t.Helper()
	setRate := func(rate float64) {
		_, err := chromedp.Call(b.ctx, animation.SetPlaybackRate, animation.SetPlaybackRateParams{PlaybackRate: rate})
		require.NoError(b.t, err)
	}
	_, err := chromedp.Call(b.ctx, animation.Enable, cdp.Empty{})
	require.NoError(b.t, err)
	b.skipWait()
	setRate(0)
	defer setRate(1)
	b.load(chromedp.Click(chromedp.CSS(selector)))
	require.True(b.t, b.holds(`addEventListener("click", event => { window.clicked = event.target.tagName }) ?? true`))
	inTab(b, chromedp.Click(chromedp.CSS(selector)))
	assert.True(b.t, b.holds(`!!window.clicked && window.clicked !== "BUTTON"`), "the second click must arrive, and miss the button")
}

func reviewSeveralOnThePage(b browserTab, s *sandbox) {
	t := b.t
	const scopedRule = "Run the migrations before the tests."
	first := s.propose(pnpmRule)
	second := s.propose(tabsRule)
	logged := ask[logged](s, "log", "correction", scopedRule, "--project", "shop")
	scoped := ask[proposal](s, "promote", logged.ID, "--text", scopedRule, "--target", "AGENTS.md")
	always := s.propose("Always squash commits before merging.")
	never := s.propose("Never squash commits before merging.")
	page := s.servePage()

	b.visit(page.url + "proposals/" + first.ID)
	b.doubleClick("#approve")
	assert.Contains(t, b.text(".notice"), pnpmRule)
	assert.Contains(t, b.text("h1"), tabsRule)
	require.Len(t, s.changes(), 1)

	b.visit(page.url + "proposals/" + scoped.ID)
	require.Contains(t, b.text("h1"), "In shop: ")
	b.press("e")
	b.fill("#edit textarea", scopedRule)
	b.follow("#edit button")
	assert.Contains(t, b.text(".notice"), "It now holds everywhere.")
	assert.Equal(t, "- "+scopedRule, b.text(".unified .code.added"))
	assert.Contains(t, b.text(".pager"), "2 of 4", "an edit keeps its place")
	b.press("e")
	b.fill("#edit select", "project:shop")
	b.follow("#edit button")
	assert.Equal(t, "only in shop", b.text("#holds"))

	b.visit(page.url + "proposals/" + always.ID)
	assert.Contains(t, b.text(".rival"), never.Text)
	b.follow(".rival a")
	assert.Contains(t, b.text(".rival"), always.Text)

	// With the keyboard, on one page: approve one, leave one, approve one and reject its opposite.
	b.visit(page.url)
	b.follow("#all")
	assert.Equal(t, "- "+tabsRule, b.text("#card-"+second.ID+" .code.added"))
	b.press("jalar")
	b.load(chromedp.Reload())
	assert.Equal(t, "2 to approve, 1 to reject, 1 for later", b.text("#tally"))
	b.follow("#decide")
	assert.Contains(t, b.text(".notice.good"), tabsRule)
	assert.Contains(t, b.text(".notice.plain"), never.Text)
	assert.Len(t, s.changes(), 3)
	b.click("#rejected summary")
	b.follow("#rejected button")
	assert.Contains(t, b.text(".notice"), "Brought back “"+never.Text)
	assert.Contains(t, b.text(".rival"), "a rule approved since")

	s.hone("reject", never.ID)
	late := s.propose("Ask before deploying.")
	s.hone("config", "set", "budget.block", "330")
	b.visit(page.url + "?kind=promotion")
	assert.Contains(t, b.text(".rows"), "budget full")
	assert.NotContains(t, b.text(".rows"), "stale")
	b.visit(page.url + "proposals/" + late.ID)
	b.follow(".full button")
	gone := strings.TrimPrefix(b.text(".unified .code.removed"), "- ")
	require.NotEmpty(t, gone)
	b.follow("#approve")
	assert.Contains(t, s.read("AGENTS.md"), late.Text)
	assert.NotContains(t, s.read("AGENTS.md"), gone)
}

func editItemsOnThePage(b browserTab, s *sandbox) {
	t := b.t
	const reworded = "Releases go out on Tuesdays only."
	rule := s.addRule(pnpmRule)
	dream, items := s.dreamOfThree()
	s.skillOfTwoFiles()
	page := s.servePage()

	b.visit(page.url + "proposals/" + dream)
	b.doubleClick("#item-1 .drop")
	assert.Contains(t, b.text(".notice"), items[0].Text[:30])
	assert.Equal(t, "Items 2", b.text("#items-title"))
	b.follow(".notice .undo button")
	assert.Contains(t, b.text("#item-1"), items[0].Text)
	b.click("#item-2 summary")
	b.fill("#item-2 textarea", reworded)
	b.follow("#item-2 .editor button")
	assert.Contains(t, b.text("#item-2"), "reworded at review")
	b.click("#item-1 [type=checkbox]")
	b.click("#item-2 [type=checkbox]")
	b.follow("#keep-ticked")
	b.follow("#approve")
	assert.Contains(t, s.read("MEMORY.md"), reworded)
	assert.NotContains(t, s.read("MEMORY.md"), items[2].Text)

	require.Contains(t, b.text("h1"), "renew-certs")
	b.press("e")
	document := inTab(b, chromedp.Value(chromedp.CSS("#edit textarea")))
	b.fill("#edit textarea", "Only a body.")
	assert.Equal(t, http.StatusBadRequest, b.follow("#edit button"))
	b.fill("#edit textarea", document+"\nTell the team afterwards.")
	b.follow("#edit button")
	b.follow("#approve")
	assert.Equal(t, document+"\nTell the team afterwards.\n", s.read("skills/renew-certs/SKILL.md"))

	s.hone("revert", items[0].ID, "--yes")
	s.commit("MEMORY.md", strings.Replace(s.read("MEMORY.md"), "Tuesdays", "Mondays", 1))
	s.write("AGENTS.md", strings.Replace(s.read("AGENTS.md"), "pnpm", "bun", 1))
	row := func(id string) string { return b.text(`.rows li:has(.title[href$="` + id + `"])`) }
	b.visit(page.url + "changes")
	assert.Regexp(t, `(?s)with bun.*edited on disk`, row(rule.ID))
	assert.Regexp(t, `(?s)Mondays.*edited by hand`, row(items[1].ID))
	assert.Contains(t, row(items[0].ID), "reverted")
	s.write("AGENTS.md", plainFile)
	b.load(chromedp.Reload())
	assert.Contains(t, row(rule.ID), "deleted on disk")

	b.visit(page.url + "changes/" + items[1].ID)
	b.follow(`.columns p a[href*="changes/"]`)
	assert.Contains(t, b.text(".rows"), "Mondays")
	b.follow("#pin")
	b.visit(page.url + "changes/" + items[1].ID)
	assert.Equal(t, "Unpin", b.text("#pin"), "a dream's pin holds for its items")
}

func auditOnThePage(b browserTab, s *sandbox) {
	t := b.t
	s.commit("AGENTS.md", "# Agents\n\n- Never use `npm`.\n")
	s.passDays(1)
	s.liveDays(2, loopNpm.works())
	s.write(".learnings/ERRORS.md", "## [ERR-20260301-001] bootstrap\n\n**Logged**: 2026-03-01T09:00:00Z\n\n"+
		"### Summary\nThe bootstrap failed.\n\n### Follow-up Error\nThe baseline transaction broke an invariant.\n")
	s.hone("import", ".learnings")
	var notes strings.Builder
	for i := range 26 {
		fmt.Fprintf(&notes, `{"type":"log","kind":"learning","text":"Note %d"}`+"\n", i)
	}
	s.loopIngest(notes.String())
	page := s.servePage()

	b.visit(page.url)
	assert.Equal(t, "Next: "+ask[struct{ Next string }](s, "status").Next, b.text("#next-step"))
	b.visit(page.url + "audit")
	assert.Contains(t, b.text("#findings"), "Broken in 2 of the 2 conversations")
	b.follow("#findings button")
	assert.Contains(t, b.text(".why"), "Never use npm.")
	assert.Regexp(t, `(?s)2 of 2 calls.*npm install`, b.text("#replay"))
	b.follow("#approve")
	b.visit(page.url + "audit")
	assert.Contains(t, b.text("#guards"), "stopped 0 calls")

	b.visit(page.url + "search?q=baseline+transaction+invariant")
	assert.Contains(t, b.text(".rows .meta"), "1 Mar 2026")
	b.follow(".rows .title")
	assert.Contains(t, b.text(".subject .meta"), "1 Mar 2026")
	assert.Contains(t, b.text(".fields"), "Follow-up Error: The baseline transaction broke an invariant.")

	b.visit(page.url + "entries")
	b.press(strings.Repeat("j", 25))
	b.load(chromedp.KeyEvent("j"))
	assert.Contains(t, b.text(".pager"), "26 to ")

	inTab(b, chromedp.EmulateViewport(320, 640))
	defer inTab(b, chromedp.EmulateViewport(1200, 800))
	assert.True(t, b.holds("document.documentElement.scrollWidth <= innerWidth"), "the tabs fit a small phone")
}
