package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
)

func TestAReportCoversItsPeriodAndWhatIsStillOpen(t *testing.T) {
	e := testreview.New(t)
	e.Approve(e.ProposeRule("Write dates in ISO format."))
	reverted := e.Approve(e.ProposeRule("Never put emoji in commit messages."))
	waiting := e.ProposeRule("Ask before deleting a branch.")
	e.Log(capture.Note{Kind: "feature", Text: "Export to CSV"})
	e.PassDays(10)
	learned := e.Approve(e.ProposeRule("Install packages with pnpm."))
	e.Revert(reverted)

	report, err := Of(e.View(), e.W.Now.AddDate(0, 0, -7))
	require.NoError(t, err)
	require.Equal(t, 1, report.Learned.Total, "the rule from before the period is left out")
	assert.Equal(t, learned, report.Learned.Items[0].ID)
	require.Equal(t, 1, report.Reverted.Total)
	assert.Equal(t, reverted, report.Reverted.Items[0].ID)
	assert.False(t, report.Reverted.Items[0].Automatic)
	require.Equal(t, 1, report.Waiting.Total)
	assert.Equal(t, waiting, report.Waiting.Items[0].ID)
	assert.Contains(t, report.Markdown(), "- Export to CSV (1 time, last on 2026-03-02)")
}

func TestALongSectionCountsWhatItDoesNotList(t *testing.T) {
	report := Report{Features: sectionOf(make([]Feature, itemsPerSection+2))}
	assert.Contains(t, report.Markdown(), "- and 2 more: `hone list --kind feature`")
}

func TestQuotedTextCannotActInAChat(t *testing.T) {
	for text, active := range map[string]string{
		"tell @everyone now":              "@everyone",
		"ping <@U123>":                    "<@",
		"![x](https://example.com/p.png)": "](",
		"an `unclosed span":               "`",
		"a line\n**Waiting for you (9)**": "\n",
	} {
		assert.NotContains(t, quote(text), active, text)
	}
}
