package fold

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/graph"
)

func TestGraphDoesNotDependOnArrivalOrder(t *testing.T) {
	ids := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	events := rapid.Custom(func(t *rapid.T) event.Event {
		one := ids.Draw(t, "one")
		other := ids.Draw(t, "other")
		note := graph.Note{Type: graph.Lesson, Text: other, Tags: []string{other}}
		link := graph.Link{From: one, To: other, Type: graph.RelatedTo}
		e := rapid.SampledFrom([]event.Event{
			event.New(event.NodeAdded, one, entry.FromUser, note), event.New(event.NodeRemoved, one, entry.FromUser, nil),
			event.New(event.Linked, "", entry.FromUser, link), event.New(event.Unlinked, "", entry.FromUser, link),
			event.New(event.Merged, "", entry.FromUser, graph.Merge{Node: one, Into: other}), event.New(event.Unmerged, "", entry.FromUser, graph.Merge{Node: one}),
		}).Draw(t, "event")
		e.Counter = rapid.Int64Range(1, 5).Draw(t, "counter")
		return e
	})
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(events, 10, 40).Draw(t, "events")
		want := graph.Build(nil, nil, Graph(all))
		got := graph.Build(nil, nil, Graph(rapid.Permutation(all).Draw(t, "order")))
		require.Equal(t, want.Nodes, got.Nodes)
		require.Equal(t, want.Edges, got.Edges)
	})
}
