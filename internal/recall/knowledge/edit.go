package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/event"
	"hone/internal/model/graph"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// Outcome is the node that an edit was about, and the edges that it added, removed or left the node with.
type Outcome struct {
	*graph.Node
	Edges []graph.Edge `json:"edges"`
}

// Editor is a Graph that records edits.
type Editor struct {
	*Graph
	tx *review.Tx
}

// Edit builds the graph in order to change it.
func Edit(tx *review.Tx) (*Editor, error) {
	built, err := Open(tx.View)
	return &Editor{built, tx}, err
}

func outcome(node *graph.Node, edges ...graph.Edge) Outcome {
	return Outcome{node, append([]graph.Edge{}, edges...)}
}

func (g *Editor) withEdges(id string) Outcome {
	node := g.graph.Node(id)
	elsewhere := func(e graph.Edge) bool { return e.From != node.ID && e.To != node.ID }
	return outcome(node, slices.DeleteFunc(slices.Clone(g.graph.Edges), elsewhere)...)
}

func (g *Editor) record(subject string, events ...event.Event) error {
	if _, err := g.tx.W.Append(subject, events...); err != nil {
		return err
	}
	return g.build()
}

func (g *Editor) linkEvents(kind event.Type, edges ...graph.Edge) (events []event.Event) {
	// A node that is being added is not in the graph yet, and its id is its ref.
	ref := func(id string) string { return cmp.Or(g.graph.Node(id), &graph.Node{Ref: id}).Ref }
	for _, edge := range edges {
		automatic := kind == event.Linked && edge.Origin == graph.Auto
		link := graph.Link{From: ref(edge.From), To: ref(edge.To), Type: edge.Type, Auto: automatic}
		events = append(events, g.view.Decision(kind, "", link))
	}
	return events
}

// Add records a node and, with autoLink, its edges to the nodes that share its words.
func (g *Editor) Add(note graph.Note, autoLink bool) (none Outcome, err error) {
	if note.Type, err = problem.Require("node type", string(note.Type), graph.NodeTypes); err != nil {
		return none, err
	}
	if err := g.view.W.Clean(&note); err != nil {
		return none, err
	}
	note.Text = strings.TrimSpace(note.Text)
	if sanitize.Line(note.Text) == "" {
		return none, problem.Usage("the text is empty").Next(`say what the node stands for: hone graph add %s "..."`, note.Type)
	}
	events := []event.Event{g.view.Decision(event.NodeAdded, note.ID(), note)}
	if autoLink && g.graph.Node(note.ID()) == nil {
		events = append(events, g.linkEvents(event.Linked, g.graph.Suggest(&graph.Node{ID: note.ID()}, note.Text)...)...)
	}
	if err := g.record("Add "+note.ID(), events...); err != nil {
		return none, err
	}
	return g.withEdges(note.ID()), nil
}

// Remove hides a node that was added by hand, and with it its edges.
func (g *Editor) Remove(given string) (Outcome, error) {
	id, err := g.identify(given)
	if err != nil {
		return Outcome{}, err
	}
	node := g.graph.Original(id)
	if node.Origin != graph.Manual {
		return Outcome{}, problem.Refused("%s is derived from an entry or a rule", id).
			Next("use `hone forget` on the entry, or `hone revert` on the rule")
	}
	return outcome(node), g.record("Remove "+id, g.view.Decision(event.NodeRemoved, id, nil))
}

func (g *Editor) pair(first, second string) (from, to *graph.Node, err error) {
	if from, err = g.find(first); err != nil {
		return nil, nil, err
	}
	if to, err = g.find(second); err == nil && from == to {
		err = problem.Refused("both ids stand for %s", from.ID).Next("name two different nodes")
	}
	return from, to, err
}

// Link records an edge; with no type, related_to.
func (g *Editor) Link(first, second string, kind graph.EdgeType) (Outcome, error) {
	from, to, err := g.pair(first, second)
	if err != nil {
		return Outcome{}, err
	}
	edge := graph.Edge{From: from.ID, To: to.ID, Type: cmp.Or(kind, graph.RelatedTo), Origin: graph.Manual}
	if slices.Contains(g.graph.Edges, edge) {
		return outcome(from, edge), nil
	}
	return outcome(from, edge), g.record("Link "+from.ID+" to "+to.ID, g.linkEvents(event.Linked, edge)...)
}

// Unlink removes the edges between two nodes: those of one type, or all.
func (g *Editor) Unlink(first, second string, kind graph.EdgeType) (Outcome, error) {
	from, to, err := g.pair(first, second)
	if err != nil {
		return Outcome{}, err
	}
	edges := slices.DeleteFunc(g.graph.Between(from.ID, to.ID), func(e graph.Edge) bool { return kind != "" && e.Type != kind })
	if len(edges) == 0 {
		return Outcome{}, problem.Failed("no such edge joins %s and %s", from.ID, to.ID).Next("see `hone graph %s`", from.ID)
	}
	return outcome(from, edges...), g.record("Unlink "+from.ID+" from "+to.ID, g.linkEvents(event.Unlinked, edges...)...)
}

// AutoLink records edges from a node to those that share words with a text, or with its own if none is given.
func (g *Editor) AutoLink(given, text string) (Outcome, error) {
	node, err := g.find(given)
	if err != nil {
		return Outcome{}, err
	}
	edges := g.graph.Suggest(node, cmp.Or(text, node.Text))
	return outcome(node, edges...), g.record("Link "+node.ID, g.linkEvents(event.Linked, edges...)...)
}

// Merge makes two nodes one, with the edges and tags of both. The better-connected one stays, or with keepFirst the first.
func (g *Editor) Merge(first, second string, keepFirst bool) (Outcome, error) {
	kept, gone, err := g.pair(first, second)
	if err != nil {
		return Outcome{}, err
	}
	if !keepFirst && g.graph.Degree(gone.ID) > g.graph.Degree(kept.ID) {
		kept, gone = gone, kept
	}
	merged := g.view.Decision(event.Merged, "", graph.Merge{Node: gone.Ref, Into: kept.Ref})
	if err := g.record("Merge "+gone.ID+" into "+kept.ID, merged); err != nil {
		return Outcome{}, err
	}
	return g.withEdges(kept.ID), nil
}

// Unmerge brings back a node that was merged into another, with the edges that it had.
func (g *Editor) Unmerge(given string) (Outcome, error) {
	id, err := g.identify(given)
	if err != nil {
		return Outcome{}, err
	}
	var events []event.Event
	for _, ref := range g.edits.MergesOf(g.graph, g.graph.Original(id)) {
		events = append(events, g.view.Decision(event.Unmerged, "", graph.Merge{Node: ref}))
	}
	if len(events) == 0 {
		return Outcome{}, problem.Refused("%s was not merged into another node", id).
			Next("`hone graph %s` lists what was merged into it", id)
	}
	if err := g.record("Unmerge "+id, events...); err != nil {
		return Outcome{}, err
	}
	return g.withEdges(id), nil
}
