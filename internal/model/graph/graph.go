// Package graph is the knowledge graph: events, patterns, lessons, principles and knowledge, and the edges between them.
package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// NodeType says what a node stands for.
type NodeType string

// The types of node.
const (
	Event     NodeType = "event"
	Pattern   NodeType = "pattern"
	Lesson    NodeType = "lesson"
	Principle NodeType = "principle"
	Knowledge NodeType = "knowledge"
)

// NodeTypes lists every type of node.
var NodeTypes = []NodeType{Event, Pattern, Lesson, Principle, Knowledge}

// EdgeType reads as a sentence from the edge's start to its end: A caused_by B.
type EdgeType string

// The types of edge.
const (
	CausedBy    EdgeType = "caused_by"
	LedTo       EdgeType = "led_to"
	Supports    EdgeType = "supports"
	Contradicts EdgeType = "contradicts"
	RelatedTo   EdgeType = "related_to"
	DerivedFrom EdgeType = "derived_from"
)

// EdgeTypes lists every type of edge.
var EdgeTypes = []EdgeType{CausedBy, LedTo, Supports, Contradicts, RelatedTo, DerivedFrom}

// Origin says how a node or an edge came to be.
type Origin string

// The origins.
const (
	Derived Origin = "derived"
	Manual  Origin = "manual"
	Auto    Origin = "auto" // an edge that was suggested by shared words
)

// Node is one thing that is known.
type Node struct {
	ID     string    `json:"id"`
	Type   NodeType  `json:"type"`
	Text   string    `json:"text"`
	Tags   []string  `json:"tags"`
	Source string    `json:"source,omitempty"`
	At     time.Time `json:"at"`
	Origin Origin    `json:"origin"`
	// Merged lists the nodes that were merged into this one.
	Merged []string `json:"merged,omitempty"`

	// Ref is the node's name in the ledger. A pattern's id can change, so a pattern or its lesson is named after one of
	// its entries.
	Ref     string `json:"-"`
	pattern string // the pattern that a derived node belongs to
}

// Edge joins two nodes, by id.
type Edge struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Type   EdgeType `json:"type"`
	Origin Origin   `json:"origin"`
}

// Graph is a set of nodes and the edges among them.
type Graph struct {
	Nodes []*Node `json:"nodes"`
	Edges []Edge  `json:"edges"`

	// names holds every node by its id and by each ref that leads to it, merged nodes included.
	names map[string]*Node
	// into holds the node that each merged node went into.
	into  map[*Node]*Node
	words *wordIndex
}

// Node returns the node that an id or a ref now stands for, or nil.
func (g *Graph) Node(name string) *Node {
	node := g.names[name]
	for g.into[node] != nil {
		node = g.into[node]
	}
	return node
}

// Original is Node as it would be with no merges.
func (g *Graph) Original(id string) *Node { return g.names[id] }

// Matching returns the ids that start with prefix in any case, or the one that equals it. Merged nodes count.
func (g *Graph) Matching(prefix string) (ids []string) {
	for name, node := range g.names {
		if name != node.ID || len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
			continue
		}
		if len(name) == len(prefix) {
			return []string{name}
		}
		ids = append(ids, name)
	}
	slices.Sort(ids)
	return ids
}

// Degree counts a node's edges.
func (g *Graph) Degree(id string) (degree int) {
	for _, edge := range g.Edges {
		if edge.From == id || edge.To == id {
			degree++
		}
	}
	return degree
}

// Between returns the edges that join two nodes, in either direction.
func (g *Graph) Between(a, b string) (edges []Edge) {
	for _, edge := range g.Edges {
		if (edge.From == a && edge.To == b) || (edge.From == b && edge.To == a) {
			edges = append(edges, edge)
		}
	}
	return edges
}

// Around returns the nodes that pass a test and those up to depth edges away, with the edges among them.
// It is for showing: its nodes cannot be looked up.
func (g *Graph) Around(test func(*Node) bool, depth int) *Graph {
	distance := map[string]int{}
	var queue []string
	for _, node := range g.Nodes {
		if test(node) {
			distance[node.ID] = 0
			queue = append(queue, node.ID)
		}
	}
	neighbours := map[string][]string{}
	for _, edge := range g.Edges {
		neighbours[edge.From] = append(neighbours[edge.From], edge.To)
		neighbours[edge.To] = append(neighbours[edge.To], edge.From)
	}
	reached := func(id string) bool {
		_, found := distance[id]
		return found
	}
	for ; len(queue) > 0 && distance[queue[0]] < depth; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if !reached(next) {
				distance[next] = distance[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return &Graph{
		Nodes: slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return !reached(n.ID) }),
		Edges: slices.DeleteFunc(slices.Clone(g.Edges), func(e Edge) bool { return !reached(e.From) || !reached(e.To) }),
	}
}

func compareEdges(a, b Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type))
}

// union returns the distinct values of some lists, sorted. It is never nil, so that JSON has [].
func union(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(all)
	return slices.Compact(all)
}
