package graph

import (
	"cmp"
	"slices"

	"hone/internal/text/similarity"
)

// Personalised PageRank: a walk follows an edge with the chance damping, and otherwise returns to a seed.
const (
	damping   = 0.7
	rounds    = 30
	mostSeeds = 20
)

// Ranked is a node with its share of a walk's time.
type Ranked struct {
	*Node
	Score float64 `json:"score"`
}

// RelatedToText ranks nodes by a walk from those whose words are closest to a text.
func (g *Graph) RelatedToText(text string) []Ranked { return g.walk(g.seeds(text), nil) }

// RelatedToNode ranks the other nodes by a walk from one node and, less often, from those that read like it.
func (g *Graph) RelatedToNode(node *Node) []Ranked {
	const ownWeight = 2
	seeds := g.seeds(node.Text)
	seeds[slices.Index(g.Nodes, node)] += ownWeight
	return g.walk(seeds, node)
}

// seeds weighs each node as a start. The weights add up to 1, or to 0 if no node shares a word.
func (g *Graph) seeds(text string) []float64 {
	like := g.index().like(similarity.Of(opening(text)))
	like = like[:min(len(like), mostSeeds)]
	seeds := make([]float64, len(g.Nodes))
	total := 0.0
	for _, l := range like {
		total += l.cosine * l.cosine
	}
	for _, l := range like {
		seeds[l.node] = l.cosine * l.cosine / total
	}
	return seeds
}

func (g *Graph) walk(seeds []float64, except *Node) []Ranked {
	position := make(map[string]int, len(g.Nodes))
	total := 0.0
	for at, node := range g.Nodes {
		position[node.ID] = at
		total += seeds[at]
	}
	neighbours := make([][]int, len(g.Nodes))
	for _, edge := range g.Edges {
		from := position[edge.From]
		to := position[edge.To]
		neighbours[from] = append(neighbours[from], to)
		neighbours[to] = append(neighbours[to], from)
	}
	rank := slices.Clone(seeds)
	next := make([]float64, len(seeds))
	for range rounds {
		for at, seed := range seeds {
			next[at] = (1 - damping) * seed
		}
		// What reaches a node with no edges is dropped. Keeping it would rank a stray node above a well-linked one.
		for at, share := range rank {
			for _, neighbour := range neighbours[at] {
				next[neighbour] += damping * share / float64(len(neighbours[at]))
			}
		}
		rank, next = next, rank
	}
	ranked := []Ranked{}
	for at, node := range g.Nodes {
		if rank[at] > 0 && node != except {
			ranked = append(ranked, Ranked{node, rank[at] / total})
		}
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	for i := range ranked {
		ranked[i].Score = rounded(ranked[i].Score)
	}
	return ranked
}
