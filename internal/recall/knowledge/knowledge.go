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
	g, err := graphOf(view, records)
	if err != nil {
		return nil, err
	}
	centre := g.graph.Node(s.ID)
	return g.graph.Around(func(n *graph.Node) bool { return n == centre }, depth), nil
}

func graphOf(view *review.View, records []*entry.Record) (*Graph, error) {
	g := &Graph{view: view, records: records}
	for _, s := range view.Active() {
		if _, _, isRule := s.Rule(); isRule || len(s.Evidence) > 0 {
			text := cmp.Or(strings.TrimPrefix(s.Body, "- "), s.Text)
			g.rules = append(g.rules, graph.Rule{
				ID: s.ID, Text: text, File: s.Target, At: s.Applied.Committed, Evidence: s.Evidence,
			})
		}
	}
	return g, g.build()
}

func (g *Graph) build() error {
	events, err := g.view.W.Index.Events(event.Graph)
	g.edits = fold.Graph(events)
	g.graph = graph.Build(g.records, g.rules, g.edits)
	return err
}

// identify returns the full id for an id or its prefix.
func (g *Graph) identify(given string) (string, error) {
	if given = strings.TrimSpace(given); given == "" {
		return "", problem.Usage("the id is empty").Next("see `hone graph`")
	}
	switch ids := g.graph.Matching(given); len(ids) {
	case 0:
		// An imported node has its old id, such as les-20260301-002, as a tag.
		for _, node := range g.graph.Nodes {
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
func (g *Graph) find(given string) (*graph.Node, error) {
	id, err := g.identify(given)
	if err != nil {
		return nil, err
	}
	return g.graph.Node(id), nil
}

// Query returns the nodes that a selector names (all, an id, type:T or tag:T) and those up to depth edges away.
func (g *Graph) Query(selector string, depth int) (*graph.Graph, error) {
	if depth < 0 {
		return nil, problem.Usage("the depth cannot be negative").Next("give --depth 0 for no neighbours")
	}
	switch field, value, _ := strings.Cut(selector, ":"); {
	case selector == "" || selector == "all":
		return g.graph, nil
	case field == "type":
		kind, err := problem.Require("node type", value, graph.NodeTypes)
		return g.graph.Around(func(n *graph.Node) bool { return n.Type == kind }, depth), err
	case field == "tag":
		return g.graph.Around(func(n *graph.Node) bool {
			return slices.ContainsFunc(n.Tags, func(tag string) bool { return strings.EqualFold(tag, value) })
		}, depth), nil
	}
	node, err := g.find(selector)
	return g.graph.Around(func(n *graph.Node) bool { return n == node }, depth), err
}

// Related ranks the nodes that bear on a node or, if the text is no id, on a text.
func (g *Graph) Related(text string, limit int) ([]graph.Ranked, error) {
	if limit < 1 {
		return nil, problem.Usage("the limit must be at least 1").Next("give a higher --limit, or leave it out")
	}
	var ranked []graph.Ranked
	// A short word such as "err" is a topic, even if one id starts with it.
	if node, err := g.find(text); err == nil && (strings.Contains(text, "-") || g.graph.Original(text) != nil) {
		ranked = g.graph.RelatedToNode(node)
	} else {
		ranked = g.graph.RelatedToText(text)
	}
	return ranked[:min(len(ranked), limit)], nil
}

// Duplicates lists the pairs of nodes that are at least so alike.
func (g *Graph) Duplicates(threshold float64) ([]graph.Duplicate, error) {
	if threshold > 0 && threshold <= 1 {
		return g.graph.Duplicates(threshold), nil
	}
	return nil, problem.Usage("the threshold must be above 0 and at most 1").Next("try --threshold 0.8")
}
