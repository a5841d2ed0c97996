// Package knowledge reads a workspace's knowledge graph, answers questions about it and records edits to it.
package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/graph"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// Graph is the graph as the ledger and the checked-out branch have it.
type Graph struct {
	view    *review.View
	records []*entry.Record
	rules   []graph.Rule
	edits   graph.Edits
	graph   *graph.Graph
}

// Open builds the graph.
func Open(view *review.View) (*Graph, error) {
	records, err := view.W.Index.Entries(false)
	if err != nil {
		return nil, err
	}
	return graphOf(view, records)
}

// Around is Query for one change. It reads only the patterns that an edge could lead to, and so stays quick in a large workspace.
func Around(view *review.View, s history.ChangeState, depth int) (*graph.Graph, error) {
	events, err := view.W.Index.Events(event.Graph)
	if err != nil {
		return nil, err
	}
	edits := fold.Graph(events)
	records, err := view.W.Index.Linkable(append(edits.Named(), s.Evidence...))
	if err != nil {
		return nil, err
	}
	a, err := graphOf(view, records)
	if err != nil {
		return nil, err
	}
	centre := a.graph.Node(s.ID)
	return a.graph.Around(func(n *graph.Node) bool { return n == centre }, depth), nil
}

func graphOf(view *review.View, records []*entry.Record) (*Graph, error) {
	a := &Graph{view: view, records: records}
	for _, s := range view.Active() {
		if _, _, isRule := s.Rule(); isRule || len(s.Evidence) > 0 {
			text := cmp.Or(strings.TrimPrefix(s.Body, "- "), s.Text)
			a.rules = append(a.rules, graph.Rule{ID: s.ID, Text: text, File: s.Target, At: s.Applied.Committed, Evidence: s.Evidence})
		}
	}
	return a, a.build()
}

func (a *Graph) build() error {
	events, err := a.view.W.Index.Events(event.Graph)
	a.edits = fold.Graph(events)
	a.graph = graph.Build(a.records, a.rules, a.edits)
	return err
}

// identify spells out an id that may be a prefix.
func (a *Graph) identify(given string) (string, error) {
	if given = strings.TrimSpace(given); given == "" {
		return "", problem.Usage("the id is empty").Next("see `hone graph`")
	}
	switch ids := a.graph.Matching(given); len(ids) {
	case 0:
		// An imported node has its old id, such as les-20260301-002, as a tag.
		for _, node := range a.graph.Nodes {
			if node.Origin == graph.Manual && strings.Count(given, "-") == 2 && slices.Contains(node.Tags, given) {
				return node.ID, nil
			}
		}
		return "", problem.Failed("there is no node %.40s", given).Next("see `hone graph`")
	case 1:
		return ids[0], nil
	default:
		return "", workspace.Ambiguous(given, ids)
	}
}

// find returns the node that an id stands for, which is another if it was merged.
func (a *Graph) find(given string) (*graph.Node, error) {
	id, err := a.identify(given)
	if err != nil {
		return nil, err
	}
	return a.graph.Node(id), nil
}

// Query returns the nodes that a selector names (all, an id, type:T or tag:T) and those up to depth edges away.
func (a *Graph) Query(selector string, depth int) (*graph.Graph, error) {
	if depth < 0 {
		return nil, problem.Usage("the depth cannot be negative").Next("give --depth 0 for no neighbours")
	}
	switch field, value, _ := strings.Cut(selector, ":"); {
	case selector == "" || selector == "all":
		return a.graph, nil
	case field == "type":
		kind, err := problem.Require("node type", value, graph.NodeTypes)
		return a.graph.Around(func(n *graph.Node) bool { return n.Type == kind }, depth), err
	case field == "tag":
		return a.graph.Around(func(n *graph.Node) bool {
			return slices.ContainsFunc(n.Tags, func(tag string) bool { return strings.EqualFold(tag, value) })
		}, depth), nil
	}
	node, err := a.find(selector)
	return a.graph.Around(func(n *graph.Node) bool { return n == node }, depth), err
}

// Related ranks the nodes that bear on a node or, if the text is no id, on a text.
func (a *Graph) Related(text string, limit int) ([]graph.Ranked, error) {
	if limit < 1 {
		return nil, problem.Usage("the limit must be at least 1").Next("give a higher --limit, or leave it out")
	}
	var ranked []graph.Ranked
	// A short word such as "err" is a topic, even if one id starts with it.
	if node, err := a.find(text); err == nil && (strings.Contains(text, "-") || a.graph.Original(text) != nil) {
		ranked = a.graph.RelatedToNode(node)
	} else {
		ranked = a.graph.RelatedToText(text)
	}
	return ranked[:min(len(ranked), limit)], nil
}

// Duplicates lists the pairs of nodes that are at least so alike.
func (a *Graph) Duplicates(threshold float64) ([]graph.Duplicate, error) {
	if threshold > 0 && threshold <= 1 {
		return a.graph.Duplicates(threshold), nil
	}
	return nil, problem.Usage("the threshold must be above 0 and at most 1").Next("try --threshold 0.8")
}
