package search

import (
	"cmp"
	"slices"
)

// shortlist is the least number of top documents that are read for their best passage.
const shortlist = 60

// bias scales a document's score for what the document is.
type bias struct {
	factor float64
	reason string
}

var (
	unbiased      = &bias{factor: 1}
	ruleBias      = &bias{1.25, "it is a rule in force"}
	repeatBias    = &bias{0.5, "it repeats another entry"}
	withdrawnBias = &bias{0.5, "it no longer holds"}
)

// match is a document that has some of the query's terms.
type match struct {
	number      int
	at          int64
	identity    uint32
	whole, date float64
	bias        *bias
	score       float64
}

func (m match) with(b *bias) match {
	m.bias = b
	m.score = (m.whole + m.date) * b.factor
	return m
}

func (m match) explanation() Explanation {
	return Explanation{Document: m.whole, Date: m.date, Factor: m.bias.factor, Reason: m.bias.reason}
}

// candidate is a match that was promising enough to be read.
type candidate struct {
	match
	document
	passage passage
	why     Explanation
}

// byRank breaks ties by what documents are, newest first, and never by the order in which they were indexed.
func byRank(a, b match) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(a.identity, b.identity))
}

// best ranks the selected documents that have any of the query's terms, without reading them, and counts them.
func (r *ranker) best(s *selector, limit int) (best []match, count int) {
	dateScore := r.dateScorer()
	top := topN{places: limit}
	bestByWording := map[uint32]match{} // the best of each wording so far
	for number, score := range r.wholeScores {
		if score == 0 {
			continue
		}
		f := s.factsAbout(number, r.outlines.Of(number))
		if !s.selects(f) {
			continue
		}
		count++
		m := match{number: number, at: f.Time, identity: f.Identity, whole: score, date: dateScore(f.Time)}
		m = m.with(biasOf(f.Marks))
		switch {
		case f.Wording == 0:
			top.offer(m)
		case !top.admits(m):
			continue // It is not in the top, so neither is any repeat that ranks below it.
		default:
			first, known := bestByWording[f.Wording]
			if !known || byRank(m, first) < 0 {
				bestByWording[f.Wording] = m
				m = first
			}
			if known {
				top.offer(m.with(repeatBias))
			}
		}
	}
	for _, first := range bestByWording {
		top.offer(first)
	}
	return top.ranked(), count
}

func biasOf(marks uint32) *bias {
	switch {
	case marks&withdrawnMark != 0:
		return withdrawnBias
	case marks&ruleMark != 0:
		return ruleBias
	}
	return unbiased
}

// topN keeps the best few of many matches. It sorts only those that beat the last one kept, so a common word stays cheap.
type topN struct {
	places  int
	matches []match
	last    *match // the worst match that the latest sort kept
}

func (p *topN) admits(m match) bool { return p.last == nil || byRank(m, *p.last) < 0 }

func (p *topN) offer(m match) {
	if !p.admits(m) {
		return
	}
	p.matches = append(p.matches, m)
	if len(p.matches)/2 >= p.places {
		p.matches = p.ranked()
		p.last = new(p.matches[p.places-1])
	}
}

func (p *topN) ranked() []match {
	slices.SortFunc(p.matches, byRank)
	return p.matches[:min(len(p.matches), p.places)]
}
