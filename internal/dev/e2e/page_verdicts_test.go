package e2e

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sumOfColumns adds up the "failures/opportunities" labels on the later side of the chart.
const sumOfColumns = `[...document.querySelectorAll(".plot g.after .value")].map(label => label.textContent.split("/"))
	.reduce((sum, [failures, opportunities]) => ({Failures: sum.Failures + +failures, Opportunities: sum.Opportunities + +opportunities}),
		{Failures: 0, Opportunities: 0})`

func compareCountsOnThePage(b browserTab, s *sandbox) {
	t := b.t
	rule := s.capturedRule()
	agree := func(after loopWindow, window, glyph string) {
		t.Helper()
		verdict := s.verdictOn(rule)
		require.Equal(t, after, verdict.After)
		assert.Contains(t, verdict.Window, window)
		assert.Contains(t, s.hone("verify", rule.ID), window)

		page := s.servePage() // A server keeps the clock that it started with.
		b.visit(page.url + "changes")
		assert.Contains(t, b.text(".rows .meta"), fmt.Sprintf("failed 4/4 before, %d/%d %s", after.Failures, after.Opportunities, verdict.Window))
		assert.Equal(t, glyph, b.text(".rows .glyph"))
		assert.Contains(t, b.text(".rows .tags"), verdict.Verdict)

		b.follow(".rows .title")
		assert.Contains(t, b.text("#verdict-title"), verdict.Verdict)
		assert.Contains(t, b.text(".box.padded p"), fmt.Sprintf("in 4 of 4 sessions before the commit and in %d of %d ", after.Failures, after.Opportunities))
		assert.Contains(t, b.text(".totals .after"), fmt.Sprintf("failed in %d of %d sessions", after.Failures, after.Opportunities))
		assert.Contains(t, b.text(".totals .after dt"), verdict.Window[1:]) // The page gives it a capital.
		assert.Equal(t, after, inTab(b, chromedp.Evaluate[loopWindow](sumOfColumns)))
	}

	s.liveDays(8, loopNpm.followed())
	s.loopCycle()
	s.liveDays(4, loopNpm.followed())
	agree(loopWindow{12, 0}, "after the commit", "✓")

	s.liveDays(19, loopNpm.fails())
	agree(loopWindow{31, 19}, "after the commit", "!")
	assert.Contains(t, b.text("#verdict-title"), "failing again")

	s.liveDays(8, loopNpm.fails())
	require.Contains(t, s.loopCycle().did(rule), "revert_proposed")
	s.liveDays(2, loopNpm.fails())
	agree(loopWindow{33, 29}, "since it was found effective on", "!")
	b.follow(".notice.warn a")
	assert.Contains(t, b.text(".why"), "in 29 of 33 since")

	require.Contains(t, s.loopRevertFailures().did(rule), "reverted")
	s.liveDays(5, loopNpm.fails())
	agree(loopWindow{33, 29}, "until it was reverted on", "↩")
}

func followRevertsOnThePage(b browserTab, s *sandbox) {
	t := b.t
	s.liveDays(9, loopNpm.works())
	s.liveDays(3, loopNpm.fails(), loopPytest.fails())
	worse := s.ruleAgainst(loopNpm)
	s.ruleAgainst(loopPytest)
	s.hone("pin", worse.ID)
	s.liveDays(12, loopNpm.fails(), loopPytest.fails())
	s.loopCycle()
	page := s.servePage()

	b.visit(page.url + "?kind=revert")
	b.follow(".rows .title")
	assert.Contains(t, b.text("main"), "It applies by itself")
	assert.Equal(t, "Evidence 12", b.text("#evidence-title"))
	s.commit("AGENTS.md", strings.Replace(s.read("AGENTS.md"), "Run `uv", "Always run `uv", 1))
	b.load(chromedp.Reload())
	assert.NotContains(t, b.text("main"), "It applies by itself")
	assert.Contains(t, b.text("main"), "will not apply by itself: it was edited by hand")

	b.visit(page.url + "changes/" + worse.ID)
	b.follow("#pin")
	assert.Contains(t, b.text(".notice"), "Unpinned. The next cycle reverts it")
	require.Contains(t, s.loopCycle().did(worse), "reverted")
	b.load(chromedp.Reload())
	b.follow("#undone a")
	assert.Equal(t, "Applied automatically", b.text(".state"))
	assert.NotContains(t, b.text("main"), "approved")
}
