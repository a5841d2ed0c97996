package knowledge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/graph"
)

// edit runs a test on a graph with one entry, and the chain first - second - third.
func edit(t *testing.T, test func(g *Editor, entryID string, chain []string)) {
	t.Helper()
	e := testreview.New(t)
	entryID := e.Log(capture.Note{Kind: "learning", Text: "The staging database is read-only."})
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) error {
		g, err := Edit(tx)
		require.NoError(t, err)
		var chain []string
		for i, text := range []string{"first", "second", "third"} {
			added, err := g.Add(graph.Note{Type: graph.Principle, Text: text, Tags: []string{text}}, false)
			require.NoError(t, err)
			chain = append(chain, added.ID)
			if i > 0 {
				_, err = g.Link(chain[i-1], added.ID, "")
				require.NoError(t, err)
			}
		}
		test(g, entryID, chain)
		return nil
	}))
}

func nodeIDs(t *testing.T, g *Editor, selector string, depth int) (ids []string) {
	t.Helper()
	found, err := g.Query(selector, depth)
	require.NoError(t, err)
	for _, node := range found.Nodes {
		ids = append(ids, node.ID)
	}
	return ids
}

func TestQuery(t *testing.T) {
	edit(t, func(g *Editor, entryID string, chain []string) {
		for _, c := range []struct {
			selector string
			depth    int
			want     []string
		}{
			{"all", 0, append([]string{entryID}, chain...)},
			{"type:principle", 0, chain},
			{"tag:FIRST", 0, chain[:1]},
			{chain[0], 1, chain[:2]},
			{chain[0][:10], 2, chain},
		} {
			assert.ElementsMatch(t, c.want, nodeIDs(t, g, c.selector, c.depth), "%s at depth %d", c.selector, c.depth)
		}
	})
}

func TestAMergeKeepsTheBetterConnectedNodeAndCanBeUndone(t *testing.T) {
	edit(t, func(g *Editor, _ string, chain []string) {
		merged, err := g.Merge(chain[0], chain[1], false)
		require.NoError(t, err)
		assert.Equal(t, chain[1], merged.ID)
		assert.ElementsMatch(t, chain[1:], nodeIDs(t, g, "type:principle", 0))

		_, err = g.Unmerge(chain[0])
		require.NoError(t, err)
		assert.ElementsMatch(t, chain[:2], nodeIDs(t, g, chain[0], 1))
	})
}

func TestEditsThatAreRefused(t *testing.T) {
	errorOf := func(_ Outcome, err error) error { return err }
	edit(t, func(g *Editor, entryID string, chain []string) {
		for cause, err := range map[string]error{
			"derived from an entry": errorOf(g.Remove(entryID)),
			"there is no node":      errorOf(g.Remove("NOD-none")),
			"both ids stand for":    errorOf(g.Link(chain[0], chain[0], "")),
			"no such edge":          errorOf(g.Unlink(chain[0], chain[2], "")),
			"was not merged":        errorOf(g.Unmerge(chain[0])),
			"the text is empty":     errorOf(g.Add(graph.Note{Type: graph.Principle, Text: " "}, false)),
		} {
			assert.ErrorContains(t, err, cause)
		}
	})
}
