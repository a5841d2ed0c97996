package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
)

// Note is a node that someone added, as the ledger stores it.
type Note struct {
	Type   NodeType `json:"type"`
	Text   string   `json:"text"`
	Tags   []string `json:"tags,omitempty"`
	Source string   `json:"source,omitempty"`
	// At is set for an imported node, which is older than its event.
	At time.Time `json:"at,omitzero"`
}

// ID is derived from what the note says, so that adding it twice, or on two machines, makes one node.
func (n Note) ID() string { return "NOD-" + entry.Code(string(n.Type)+"\x00"+n.Text, 10) }

// Link is an edge that someone added or removed, as the ledger stores it. Its ends are refs.
type Link struct {
	From string   `json:"from"`
	To   string   `json:"to"`
	Type EdgeType `json:"type"`
	Auto bool     `json:"auto,omitempty"`
}

// Merge folds one node into another, as the ledger stores it. Both are refs.
type Merge struct {
	Node string `json:"node"`
	Into string `json:"into,omitempty"`
}

// Edits is all that people and agents have done to the graph. Its methods are called in ledger order.
type Edits struct {
	notes  map[string]Node
	links  []linkEdit
	merges []Merge
}

type linkEdit struct {
	Link
	removed bool
}

// Add records a node. Adding it again adds its tags.
func (e *Edits) Add(id string, note Note, at time.Time) {
	if e.notes == nil {
		e.notes = map[string]Node{}
	}
	node, known := e.notes[id]
	if !known {
		node = Node{ID: id, Ref: id, Type: note.Type, Text: note.Text, Source: note.Source, At: cmp.Or(note.At, at), Origin: Manual}
	}
	node.Tags = union(node.Tags, note.Tags)
	e.notes[id] = node
}

// Remove hides a node that was added.
func (e *Edits) Remove(id string) { delete(e.notes, id) }

// Link records an edge.
func (e *Edits) Link(link Link) { e.links = append(e.links, linkEdit{link, false}) }

// Unlink removes an edge, whatever its origin.
func (e *Edits) Unlink(link Link) { e.links = append(e.links, linkEdit{link, true}) }

// Merge records a merge.
func (e *Edits) Merge(merge Merge) { e.merges = append(e.merges, merge) }

// Unmerge undoes the merges of a node into others.
func (e *Edits) Unmerge(ref string) {
	e.merges = slices.DeleteFunc(e.merges, func(m Merge) bool { return m.Node == ref })
}

// MergesOf returns the refs under which a node was merged into another.
func (e *Edits) MergesOf(g *Graph, node *Node) (refs []string) {
	for _, merge := range e.merges {
		if g.names[merge.Node] == node {
			refs = append(refs, merge.Node)
		}
	}
	return refs
}

// Named returns the ids at the ends of links and merges. For a pattern or a lesson, that is one of its entries.
func (e *Edits) Named() (ids []string) {
	for _, link := range e.links {
		ids = append(ids, link.From, link.To)
	}
	for _, merge := range e.merges {
		ids = append(ids, merge.Node, merge.Into)
	}
	for i, ref := range ids {
		ids[i] = ref[strings.IndexByte(ref, ':')+1:]
	}
	return ids
}
