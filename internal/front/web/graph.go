package web

import (
	"cmp"
	"fmt"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/graph"
	"hone/internal/recall/knowledge"
)

const (
	// From a rule, three edges reach its lesson, its pattern and their entries.
	graphDepth     = 3
	nodesPerColumn = 6

	nodeWidth  = 204
	nodeHeight = 86
	columnGap  = 84
	rowGap     = 12
)

type graphPage struct {
	Head          changeHead
	Width, Height int
	Nodes         []*drawnNode
	Edges         []drawnEdge
	// Omitted counts the nodes that found no room.
	Omitted int
}

type drawnNode struct {
	*graph.Node
	X, Y, Width, Height int
	// Under is the part of the site that shows it, if any does.
	Under string
}

type drawnEdge struct {
	From, To       *drawnNode
	Type           graph.EdgeType
	Path           string
	LabelX, LabelY int
}

func showGraph(r request) (page, error) {
	s, err := r.view.FindChange(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	body := graphPage{Head: changeHead{review.ViewChange(s), "graph"}}
	around, err := knowledge.Around(r.view, s, graphDepth)
	if err != nil {
		return page{}, err
	}
	if len(around.Edges) > 0 {
		body.layOut(around, rootOf(around, s.ID))
		if err := body.linkNodes(r); err != nil {
			return page{}, err
		}
	}
	return page{"graph", "Graph of " + change.Summary(s.Text), "history", body}, nil
}

// rootOf is the change's own node, or the one that it was merged into.
func rootOf(g *graph.Graph, id string) string {
	for _, node := range g.Nodes {
		if slices.Contains(node.Merged, id) {
			return node.ID
		}
	}
	return id
}

// columnsOf sorts nodes by their distance from the root. A full column keeps what people linked, and then the newest.
func columnsOf(g *graph.Graph, root string) (columns [][]*graph.Node) {
	placed := map[string]bool{}
	for reached := map[string]int{root: 1}; ; {
		next := slices.DeleteFunc(slices.Clone(g.Nodes), func(n *graph.Node) bool { return reached[n.ID] == 0 || placed[n.ID] })
		if len(next) == 0 {
			return columns
		}
		slices.SortStableFunc(next, func(a, b *graph.Node) int { return cmp.Or(reached[b.ID]-reached[a.ID], b.At.Compare(a.At)) })
		shown := map[string]bool{}
		for i, node := range next {
			placed[node.ID] = true
			shown[node.ID] = i < nodesPerColumn
		}
		columns = append(columns, next[:min(len(next), nodesPerColumn)])
		reached = map[string]int{}
		for _, edge := range g.Edges {
			weight := 1
			if edge.Type != graph.DerivedFrom {
				weight = 2
			}
			if shown[edge.From] {
				reached[edge.To] = max(reached[edge.To], weight)
			}
			if shown[edge.To] {
				reached[edge.From] = max(reached[edge.From], weight)
			}
		}
	}
}

func (p *graphPage) layOut(g *graph.Graph, root string) {
	columns := columnsOf(g, root)
	drawn := map[string]*drawnNode{}
	for _, nodes := range columns {
		p.Height = max(p.Height, len(nodes)*(nodeHeight+rowGap))
	}
	for i, nodes := range columns {
		for j, node := range nodes {
			drawn[node.ID] = &drawnNode{
				Node:   node,
				X:      i * (nodeWidth + columnGap),
				Y:      j * (nodeHeight + rowGap),
				Width:  nodeWidth,
				Height: nodeHeight,
			}
			p.Nodes = append(p.Nodes, drawn[node.ID])
		}
	}
	p.Width = len(columns)*(nodeWidth+columnGap) - columnGap/2
	p.Omitted = len(g.Nodes) - len(p.Nodes)
	for _, edge := range g.Edges {
		from := drawn[edge.From]
		to := drawn[edge.To]
		if from != nil && to != nil {
			p.Edges = append(p.Edges, curve(from, to, edge.Type))
		}
	}
}

// curve joins the facing sides of two nodes, or loops out to the right of two in one column.
func curve(from, to *drawnNode, kind graph.EdgeType) drawnEdge {
	x1 := from.X + nodeWidth
	y1 := from.Y + nodeHeight/2
	x2 := to.X + nodeWidth
	y2 := to.Y + nodeHeight/2
	bend := x1 + columnGap/2
	if from.X < to.X {
		x2 = to.X
	} else if from.X > to.X {
		x1 = from.X
		bend = from.X - columnGap/2
	}
	return drawnEdge{
		from, to, kind, fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, bend, y1, bend, y2, x2, y2), bend, (y1+y2)/2 - 6,
	}
}

func (p *graphPage) linkNodes(r request) error {
	for _, node := range p.Nodes {
		entries, err := review.Evidence(r.view.W, []string{node.ID})
		if err != nil {
			return err
		}
		if _, isChange := r.view.ChangeState(node.ID); isChange {
			node.Under = "changes"
		} else if len(entries) > 0 {
			node.Under = "entries"
		}
	}
	return nil
}
