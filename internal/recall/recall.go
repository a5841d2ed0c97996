// Package recall searches a workspace's entries, rules, skills, guidance and memory files, with no model.
package recall

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"hone/internal/capture"
	"hone/internal/history"
	"hone/internal/index"
	"hone/internal/review"
	"hone/internal/terms"
)

// DefaultLimit is how many results are given unless a number is asked for.
const DefaultLimit = 10

// Query is what to look for. It has no syntax.
type Query struct {
	Text string
	// Related are further words to look for, which count for less.
	Related []string
	Filter
	Limit int
	// Explain asks how each score came about.
	Explain bool
}

// Result is one entry, rule or file.
type Result struct {
	Text    string  `json:"text"`
	Score   float64 `json:"score"`
	Kind    Kind    `json:"kind"`
	ID      string  `json:"id,omitempty"`
	Path    string  `json:"path,omitempty"`
	Line    int     `json:"line,omitempty"`
	Date    string  `json:"date"`
	Project string  `json:"project,omitempty"`
	// Match is the line of an entry that matched, if Text does not show it.
	Match string `json:"match,omitempty"`
	// Withdrawn says why it no longer holds: forgotten, reverted, superseded, contradicted or retired.
	Withdrawn string `json:"withdrawn,omitempty"`
	// Note warns that a rule made from this entry was taken out.
	Note    string       `json:"note,omitempty"`
	Explain *Explanation `json:"explain,omitempty"`
}

// Source is the result's id, or else its place.
func (r Result) Source() string { return cmp.Or(r.ID, fmt.Sprintf("%s:%d", r.Path, r.Line)) }

// Explanation is how a score came about: the sum of four parts, times a factor.
type Explanation struct {
	Terms    []string `json:"terms"`
	Document float64  `json:"document"`
	Passage  float64  `json:"passage"`
	Nearness float64  `json:"nearness"`
	Date     float64  `json:"date"`
	Factor   float64  `json:"factor"`
	Reason   string   `json:"reason,omitempty"` // for a factor other than 1
}

func (e Explanation) score() float64 {
	return (e.Document + e.Passage + e.Nearness + e.Date) * e.Factor
}

// Answer is what a search found.
type Answer struct {
	Results []Result
	// Matches counts all that matched, whatever the limit.
	Matches int
	Skipped []capture.Skip
}

const (
	// At least so many documents are read for their best passage.
	shortlist = 60

	ruleFactor      = 1.25
	repeatFactor    = 0.5
	withdrawnFactor = 0.5
)

// Search brings the search index up to date and answers a query, best first.
func Search(d *review.Desk, q Query) (Answer, error) {
	answers, err := SearchAll(d, q)
	return answers[0], err
}

// SearchAll answers several queries for little more than the cost of one.
func SearchAll(d *review.Desk, queries ...Query) ([]Answer, error) {
	cutter, answers := &terms.Cutter{}, make([]Answer, len(queries))
	err := d.W.Index.Search(edition(d), func(search *index.Search) error {
		syncing := &syncer{desk: d, search: search, cutter: cutter}
		if err := syncing.sync(); err != nil {
			return err
		}
		var skipped []capture.Skip
		for _, skip := range syncing.skipped {
			skipped = append(skipped, capture.Skip{Source: d.W.Secrets.Redact(skip.Source), Reason: skip.Reason})
		}
		r := newRanker(search, cutter)
		for i, q := range queries {
			answers[i] = Answer{Results: []Result{}, Skipped: skipped}
			if err := answers[i].fill(d, r, q); err != nil {
				return err
			}
		}
		return nil
	})
	return answers, err
}

func (a *Answer) fill(d *review.Desk, r *ranker, q Query) error {
	r.restart()
	r.ask(q.Text, 1)
	r.askID(q.Text)
	for _, word := range q.Related {
		r.ask(word, relatedWeight)
	}
	selector, err := newSelector(d, r, q.Filter)
	if err != nil {
		return err
	}
	var best []*match
	best, a.Matches = r.best(selector, q.Text, max(q.Limit, shortlist))
	var read []*candidate
	for _, m := range best {
		c := &candidate{match: *m}
		r.search.Load(c.number, &c.document)
		if rule, isRule := selector.rules[c.number]; isRule {
			c.At, c.Project, c.Withdrawn = rule.at, rule.project, cmp.Or(c.Withdrawn, rule.withdrawn)
		}
		r.read(c)
		read = append(read, c)
	}
	slices.SortFunc(read, func(a, b *candidate) int { return byRank(&a.match, &b.match) })
	for _, c := range read[:min(len(read), q.Limit)] {
		result := r.result(c, formerRule(d, c.ID))
		if !q.Explain {
			result.Explain = nil
		}
		a.Results = append(a.Results, result)
	}
	return nil
}

// byRank breaks ties by what documents are, newest first, and never by the order in which they were indexed.
func byRank(a, b *match) int {
	if order := cmp.Or(cmp.Compare(b.why.score(), a.why.score()), cmp.Compare(b.at, a.at)); order != 0 || a.number == b.number {
		return order
	}
	return cmp.Compare(a.identities()[a.number], b.identities()[b.number])
}

// best ranks the selected documents that have any of the query's terms, without reading them, and counts them.
func (r *ranker) best(s *selector, query string, limit int) (best []*match, count int) {
	identities := func() []int64 { return r.column(identityColumn) }
	wordings, rules := r.column(wordingColumn), r.having(kindFacet(Rule))
	dateScore := r.dateScorer(query, s.times)
	matchOf := func(number int) match {
		m := match{number: number, at: s.times[number], identities: identities}
		m.why = Explanation{Document: r.wholeScores[number], Date: dateScore(m.at), Factor: 1}
		switch {
		case s.isWithdrawn(number):
			m.why.Factor, m.why.Reason = withdrawnFactor, "it no longer holds"
		case rules[number]:
			m.why.Factor, m.why.Reason = ruleFactor, "it is a rule in force"
		}
		return m
	}
	var numbers []int
	first := map[int64]int{} // by wording
	for number, score := range r.wholeScores {
		if score == 0 || !s.selects(number) {
			continue
		}
		numbers = append(numbers, number)
		if other, known := first[wordings[number]]; !known || ranksBefore(matchOf(number), matchOf(other)) {
			first[wordings[number]] = number
		}
	}
	// Sorting only what may still make the list keeps a common word cheap.
	var last *match
	for _, number := range numbers {
		m := matchOf(number)
		if wordings[number] != 0 && first[wordings[number]] != number {
			m.why.Factor, m.why.Reason = repeatFactor, "it repeats another entry"
		}
		if last != nil && !ranksBefore(m, *last) {
			continue
		}
		if best = append(best, new(m)); len(best)/2 >= limit {
			slices.SortFunc(best, byRank)
			best, last = best[:limit], best[limit-1]
		}
	}
	slices.SortFunc(best, byRank)
	return best[:min(len(best), limit)], len(numbers)
}

func ranksBefore(a, b match) bool { return byRank(&a, &b) < 0 }

func (r *ranker) result(c *candidate, note string) Result {
	round := func(score float64) float64 { return math.Round(score*1e4) / 1e4 }
	why := c.why
	why.Document, why.Passage, why.Nearness, why.Date = round(why.Document), round(why.Passage), round(why.Nearness), round(why.Date)
	line, quoted := r.quote(c.passage)
	result := Result{
		Text: quoted, Score: round(c.why.score()), Kind: c.Kind, ID: c.ID, Path: c.Path, Date: c.At.Format(time.DateOnly),
		Project: c.Project, Withdrawn: c.Withdrawn, Note: note, Explain: &why,
	}
	if c.Path != "" {
		result.Line = c.Line + line
	}
	if c.Summary != "" {
		if result.Text = Clip(c.Summary, snippetChars); !strings.Contains(result.Text, strings.TrimPrefix(quoted, "- ")) {
			result.Match = quoted
		}
	}
	return result
}

// formerRule says what became of the last rule made from an entry, if that rule was taken out.
func formerRule(d *review.Desk, entryID string) (fate string) {
	for _, s := range d.Changes {
		switch {
		case !slices.Contains(s.Evidence, entryID), s.Status == history.Absent:
		case s.Status == history.Active:
			return ""
		default:
			fate = fmt.Sprintf("its rule %s was %s", s.ID, s.Status)
		}
	}
	return fate
}
