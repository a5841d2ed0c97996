package graph

import (
	"cmp"
	"slices"

	"hone/internal/wording"
)

// holdersCompared bounds the earlier nodes that one term brings up, so that no input makes the search quadratic.
const holdersCompared = 200

// Duplicate is a pair of nodes that say nearly the same. First is the older.
type Duplicate struct {
	First      *Node   `json:"first"`
	Second     *Node   `json:"second"`
	Similarity float64 `json:"similarity"`
}

// Duplicates pairs each node with the closest older one of its type whose TF-IDF cosine reaches the threshold.
// Repeats of an event within one pattern are evidence, not duplicates, and neither are texts that contradict each other.
func (g *Graph) Duplicates(threshold float64) []Duplicate {
	x, found := g.index(), []Duplicate{}
	weights, comparedWith := make([]float64, len(x.holders)), make([]int, len(g.Nodes))
	for at, node := range g.Nodes {
		x.vectors[at].spread(weights)
		var near []likeness
		for _, w := range x.vectors[at].rarest(threshold) {
			older, _ := slices.BinarySearch(x.holders[w.term], at)
			for _, other := range x.holders[w.term][max(older-holdersCompared, 0):older] {
				if comparedWith[other] == at || !mayRepeat(node, g.Nodes[other]) {
					continue
				}
				comparedWith[other] = at
				if l := x.compare(weights, other); rounded(l.cosine) >= threshold {
					near = append(near, l)
				}
			}
		}
		for _, w := range x.vectors[at] {
			weights[w.term] = 0
		}
		slices.SortFunc(near, mostAlike)
		if i := slices.IndexFunc(near, func(l likeness) bool { return !wording.Contradicts(x.profiles[at], x.profiles[l.node]) }); i >= 0 {
			found = append(found, Duplicate{g.Nodes[near[i].node], node, rounded(near[i].cosine)})
		}
	}
	slices.SortStableFunc(found, func(a, b Duplicate) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found
}

func mayRepeat(a, b *Node) bool {
	return a.Type == b.Type && (a.Type != Event || a.pattern == "" || a.pattern != b.pattern)
}

// rarest returns the terms of which a text must share one to reach the threshold: the rest weigh too little together.
func (v vector) rarest(threshold float64) vector {
	const slack = 1e-3 // for rounding
	left := 1.0
	for i, w := range v {
		if left -= w.weight * w.weight; left < threshold*threshold-slack {
			return v[:i+1]
		}
	}
	return v
}
