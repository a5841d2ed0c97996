// Package search searches a workspace's entries, rules, skills, guidance and memory files, with no model.
package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/store/index"
	"hone/internal/text/sanitize"
	"hone/internal/text/tokenize"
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
	// ForReader is set for a question that someone asked, as opposed to a prompt or a topic that hone looks up by itself.
	// Words such as "last week" then name a period, and a result is a whole passage, not one line.
	ForReader bool
	// Explain asks how each score came about.
	Explain bool
}

// Result is one entry, rule or file.
type Result struct {
	Text  string  `json:"text"`
	Score float64 `json:"score"`
	Kind  Kind    `json:"kind"`
	ID    string  `json:"id,omitempty"`
	Path  string  `json:"path,omitempty"`
	Line  int     `json:"line,omitempty"`
	// FirstLine is where Text starts, if that is above Line.
	FirstLine int    `json:"first_line,omitempty"`
	Date      string `json:"date"`
	Project   string `json:"project,omitempty"`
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
	Skipped []problem.Skip
}

// Search brings the search index up to date and answers a query, best first.
func Search(view *review.View, q Query) (Answer, error) {
	answers, err := Many(view, q)
	return answers[0], err
}

// Many answers several queries for little more than the cost of one.
func Many(view *review.View, queries ...Query) ([]Answer, error) {
	cutter := &tokenize.Cutter{}
	answers := make([]Answer, len(queries))
	err := view.W.Index.Search(edition(view), func(search *index.Search) error {
		syncing := &syncer{view: view, search: search, cutter: cutter}
		if err := syncing.sync(); err != nil {
			return err
		}
		var skipped []problem.Skip
		for _, skip := range syncing.skipped {
			skipped = append(skipped, problem.Skip{Source: view.W.Secrets.Redact(skip.Source), Reason: skip.Reason})
		}
		r := newRanker(search, cutter)
		for i, q := range queries {
			answers[i] = Answer{Results: []Result{}, Skipped: skipped}
			if err := answers[i].fill(view, r, q); err != nil {
				return err
			}
		}
		return nil
	})
	return answers, err
}

func (a *Answer) fill(view *review.View, r *ranker, q Query) error {
	selector := newSelector(r, q.Filter)
	if !selector.wantsKind(r.marks) {
		return nil
	}
	r.restart()
	r.addQuery(withoutQuestionWords(r.addPeriod(q, view.W.Now)), 1)
	r.boostID(q.Text)
	for _, word := range q.Related {
		r.addQuery(word, relatedWeight)
	}
	if err := selector.loadRuleFacts(view, r); err != nil {
		return err
	}
	var best []match
	best, a.Matches = r.best(selector, max(q.Limit, shortlist))
	read := make([]*candidate, len(best))
	for i, m := range best {
		c := &candidate{match: m, document: index.Body[document](r.search, m.number), why: m.explanation()}
		if rule, known := selector.rules[c.number]; known {
			c.At = rule.at
			c.Project = rule.project
			c.Withdrawn = cmp.Or(c.Withdrawn, rule.withdrawn)
		}
		r.read(c)
		c.score = c.why.score()
		read[i] = c
	}
	slices.SortFunc(read, func(a, b *candidate) int { return byRank(a.match, b.match) })
	for _, c := range read[:min(len(read), q.Limit)] {
		result := r.result(c, formerRule(view, c.ID), q.ForReader)
		if !q.Explain {
			result.Explain = nil
		}
		a.Results = append(a.Results, result)
	}
	return nil
}

func (r *ranker) result(c *candidate, note string, whole bool) Result {
	round := func(score float64) float64 { return math.Round(score*1e4) / 1e4 }
	why := c.why
	why.Document = round(why.Document)
	why.Passage = round(why.Passage)
	why.Nearness = round(why.Nearness)
	why.Date = round(why.Date)
	line, quoted := r.quote(c.passage)
	result := Result{
		Text: quoted, Score: round(c.why.score()), Kind: c.Kind, ID: c.ID, Path: c.Path, Date: c.At.Format(time.DateOnly),
		Project: c.Project, Withdrawn: c.Withdrawn, Note: note, Explain: &why,
	}
	if c.Path != "" {
		result.Line = c.Line + line
	}
	summaryChars := snippetChars
	if whole {
		summaryChars = passageChars
	}
	if whole && c.Summary == "" {
		first, text := passageAround(strings.Split(c.Text, "\n"), line)
		result.Text = cmp.Or(text, quoted)
		if first < line {
			result.FirstLine = c.Line + first
		}
	}
	if c.Summary != "" {
		result.Text = sanitize.Clip(c.Summary, summaryChars)
		if !strings.Contains(result.Text, strings.TrimPrefix(quoted, "- ")) {
			result.Match = quoted
		}
	}
	return result
}

// EntriesOf loads the entries among some results, by id.
func EntriesOf(view *review.View, results []Result) (map[string]*entry.Record, error) {
	var ids []string
	for _, result := range results {
		if result.Path == "" {
			ids = append(ids, result.ID)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	records, err := view.W.Index.EntriesCalled(ids)
	entries := map[string]*entry.Record{}
	for _, record := range slices.Backward(records) {
		entries[record.ID] = record
	}
	return entries, err
}

// formerRule says what became of the last rule made from an entry, if that rule was taken out.
func formerRule(view *review.View, entryID string) string {
	// The status is tested first, since few rules are ever taken out and each has much evidence.
	for _, s := range slices.Backward(view.Changes) {
		if s.Status == history.Active || s.Status == history.Absent || !slices.Contains(s.Evidence, entryID) {
			continue
		}
		inForce := func(other history.ChangeState) bool {
			return other.Status == history.Active && slices.Contains(other.Evidence, entryID)
		}
		if slices.ContainsFunc(view.Changes, inForce) {
			return ""
		}
		return fmt.Sprintf("its rule %s was %s", s.ID, s.Status)
	}
	return ""
}
