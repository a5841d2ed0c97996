package search

import (
	"iter"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"hone/internal/store/index"
	"hone/internal/text/tokenize"
)

// The settings of the ranking. docs/quality.md says how they were chosen.
const (
	saturation     = 1.2  // BM25's k1
	lengthEffect   = 0.75 // BM25's b
	passageWeight  = 1.0
	passageLength  = 0.3 // BM25's b among the passages of a document
	nearnessWeight = 0.3
	nearWithin     = 3 // words
	dateWeight     = 2.0
	// A written date also matches a log by its words, which "last week" cannot.
	relativeDateWeight = 4.0
	// What happened on a day is often written up in the days after.
	writeUpDays = 7.0

	relatedWeight    = 0.3
	completionWeight = 0.5
)

// mostQueryTerms is how many different words of a query are used, which bounds the cost of a pasted log.
const mostQueryTerms = 256

// queryTerm is a term to look for.
type queryTerm struct {
	text string
	// weight is its rarity, less for a term that the query did not itself hold.
	weight float64
}

// ranker scores the documents of one index against one query.
type ranker struct {
	search *index.Search
	cutter *tokenize.Cutter
	cut    []tokenize.Term // of the line that was last read

	terms []queryTerm
	// places gives each term's place in terms, and neighbours the places that adjoin in the query.
	places     map[string]int
	neighbours map[[2]int]bool
	// period is the one that the query names, or zero.
	period period

	outlines    index.Outlines
	documents   int
	marks       uint32 // that any document has
	meanLength  float64
	wholeScores []float64 // by document number
}

func newRanker(search *index.Search, cutter *tokenize.Cutter) *ranker {
	r := &ranker{search: search, cutter: cutter, outlines: search.Outlines()}
	r.wholeScores = make([]float64, r.outlines.Size())
	var total int64
	for outline := range r.outlines.All() {
		r.documents++
		r.marks |= outline.Marks
		total += int64(outline.Words)
	}
	r.meanLength = float64(total+1) / float64(r.documents+1)
	return r
}

// restart forgets the last query, and keeps what was read of the index.
func (r *ranker) restart() {
	r.terms = nil
	r.places = map[string]int{}
	r.neighbours = map[[2]int]bool{}
	clear(r.wholeScores)
}

// documentsWith returns, by document number, whether a document has a facet.
func (r *ranker) documentsWith(facet string) []bool {
	has := make([]bool, len(r.wholeScores))
	for number := range r.postings(facet) {
		has[number] = true
	}
	return has
}

func (r *ranker) postings(term string) iter.Seq2[int, int64] {
	all := r.search.Postings(term)
	return func(yield func(int, int64) bool) {
		for number, value := range all {
			if number < len(r.wholeScores) && !yield(number, value) {
				return
			}
		}
	}
}

// rarity is BM25's inverse document frequency, in the form that is never negative.
func (r *ranker) rarity(holders int) float64 {
	return math.Log(1 + (float64(r.documents-holders)+0.5)/(float64(holders)+0.5))
}

func termFrequencyScore(count, relativeLength, effect float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-effect+effect*relativeLength))
}

// addQuery adds a text's terms to the query. Fillers count only in a text that has nothing else.
func (r *ranker) addQuery(text string, weight float64) {
	all := slices.DeleteFunc(r.cutter.Cut(text), func(t tokenize.Term) bool { return t.Role == tokenize.Character })
	withoutFillers := slices.DeleteFunc(slices.Clone(all), func(t tokenize.Term) bool { return t.Role == tokenize.Filler })
	if len(withoutFillers) > 0 || r.period.isRelative {
		all = withoutFillers
	}
	previous := -1
	for _, term := range all {
		if len(r.terms) >= mostQueryTerms {
			return
		}
		if _, asked := r.places[term.Text]; !asked && !r.add(term.Text, weight) {
			r.complete(term.Text, weight)
		}
		place := r.places[term.Text]
		if term.Role != tokenize.Whole {
			if previous >= 0 && previous != place {
				r.neighbours[[2]int{previous, place}] = true
				r.neighbours[[2]int{place, previous}] = true
			}
			previous = place
		}
	}
}

// add scores every document that has a term, and reports whether any does.
func (r *ranker) add(term string, weight float64) bool {
	postings := r.postings(term)
	holders := 0
	for range postings {
		holders++
	}
	weight *= r.rarity(holders)
	r.places[term] = len(r.terms)
	r.terms = append(r.terms, queryTerm{term, weight})
	for number, count := range postings {
		relativeLength := float64(r.outlines.Of(number).Words) / r.meanLength
		r.wholeScores[number] += weight * termFrequencyScore(float64(count), relativeLength, lengthEffect)
	}
	return holders > 0
}

// complete lets a word that occurs nowhere find longer ones, as "postgres" finds "PostgreSQL".
func (r *ranker) complete(prefix string, weight float64) {
	const shortest, most = 5, 8
	if utf8.RuneCountInString(prefix) < shortest || !onlyLetters(prefix) {
		return
	}
	for _, term := range r.search.Completions(prefix, most) {
		if _, asked := r.places[term]; !asked && onlyLetters(term) {
			r.add(term, weight*completionWeight)
		}
	}
}

func onlyLetters(term string) bool {
	return !strings.ContainsFunc(term, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) })
}

// boostID puts first the entry or rule that the query names.
func (r *ranker) boostID(text string) {
	const decisive = 100
	for number := range r.postings(facet("id", strings.TrimSpace(text))) {
		r.wholeScores[number] += decisive
	}
}

// addPeriod takes the period that a query names, and returns the words that are left to look for. Words such as
// "yesterday" name a period only if something is dated in it. Then all of that matches, with or without another word.
func (r *ranker) addPeriod(q Query, now time.Time) (words string) {
	const barely = 1e-3
	var found bool
	if r.period, found = periodIn(q.Text); found || !q.ForReader {
		return q.Text
	}
	relative, rest, found := relativePeriodIn(q.Text, now)
	if !found {
		return q.Text
	}
	dated := kindMarks(Entry, Memory)
	for number := range r.wholeScores {
		outline := r.outlines.Of(number)
		if outline.Marks&dated != 0 && outline.Time >= relative.start.Unix() && outline.Time < relative.end.Unix() {
			r.wholeScores[number] += barely
			r.period = relative
		}
	}
	if r.period.isRelative {
		return rest
	}
	return q.Text
}

// dateScorer rewards a time for being in, or soon after, the period that the query names.
func (r *ranker) dateScorer() func(at int64) float64 {
	named := r.period
	if named.start.IsZero() {
		return func(int64) float64 { return 0 }
	}
	grace := writeUpDays
	weight := dateWeight
	if named.isRelative {
		weight = relativeDateWeight
		if named.isDay {
			grace = 1
		}
	}
	fit := func(at int64) float64 {
		if at < named.start.Unix() {
			return 0
		}
		daysLate := math.Floor(float64(at-named.end.Unix())/(24*time.Hour).Seconds()) + 1
		return 1 - min(max(daysLate, 0)/(grace+1), 1)
	}
	holders := 0
	for outline := range r.outlines.All() {
		if fit(outline.Time) > 0 {
			holders++
		}
	}
	weight *= r.rarity(holders)
	return func(at int64) float64 { return weight * fit(at) }
}
