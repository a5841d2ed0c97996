// Package check finds the lessons that bear on a command line before it runs.
package check

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"hone/internal/advice"
	"hone/internal/entry"
	"hone/internal/pattern"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/wording"
)

// DefaultLimit is how many lessons are given unless more are asked for.
const DefaultLimit = 5

const (
	// sampled is how many of a pattern's entries are read to word its advice.
	sampled = 24
	// unremedied scales the score of a failure with no known fix to below that of any lesson.
	unremedied = 0.3
	// frequencyGain is the most that repetition adds. It is less than the step between two degrees of fit.
	frequencyGain = 0.04
)

// Query is a line that is about to run.
type Query struct {
	Command string
	// Project hides the lessons of other projects. With none, no lesson is hidden.
	Project string
	Limit   int
}

// Advice is one lesson about a command.
type Advice struct {
	// ID is that of the rule, or else of the entry that the wording came from.
	ID string `json:"id"`
	// Text is the fix, then how often the command failed and how.
	Text     string    `json:"text"`
	Score    float64   `json:"score"`
	Fix      string    `json:"fix"`
	Command  string    `json:"command"`
	Failures int       `json:"failures"`
	Failure  string    `json:"failure,omitempty"`
	LastSeen time.Time `json:"last_seen"`
	Pattern  string    `json:"pattern,omitempty"`
	Project  string    `json:"project,omitempty"` // "" for a global lesson
	Rule     bool      `json:"rule"`
}

// candidate is a lesson that fits the line, before its entries have been read.
type candidate struct {
	advice.Match
	decisions
	pattern string
	last    time.Time
	score   float64
}

// Run returns the lessons about a line, best first, and whether the limit cut any off.
func Run(d *review.Desk, q Query) (found []Advice, more bool, err error) {
	if q.Limit < 1 {
		return nil, false, problem.Usage("the limit must be at least 1").Next("give --limit %d, or leave it out", DefaultLimit)
	}
	candidates, err := candidatesFor(d, advice.Parse(q.Command))
	if err != nil {
		return nil, false, err
	}
	found = []Advice{}
	for _, c := range candidates {
		one, applies, err := c.advise(d, q.Project)
		if err != nil {
			return nil, false, err
		}
		if applies {
			found = include(found, one)
		}
		if len(found) > q.Limit {
			return found[:q.Limit], true, nil
		}
	}
	return found, false, nil
}

func candidatesFor(d *review.Desk, line advice.Line) (candidates []candidate, err error) {
	decided, err := decisionsByPattern(d)
	if err != nil {
		return nil, err
	}
	commands, named := line.Commands(), map[string][]advice.Sighting{}
	for id, made := range decided {
		if cues := made.cues(commands); len(cues) > 0 {
			named[id] = cues
		}
	}
	cued, err := d.W.Index.CuedBy(line, slices.Collect(maps.Keys(named)))
	if err != nil {
		return nil, err
	}
	for id, cues := range named {
		known := cued[id]
		known.Sightings = append(known.Sightings, cues...)
		cued[id] = known
	}
	for id, known := range cued {
		c := candidate{Match: line.Match(known.Sightings), decisions: decided[id], pattern: id, last: known.Last}
		c.score = c.Fit + frequencyGain*float64(c.Failures)/float64(c.Failures+3)
		remedied := known.Remedied || c.rule != nil
		if !remedied {
			c.score *= unremedied
		}
		// One failure with no fix is worth a word only if this is the same call again.
		if c.Fit > 0 && (remedied || c.Exact() || c.Failures > 1) {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.last.Compare(a.last), cmp.Compare(a.pattern, b.pattern))
	})
	return candidates, nil
}

func (c candidate) advise(d *review.Desk, project string) (a Advice, applies bool, err error) {
	a = Advice{Score: math.Round(c.score*1000) / 1000, Command: c.Command, Failures: c.Failures, LastSeen: c.last}
	if a.Project, err = c.scope(d); err != nil || a.Project != "" && project != "" && !strings.EqualFold(a.Project, project) {
		return a, false, err
	}
	records, err := d.W.Index.Sample(c.pattern, c.Command, sampled)
	if err != nil || slices.ContainsFunc(records, disproved) {
		return a, false, err
	}
	if records = about(c.Command, slices.DeleteFunc(records, (*entry.Record).Dismissed)); len(records) > 0 {
		a.Pattern, a.ID = c.pattern, records[len(records)-1].ID
		a.Failure = failureOf(records)
	}
	switch wordings := c.undeclined(records); {
	case c.rule != nil:
		a.ID, a.Fix, a.Rule = c.rule.ID, advice.Brief(ruleText(*c.rule)), true
		a.LastSeen = cmp.Or(a.LastSeen, c.rule.Applied.Committed)
	case len(wordings) > 0:
		a.ID, a.Fix = wordings[0].Entry.ID, wordings[0].Text
	case len(c.declined) > 0 || len(records) == 0:
		return a, false, nil
	}
	a.Text = a.sentence()
	return a, true, nil
}

// about keeps the entries that concern a command, unless only the pattern's other entries say what to do.
func about(command string, records []*entry.Record) []*entry.Record {
	own := slices.DeleteFunc(slices.Clone(records), func(r *entry.Record) bool {
		return !slices.ContainsFunc(advice.Cues(&r.Entry), func(cue advice.Cue) bool { return cue.Command == command })
	})
	if slices.ContainsFunc(own, func(r *entry.Record) bool { return advice.Remedy(&r.Entry) != "" }) {
		return own
	}
	return records
}

// scope is the one project that the lesson holds in, or "" if it is global.
func (c candidate) scope(d *review.Desk) (string, error) {
	if c.rule != nil && c.rule.Project == "" {
		return "", nil
	}
	projects, err := d.W.Index.ProjectsOf(c.pattern)
	switch {
	case len(projects) == 1:
		return projects[0], err
	case len(projects) == 0 && c.rule != nil:
		return c.rule.Project, err
	}
	return "", err
}

func disproved(record *entry.Record) bool {
	return slices.ContainsFunc(record.Claims, func(c entry.Claim) bool {
		return c.Validation == entry.Contradicted || c.Disposition == entry.Retire
	})
}

func failureOf(records []*entry.Record) string {
	for _, record := range slices.Backward(records) {
		if record.Kind == entry.Error && record.Output != "" {
			return advice.Brief(cmp.Or(pattern.Diagnose(&record.Entry).Headline, record.Text))
		} else if record.Kind == entry.Error {
			return advice.Brief(record.Text)
		}
	}
	return ""
}

func (a Advice) sentence() string {
	fix := cmp.Or(a.Fix, "No fix is known yet")
	if a.Failures == 0 {
		return fix
	}
	return fmt.Sprintf("%s (`%s` failed %s: %s)", fix, a.Command, review.Plural(a.Failures, "time"), a.Failure)
}

// include adds a lesson to those found. Of two that contradict each other, only the one that prevails stays.
func include(found []Advice, next Advice) []Advice {
	profile := wording.Of(next.Fix)
	// Two failures may well need opposite fixes, so only stated guidance is weighed.
	opposes := func(a Advice) bool {
		return (a.Failures == 0 || next.Failures == 0) && wording.Contradicts(wording.Of(a.Fix), profile)
	}
	if slices.ContainsFunc(found, func(a Advice) bool { return a.Text == next.Text || opposes(a) && !next.prevails(a) }) {
		return found
	}
	return append(slices.DeleteFunc(found, opposes), next)
}

// prevails puts a project's own lesson before a global one, then a rule before an entry, then the later before the earlier.
func (a Advice) prevails(other Advice) bool {
	switch {
	case (a.Project == "") != (other.Project == ""):
		return a.Project != ""
	case a.Rule != other.Rule:
		return a.Rule
	}
	return a.LastSeen.After(other.LastSeen)
}
