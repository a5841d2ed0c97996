package fold

import (
	"hone/internal/model/event"
	"hone/internal/model/graph"
)

// Graph returns what was done to the knowledge graph by hand.
func Graph(events []event.Event) (edits graph.Edits) {
	for _, e := range InOrder(events) {
		switch e.Type {
		case event.NodeAdded:
			with(e, func(note graph.Note) { edits.Add(e.Subject, note, e.At) })
		case event.NodeRemoved:
			edits.Remove(e.Subject)
		case event.Linked:
			with(e, edits.Link)
		case event.Unlinked:
			with(e, edits.Unlink)
		case event.Merged:
			with(e, edits.Merge)
		case event.Unmerged:
			with(e, func(merge graph.Merge) { edits.Unmerge(merge.Node) })
		}
	}
	return edits
}
