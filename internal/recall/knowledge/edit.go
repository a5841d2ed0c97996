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

func (a *Editor) withEdges(id string) Outcome {
	node := a.graph.Node(id)
	return outcome(node, slices.DeleteFunc(slices.Clone(a.graph.Edges), func(e graph.Edge) bool { return e.From != node.ID && e.To != node.ID })...)
}

func (a *Editor) record(subject string, events ...event.Event) error {
	if _, err := a.tx.W.Append(subject, events...); err != nil {
		return err
	}
	return a.build()
}

func (a *Editor) linkEvents(kind event.Type, edges ...graph.Edge) (events []event.Event) {
	// A node that is being added is not in the graph yet, and its id is its ref.
	ref := func(id string) string { return cmp.Or(a.graph.Node(id), &graph.Node{Ref: id}).Ref }
	for _, edge := range edges {
		link := graph.Link{From: ref(edge.From), To: ref(edge.To), Type: edge.Type, Auto: kind == event.Linked && edge.Origin == graph.Auto}
		events = append(events, a.view.Decision(kind, "", link))
	}
	return events
}

// Add records a node and, with autoLink, its edges to the nodes that share its words.
func (a *Editor) Add(note graph.Note, autoLink bool) (none Outcome, err error) {
	if note.Type, err = problem.Require("node type", string(note.Type), graph.NodeTypes); err != nil {
		return none, err
	}
	if err := a.view.W.Clean(&note); err != nil {
		return none, err
	}
	if note.Text = strings.TrimSpace(note.Text); sanitize.Line(note.Text) == "" {
		return none, problem.Usage("the text is empty").Next(`say what the node stands for: hone graph add %s "..."`, note.Type)
	}
	events := []event.Event{a.view.Decision(event.NodeAdded, note.ID(), note)}
	if autoLink && a.graph.Node(note.ID()) == nil {
		events = append(events, a.linkEvents(event.Linked, a.graph.Suggest(&graph.Node{ID: note.ID()}, note.Text)...)...)
	}
	if err := a.record("Add "+note.ID(), events...); err != nil {
		return none, err
	}
	return a.withEdges(note.ID()), nil
}

// Remove hides a node that was added by hand, and with it its edges.
func (a *Editor) Remove(given string) (Outcome, error) {
	id, err := a.identify(given)
	if err != nil {
		return Outcome{}, err
	}
	node := a.graph.Original(id)
	if node.Origin != graph.Manual {
		return Outcome{}, problem.Refused("%s is derived from an entry or a rule", id).Next("use `hone forget` on the entry, or `hone revert` on the rule")
	}
	return outcome(node), a.record("Remove "+id, a.view.Decision(event.NodeRemoved, id, nil))
}

func (a *Editor) pair(first, second string) (from, to *graph.Node, err error) {
	if from, err = a.find(first); err != nil {
		return nil, nil, err
	}
	if to, err = a.find(second); err == nil && from == to {
		err = problem.Refused("both ids stand for %s", from.ID).Next("name two different nodes")
	}
	return from, to, err
}

// Link records an edge; with no type, related_to.
func (a *Editor) Link(first, second string, kind graph.EdgeType) (Outcome, error) {
	from, to, err := a.pair(first, second)
	if err != nil {
		return Outcome{}, err
	}
	edge := graph.Edge{From: from.ID, To: to.ID, Type: cmp.Or(kind, graph.RelatedTo), Origin: graph.Manual}
	if slices.Contains(a.graph.Edges, edge) {
		return outcome(from, edge), nil
	}
	return outcome(from, edge), a.record("Link "+from.ID+" to "+to.ID, a.linkEvents(event.Linked, edge)...)
}

// Unlink removes the edges between two nodes: those of one type, or all.
func (a *Editor) Unlink(first, second string, kind graph.EdgeType) (Outcome, error) {
	from, to, err := a.pair(first, second)
	if err != nil {
		return Outcome{}, err
	}
	edges := slices.DeleteFunc(a.graph.Between(from.ID, to.ID), func(e graph.Edge) bool { return kind != "" && e.Type != kind })
	if len(edges) == 0 {
		return Outcome{}, problem.Failed("no such edge joins %s and %s", from.ID, to.ID).Next("see `hone graph %s`", from.ID)
	}
	return outcome(from, edges...), a.record("Unlink "+from.ID+" from "+to.ID, a.linkEvents(event.Unlinked, edges...)...)
}

// AutoLink records edges from a node to those that share words with a text, or with its own if none is given.
func (a *Editor) AutoLink(given, text string) (Outcome, error) {
	node, err := a.find(given)
	if err != nil {
		return Outcome{}, err
	}
	edges := a.graph.Suggest(node, cmp.Or(text, node.Text))
	return outcome(node, edges...), a.record("Link "+node.ID, a.linkEvents(event.Linked, edges...)...)
}

// Merge makes two nodes one, with the edges and tags of both. The better-connected one stays, or with keepFirst the first.
func (a *Editor) Merge(first, second string, keepFirst bool) (Outcome, error) {
	kept, gone, err := a.pair(first, second)
	if err != nil {
		return Outcome{}, err
	}
	if !keepFirst && a.graph.Degree(gone.ID) > a.graph.Degree(kept.ID) {
		kept, gone = gone, kept
	}
	if err := a.record("Merge "+gone.ID+" into "+kept.ID, a.view.Decision(event.Merged, "", graph.Merge{Node: gone.Ref, Into: kept.Ref})); err != nil {
		return Outcome{}, err
	}
	return a.withEdges(kept.ID), nil
}

// Unmerge brings back a node that was merged into another, with the edges that it had.
func (a *Editor) Unmerge(given string) (Outcome, error) {
	id, err := a.identify(given)
	if err != nil {
		return Outcome{}, err
	}
	var events []event.Event
	for _, ref := range a.edits.MergesOf(a.graph, a.graph.Original(id)) {
		events = append(events, a.view.Decision(event.Unmerged, "", graph.Merge{Node: ref}))
	}
	if len(events) == 0 {
		return Outcome{}, problem.Refused("%s was not merged into another node", id).Next("`hone graph %s` lists what was merged into it", id)
	}
	if err := a.record("Unmerge "+id, events...); err != nil {
		return Outcome{}, err
	}
	return a.withEdges(id), nil
}
