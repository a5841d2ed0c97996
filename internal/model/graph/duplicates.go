package graph

import (
	"cmp"
	"slices"

	"hone/internal/text/similarity"
)

// mostNodesPerTerm bounds the earlier nodes that one term brings up, so that no input makes the search quadratic.
const mostNodesPerTerm = 200

// Duplicate is a pair of nodes that say nearly the same. First is the older.
type Duplicate struct {
	First      *Node   `json:"first"`
	Second     *Node   `json:"second"`
	Similarity float64 `json:"similarity"`
}

// Duplicates pairs each node with the closest older one of its type whose TF-IDF cosine reaches the threshold.
// Repeats of an event within one pattern are evidence, not duplicates, and neither are texts that contradict each other.
func (g *Graph) Duplicates(threshold float64) []Duplicate {
	x := g.index()
	found := []Duplicate{}
	search := duplicateSearch{g, threshold, make([]float64, len(x.nodesByTerm)), make([]int, len(g.Nodes))}
	for at, node := range g.Nodes {
		near := search.olderThan(at)
		slices.SortFunc(near, mostAlike)
		if i := slices.IndexFunc(near,
			func(l match) bool { return !similarity.Contradicts(x.profiles[at], x.profiles[l.node]) }); i >= 0 {
			found = append(found, Duplicate{g.Nodes[near[i].node], node, rounded(near[i].cosine)})
		}
	}
	slices.SortStableFunc(found, func(a, b Duplicate) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found
}

// duplicateSearch keeps its working space from one node to the next.
type duplicateSearch struct {
	*Graph
	threshold float64
	weights   []float64 // by term; all zero between nodes
	// comparedWith is, for each node, the last that it was set against.
	comparedWith []int
}

// olderThan returns the earlier nodes that are as close to one as the threshold asks.
func (s duplicateSearch) olderThan(at int) (near []match) {
	x := s.index()
	x.vectors[at].spread(s.weights)
	for _, w := range x.vectors[at].rarest(s.threshold) {
		older, _ := slices.BinarySearch(x.nodesByTerm[w.term], at)
		for _, other := range x.nodesByTerm[w.term][max(older-mostNodesPerTerm, 0):older] {
			if s.comparedWith[other] == at || !mayRepeat(s.Nodes[at], s.Nodes[other]) {
				continue
			}
			s.comparedWith[other] = at
			if l := x.compare(s.weights, other); rounded(l.cosine) >= s.threshold {
				near = append(near, l)
			}
		}
	}
	for _, w := range x.vectors[at] {
		s.weights[w.term] = 0
	}
	return near
}

func mayRepeat(a, b *Node) bool {
	return a.Type == b.Type && (a.Type != Event || a.pattern == "" || a.pattern != b.pattern)
}

// rarest returns the fewest terms of which another text must share one to reach the threshold. The other terms weigh
// too little together.
func (v vector) rarest(threshold float64) vector {
	const slack = 1e-3 // for rounding
	left := 1.0
	for i, w := range v {
		left -= w.weight * w.weight
		if left < threshold*threshold-slack {
			return v[:i+1]
		}
	}
	return v
}
