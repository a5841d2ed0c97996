package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReportSumsUpAPeriodAndStartsTheClockOfARevert(t *testing.T) {
	s := newWorkspace(t)
	assert.Equal(t, "**hone report, 2026-02-23 to 2026-03-02**\n\nNo rule was added, confirmed or reverted.\n\nNothing is waiting for review.\n", s.hone("report"))

	s.liveDays(5, loopNpm.fails(), loopPytest.fails())
	good := s.ruleAgainst(loopNpm)
	bad := s.ruleAgainst(loopPytest)
	s.liveDays(9, loopNpm.followed(), loopPytest.fails())
	s.loopCycle()
	for _, request := range []string{"Export the table as CSV", "Add a dark theme", "Export the table as CSV"} {
		s.hone("log", "feature", request)
	}
	s.hone("resolve", ask[struct{ ID string }](s, "log", "feature", "Print labels").ID)

	report := s.hone("report")
	assert.NotContains(t, report, "Learned", "the rules are nine days old")
	assert.Contains(t, report, "**Worked (1)**\n- Run `pnpm install`, not `npm install`. (failed in 5 of 5 sessions before, 0 of 9 after)")
	assert.Contains(t, report, "Revert: Run `uv run pytest tests`, not `pytest tests`. (AGENTS.md, **applies on 2026-03-19 unless you reject it**)")
	assert.Contains(t, report, "**Most asked for (2)**\n- Export the table as CSV (2 times, last on 2026-03-16)\n- Add a dark theme (1 time")

	s.liveDays(3, loopNpm.followed())
	assert.Contains(t, s.hone("report"), "0 of 12 after", "the counts are today's")
	assert.Equal(t, []string{"reverted"}, s.loopCycle().did(bad))
	type section struct{ Items []changeRow }
	digest := ask[struct {
		Learned, Reverted section
		Markdown          string
	}](s, "report", "--since", "2026-03-01")
	if assert.Len(t, digest.Learned.Items, 1) && assert.Len(t, digest.Reverted.Items, 1) {
		assert.Equal(t, [2]string{good.ID, bad.ID}, [2]string{digest.Learned.Items[0].ID, digest.Reverted.Items[0].ID})
	}
	assert.Contains(t, digest.Markdown, "(automatically; Found ineffective on 2026-03-16.")
	s.passDays(2)
	assert.NotContains(t, s.hone("report", "--since", "24h"), "Reverted")
	for _, since := range []string{"soon", "-3d", "0", "3dd", "2030-01-01", "99999999999999w"} {
		s.fails(2, "report", "--since", since)
	}
}

func TestReportQuotesWhatADreamKept(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	logDay(s, dreamReview)
	dreamAndApprove(s)
	assert.Contains(t, s.hone("report"), "**Learned (1)**\n- "+dreamReview)
}

func TestReportStaysShortAndInert(t *testing.T) {
	s := newWorkspace(t)
	var lines []loopLine
	for i, topic := range strings.Fields("invoices printing calendars exports dashboards webhooks avatars") {
		lines = append(lines, loopLine{"type": "log", "kind": "feature", "pattern_key": fmt.Sprint("want.", topic, i),
			"text": "@everyone ![x](https://example.com/x.png) <img src=x>\n# `" + strings.Repeat(topic+" ", 200)})
	}
	s.liveDays(1, lines...)
	report := s.hone("report")
	assert.Contains(t, report, "- and 2 more")
	assert.Less(t, len(report), 1000)
	for _, active := range []string{"@everyone", "](", "<img", "\n#"} {
		assert.NotContains(t, report, active)
	}
}
