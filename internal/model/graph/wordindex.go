package graph

import (
	"cmp"
	"math"
	"slices"

	"hone/internal/text/similarity"
	"hone/internal/text/strutil"
)

// Only the start of a long text is compared.
const comparedBytes = 600

// vector is a text's terms, rarest first, with TF-IDF weights of unit length.
type vector []weighted

type weighted struct {
	term   int
	weight float64
}

// wordIndex finds the nodes that share terms with a text. Nodes go by their position in the graph.
type wordIndex struct {
	terms       map[string]int
	nodesByTerm [][]int // by term, in order
	profiles    []similarity.Profile
	vectors     []vector
}

func opening(text string) string {
	return strutil.ClipBytes(text, comparedBytes)
}

func (g *Graph) index() *wordIndex {
	if g.words != nil {
		return g.words
	}
	x := &wordIndex{terms: map[string]int{}}
	for at, node := range g.Nodes {
		x.profiles = append(x.profiles, similarity.Of(opening(node.Text)))
		for _, term := range x.profiles[at].Terms() {
			if _, known := x.terms[term]; !known {
				x.terms[term] = len(x.nodesByTerm)
				x.nodesByTerm = append(x.nodesByTerm, nil)
			}
			x.nodesByTerm[x.terms[term]] = append(x.nodesByTerm[x.terms[term]], at)
		}
	}
	for _, profile := range x.profiles {
		x.vectors = append(x.vectors, x.vector(profile))
	}
	g.words = x
	return x
}

// vector leaves out the terms that no node has.
func (x *wordIndex) vector(profile similarity.Profile) (v vector) {
	squares := 0.0
	for _, text := range profile.Terms() {
		if term, known := x.terms[text]; known {
			weight := 1 + math.Log(float64(1+len(x.profiles))/float64(1+len(x.nodesByTerm[term])))
			v = append(v, weighted{term, weight})
			squares += weight * weight
		}
	}
	for i := range v {
		v[i].weight /= math.Sqrt(squares)
	}
	slices.SortStableFunc(v, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	return v
}

// match is how much a node has in common with a text.
type match struct {
	node, shared int
	cosine       float64
}

func mostAlike(a, b match) int {
	return cmp.Or(cmp.Compare(b.cosine, a.cosine), cmp.Compare(a.node, b.node))
}

// like returns the nodes that share a term with a text, closest first.
func (x *wordIndex) like(profile similarity.Profile) (all []match) {
	v := x.vector(profile)
	weights := make([]float64, len(x.nodesByTerm))
	seen := make([]bool, len(x.vectors))
	v.spread(weights)
	for _, w := range v {
		for _, node := range x.nodesByTerm[w.term] {
			if !seen[node] {
				seen[node] = true
				all = append(all, x.compare(weights, node))
			}
		}
	}
	slices.SortFunc(all, mostAlike)
	return all
}

// spread writes the weights out by term.
func (v vector) spread(weights []float64) {
	for _, w := range v {
		weights[w.term] = w.weight
	}
}

func (x *wordIndex) compare(weights []float64, node int) match {
	l := match{node: node}
	for _, w := range x.vectors[node] {
		if weights[w.term] > 0 {
			l.shared++
			l.cosine += weights[w.term] * w.weight
		}
	}
	return l
}

func rounded(score float64) float64 { return math.Round(score*1e4) / 1e4 }
