package review_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
)

func update(e *env, work func(*review.Tx) (*change.Record, error)) (record *change.Record, err error) {
	err = review.Update(e.W, func(tx *review.Tx) error {
		record, err = work(tx)
		return err
	})
	return record, err
}

func revise(e *env, id string, amendment review.Amendment) (*change.Record, error) {
	return update(e, func(tx *review.Tx) (*change.Record, error) { return tx.Revise(id, amendment) })
}

func reopen(e *env, id string) (*change.Record, error) {
	return update(e, func(tx *review.Tx) (*change.Record, error) { return tx.Reopen(id) })
}

func viewOf(e *env, id string) review.ProposalView {
	view := e.View()
	return view.ViewProposal(view.Records.Find(id))
}

func proposeDream(t *testing.T, e *env) string {
	t.Helper()
	var items []change.Item
	for i, text := range []string{"One.", "Two.", "Three.", "Four."} {
		items = append(items, change.Item{
			ID: fmt.Sprint("mmmmm", i+1), Text: text, Category: "fact", Action: change.Add, Origin: entry.FromAgent,
			Sources: []string{"memory/2026-01-10.md:1"}, Seen: "2026-01-10",
		})
	}
	dream, err := update(e, func(tx *review.Tx) (*change.Record, error) {
		p, err := tx.DraftDream(items, change.Requested)
		require.NoError(t, err)
		return tx.Submit(p)
	})
	require.NoError(t, err)
	return dream.ID
}

func textsOf(dream *change.Record) (texts string) {
	for _, item := range dream.Items {
		texts += item.Text
	}
	return texts
}

func TestEditingTheItemsOfADream(t *testing.T) {
	e := testreview.New(t)
	id := proposeDream(t, e)
	for want, amendment := range map[string]review.Amendment{
		`has no item "3-9"`:        {Drop: []string{"3-9"}},
		`has no item "3-2"`:        {Keep: []string{"3-2"}},
		"drop every item":          {Drop: []string{"1-4"}},
		"cannot go together":       {Drop: []string{"1"}, Keep: []string{"2"}},
		"one item and its text":    {Item: "1-2", Text: "Both."},
		"can be edited this way":   {Text: "All."},
		"cannot be edited at once": {Item: "1", Target: change.Tools},
	} {
		_, err := revise(e, id, amendment)
		assert.ErrorContains(t, err, want)
	}
	for _, step := range []struct {
		amendment review.Amendment
		want      string
	}{
		{review.Amendment{Keep: []string{"1-4"}}, "One.Two.Three.Four."},
		{review.Amendment{Item: "3", Text: "Drei.", Drop: []string{"1"}}, "Two.Drei.Four."},
		{review.Amendment{Keep: []string{"1-2"}}, "Two.Drei."},
	} {
		dream, err := revise(e, id, step.amendment)
		require.NoError(t, err)
		assert.Equal(t, step.want, textsOf(dream))
		id = dream.ID
	}
	assert.Len(t, viewOf(e, id).Dropped, 2)

	dream, err := reopen(e, "mmmmm1")
	require.NoError(t, err)
	assert.Equal(t, "One.Two.Drei.", textsOf(dream))
	assert.Len(t, viewOf(e, dream.ID).Dropped, 1)
	_, err = reopen(e, "mmmmm1")
	assert.Error(t, err, "it is back already")
}

func TestDeletingTheWordsOfAScope(t *testing.T) {
	e := testreview.New(t)
	logged := e.Log(capture.Note{Kind: "correction", Text: pnpmRule, Project: "shop"})
	rule, err := update(e, func(tx *review.Tx) (*change.Record, error) {
		return tx.Promote(review.Promotion{ID: logged, Text: pnpmRule, Target: change.Agents})
	})
	require.NoError(t, err)
	after := e.ProposeRule(emojiRule)
	for _, step := range []struct {
		amendment     review.Amendment
		text, project string
		author        review.Author
	}{
		{review.Amendment{Text: pnpmRule}, "In shop: " + pnpmRule, "shop", review.ByRequester},
		{review.Amendment{Text: pnpmRule, FromFullText: true}, pnpmRule, "", review.ByRequester},
		{review.Amendment{Project: "shop", Target: change.Tools}, "In shop: " + pnpmRule, "shop", review.ByRequester},
		{review.Amendment{Text: "In shop: Use pnpm.", FromFullText: true}, "In shop: Use pnpm.", "shop", review.ByReviewer},
		{review.Amendment{Text: "Use only pnpm.", FromFullText: true}, "Use only pnpm.", "", review.ByReviewer},
	} {
		rule, err = revise(e, rule.ID, step.amendment)
		require.NoError(t, err)
		assert.Equal(t, step.text, rule.Text)
		assert.Equal(t, step.project, rule.Project)
		assert.Equal(t, step.author, viewOf(e, rule.ID).Author)
		assert.Equal(t, after, e.View().Waiting()[1].ID, "an edit keeps its place")
	}
	_, err = revise(e, rule.ID, review.Amendment{Project: "shpo"})
	assert.ErrorContains(t, err, "knows no project")
}

func TestOppositeProposalsNameEachOtherWhileBothWait(t *testing.T) {
	e := testreview.New(t)
	always := e.ProposeRule("Always squash commits before merging.")
	never := e.ProposeRule("Never squash commits before merging.")
	other := e.ProposeRule(pnpmRule)
	assert.Contains(t, fmt.Sprint(viewOf(e, always).Warnings), "Never squash")
	assert.Contains(t, fmt.Sprint(viewOf(e, never).Warnings), "Always squash")

	require.NoError(t, review.Update(e.W, func(tx *review.Tx) error {
		choices := []review.Choice{{ID: always, Approve: true}, {ID: never, Approve: true}, {ID: other, Revision: "earlier", Approve: true}}
		for i, decided := range tx.DecideSeveral(choices, change.ByPage) {
			assert.ErrorContains(t, decided.Refusal, []string{"contradicts", "contradicts", "has changed"}[i])
		}
		return nil
	}))
	assert.Empty(t, e.View().Changes)

	e.Reject(always)
	assert.Empty(t, viewOf(e, never).Warnings)
	_, err := reopen(e, always)
	require.NoError(t, err)
	assert.Len(t, viewOf(e, never).Rivals, 1)
	_, err = reopen(e, always)
	assert.ErrorContains(t, err, "neither a rejected proposal")
}

func TestAFullBudgetOffersASwap(t *testing.T) {
	e := testreview.New(t)
	first := e.ProposeRule(emojiRule)
	second := e.ProposeRule(pnpmRule)
	e.W.Config.BlockBudget = viewOf(e, first).Budget.After + 40
	assert.Contains(t, fmt.Sprint(e.View().Crowding()), "room for about 1 of the 2 rules")
	e.Approve(first)

	full := viewOf(e, second)
	assert.True(t, full.Full)
	require.Equal(t, &review.Swap{ID: first, Text: emojiRule}, full.Swap)
	swap, err := revise(e, second, review.Amendment{Replace: first})
	require.NoError(t, err)
	e.Approve(swap.ID)
	assert.NotContains(t, e.Read(change.Agents), emojiRule)
}
