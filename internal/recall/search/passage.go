package search

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/text/markdown"
	"hone/internal/text/sanitize"
	"hone/internal/text/tokenize"
)

const (
	passageLines = 3
	snippetChars = 300
	passageChars = 700
	// A longer line is a paragraph or more, and is scored in pieces.
	longestPiece = 120 // words
)

// piece is a line, or part of a long one.
type piece struct {
	line  int // from 0
	text  string
	words int
	hits  []hit
}

// hit is an occurrence of one of the query's terms.
type hit struct {
	place    int // among the query's terms
	position int // among the piece's words
	offset   int // in the line
}

// passage is the few lines of a document that answer best.
type passage struct {
	score, nearness float64
	pieces          []piece
}

func (r *ranker) piecesOf(text string) (pieces []piece) {
	for number, line := range strings.Split(text, "\n") {
		current := piece{line: number, text: line}
		r.cut = r.cutter.Append(r.cut[:0], line)
		for _, term := range r.cut {
			if term.Role == tokenize.Word {
				if current.words == longestPiece {
					pieces = append(pieces, current)
					current = piece{line: number, text: line}
				}
				current.words++
			}
			if place, asked := r.places[term.Text]; asked {
				current.hits = append(current.hits, hit{place, current.words, term.Offset})
			}
		}
		if current.words > 0 || len(current.hits) > 0 {
			pieces = append(pieces, current)
		}
	}
	return pieces
}

// read finds a candidate's best passage, and which terms it has.
func (r *ranker) read(c *candidate) {
	pieces := r.piecesOf(c.Text)
	matched := map[string]bool{}
	for start, first := range pieces {
		for _, h := range first.hits {
			matched[r.terms[h.place].text] = true
		}
		p := r.passageOf(pieces[start:min(start+passageLines, len(pieces))])
		if p.score+p.nearness > c.passage.score+c.passage.nearness {
			c.passage = p
		}
	}
	if len(c.passage.pieces) == 0 { // It matched by its name or its date.
		c.passage.pieces = pieces[:min(len(pieces), 1)]
	}
	for _, term := range r.cutter.Cut(c.label()) {
		if _, asked := r.places[term.Text]; asked {
			matched[term.Text] = true
		}
	}
	c.why.Terms = append([]string{}, slices.Sorted(maps.Keys(matched))...)
	c.why.Passage = c.passage.score
	c.why.Nearness = c.passage.nearness
}

func (r *ranker) passageOf(pieces []piece) passage {
	const usualWords = 40
	p := passage{pieces: pieces}
	if !slices.ContainsFunc(pieces, func(p piece) bool { return len(p.hits) > 0 }) {
		return p
	}
	counts := make([]int, len(r.terms))
	words := 0
	var pairs [][2]int
	for _, piece := range pieces {
		words += piece.words
		for i, h := range piece.hits {
			counts[h.place]++
			for j := i - 1; j >= max(i-8, 0) && h.position-piece.hits[j].position <= nearWithin; j-- {
				other := piece.hits[j].place
				pair := [2]int{min(h.place, other), max(h.place, other)}
				if r.neighbours[pair] && !slices.Contains(pairs, pair) {
					pairs = append(pairs, pair)
					p.nearness += nearnessWeight * (r.terms[h.place].weight + r.terms[other].weight)
				}
			}
		}
	}
	for place, count := range counts {
		if count > 0 {
			frequency := termFrequencyScore(float64(count), float64(words)/usualWords, passageLength)
			p.score += passageWeight * r.terms[place].weight * frequency
		}
	}
	return p
}

// quote returns the passage's highest-scoring line, cut around its rarest term.
func (r *ranker) quote(p passage) (line int, text string) {
	best := -1.0
	for i, piece := range p.pieces {
		alone := r.passageOf(p.pieces[i : i+1])
		if score := alone.score + alone.nearness; score > best {
			offset := 0
			rarest := 0.0
			for _, h := range piece.hits {
				if weight := r.terms[h.place].weight; weight > rarest {
					offset = h.offset
					rarest = weight
				}
			}
			best = score
			line = piece.line
			text = sanitize.Excerpt(piece.text, offset, snippetChars)
		}
	}
	return line, text
}

// passageAround returns a line with as much of its section as fits, and the line that this starts on. It takes about twice
// as much below as above, since an answer tends to follow its subject. The text is "" if the line alone is too long.
func passageAround(lines []string, at int) (first int, text string) {
	levels := headingLevels(lines)
	size := func(i int) int { return utf8.RuneCountInString(strings.TrimSpace(lines[i])) + 1 }
	room := passageChars - size(at)
	if room < 0 {
		return at, ""
	}
	first = at
	last := at
	takeAbove := func(leave int) {
		for first > 0 && levels[first] == 0 && size(first-1) <= room-leave {
			first--
			room -= size(first)
		}
	}
	takeAbove(room * 2 / 3)
	// A heading's own section has its subheadings, and a line's ends at any heading.
	endsSection := func(i int) bool { return levels[i] > 0 && (levels[at] == 0 || levels[i] <= levels[at]) }
	for last+1 < len(lines) && !endsSection(last+1) && size(last+1) <= room {
		last++
		room -= size(last)
	}
	takeAbove(0)
	for first < at && strings.TrimSpace(lines[first]) == "" {
		first++
	}
	for last > at && (levels[last] > 0 || strings.Trim(lines[last], " \t-") == "") {
		last--
	}
	var kept []string
	for _, line := range lines[first : last+1] {
		if cleaned := sanitize.Line(line); cleaned != "" {
			kept = append(kept, line[:len(line)-len(strings.TrimLeft(line, " "))]+cleaned)
		}
	}
	return first, strings.Join(kept, "\n")
}

// headingLevels gives the level of each line that is a heading, and 0 for any other.
func headingLevels(lines []string) []int {
	levels := make([]int, len(lines))
	var fences markdown.Scanner
	for i, line := range lines {
		title := strings.TrimLeft(line, "#")
		if fences.Scan(line) == markdown.Prose && strings.HasPrefix(title, " ") {
			levels[i] = len(line) - len(title)
		}
	}
	return levels
}
