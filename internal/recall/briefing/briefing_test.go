package briefing

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/model/config"
)

func TestWhichSectionEachThingGoesIn(t *testing.T) {
	e := testreview.New(t)
	critical := e.Log(capture.Note{Kind: "learning", Text: "Backups are not running.", Priority: "critical"})
	recent := e.Log(capture.Note{Kind: "learning", Text: "The staging database is read-only."})
	elsewhere := e.Log(capture.Note{Kind: "learning", Text: "Posts need a cover picture.", Project: "blog"})
	waiting := e.ProposeRule("Install packages with pnpm.")
	inForce := e.Approve(e.ProposeRule("Never put emoji in commit messages."))

	briefing, err := Gather(e.View(), Request{Project: "shop"})
	require.NoError(t, err)
	sections := map[string]string{}
	for _, section := range briefing.Sections {
		for _, item := range section.Items {
			sections[item.ID] = section.Name
		}
	}
	for _, c := range []struct{ name, id, want string }{
		{"a critical entry", critical, "urgent"},
		{"a lone entry", recent, "recent"},
		{"an open proposal", waiting, "proposals"},
		{"another project's entry", elsewhere, ""},
		{"a rule in force", inForce, ""},
	} {
		assert.Equal(t, c.want, sections[c.id], c.name)
	}
	assert.NotContains(t, briefing.String(), "emoji", "the host loads that rule already")
}

func TestFitStaysWithinTheBudgetAndCountsWhatItLeavesOut(t *testing.T) {
	whole := &Briefing{Sections: []Section{{Name: "long", title: "Long"}, {Name: "short", title: "Short"}}}
	for i := range 20 {
		whole.Sections[0].add(Item{ID: fmt.Sprint(i), Text: "a line of the long section"})
	}
	whole.Sections[1].add(Item{ID: "s", Text: "the only line"})
	size := func(b *Briefing) int { return len(b.String()) }
	for budget := 20; budget < 800; budget += 13 {
		fitted, err := whole.Fit(budget, size)
		require.NoError(t, err, "budget %d", budget)
		assert.LessOrEqual(t, size(fitted), budget)
		shown := 0
		for _, section := range fitted.Sections {
			shown += len(section.Items)
		}
		assert.Equal(t, 21, shown+fitted.Omitted, "budget %d", budget)
		if shown > 1 {
			assert.Contains(t, fitted.String(), "the only line", "at %d the long section crowds out the short one", budget)
		}
	}
	_, err := whole.Fit(3, size)
	assert.ErrorContains(t, err, "cannot even say")
}

func TestKeywordsFor(t *testing.T) {
	topics := []config.Topic{{Name: "billing", Keywords: []string{"invoice", "credit card"}}}
	for text, want := range map[string][]string{
		"Billing":                {"invoice", "credit card"},
		"why are invoices late?": {"billing", "invoice", "credit card"},
		"a graphics card":        nil,
	} {
		assert.Equal(t, want, keywordsFor(text, topics), text)
	}
}
