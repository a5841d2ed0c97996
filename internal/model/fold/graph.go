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
			withPayload(e, func(note graph.Note) { edits.Add(e.Subject, note, e.At) })
		case event.NodeRemoved:
			edits.Remove(e.Subject)
		case event.Linked:
			withPayload(e, edits.Link)
		case event.Unlinked:
			withPayload(e, edits.Unlink)
		case event.Merged:
			withPayload(e, edits.Merge)
		case event.Unmerged:
			withPayload(e, func(merge graph.Merge) { edits.Unmerge(merge.Node) })
		}
	}
	return edits
}
