// Package check finds the lessons that bear on a command line before it runs.
package check

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/store/projects"
	"hone/internal/store/workspace"
	"hone/internal/text/similarity"
	"hone/internal/text/strutil"
)

// DefaultLimit is how many lessons are given unless more are asked for.
const DefaultLimit = 5

const (
	// unremedied scales the score of a failure with no known fix to below that of any lesson.
	unremedied = 0.3
	// frequencyGain is the most that repetition adds. It is less than the step between two degrees of fit.
	frequencyGain = 0.04
	// recentSteps bounds the search for a later success, which a hook waits for.
	recentSteps = 1000
)

// Query is a line that is about to run.
type Query struct {
	Command string
	// Project hides the lessons of other projects. With none, no lesson is hidden.
	Project string
	Limit   int
	// Remedied leaves out the failures that have no known fix.
	Remedied bool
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
	// Workspace is the personal one's folder, if the lesson is from there and a project was asked.
	Workspace string `json:"workspace,omitempty"`

	// File holds the rule, Origin is that of its wording, and WordedBy is the entry that Fix came from, if any.
	File     string       `json:"-"`
	Origin   entry.Origin `json:"-"`
	WordedBy string       `json:"-"`
	// OddFix and OddFailure mark text that nobody reviewed, and that has hidden characters or reads like an injected order.
	OddFix, OddFailure bool `json:"-"`
}

// candidate is a lesson that fits the line, before its entries have been read.
type candidate struct {
	cmdmatch.Match
	decisions
	pattern string
	last    time.Time
	score   float64
}

// Checker knows what review has made of a workspace's lessons.
type Checker struct {
	index    *index.Index
	decided  decisionCache
	projects *projects.Registry
}

// Open returns a checker that goes by the checked-out branch.
func Open(w *workspace.Workspace) (Checker, error) {
	if err := w.Read(); err != nil {
		return Checker{}, err
	}
	head, err := w.Repo.Head()
	if err != nil {
		return Checker{}, err
	}
	decided, err := cachedDecisions(w, "decisions", string(head.Commit), func() (*review.View, error) { return review.Open(w) })
	return Checker{w.Index, decided, w.Projects}, err
}

// OpenFromIndex returns a checker that goes by the files on disk, as review.OpenFromIndex does.
func OpenFromIndex(w *workspace.Workspace) (Checker, error) {
	decided, err := cachedDecisions(w, "decisions on disk", "", func() (*review.View, error) { return review.OpenFromIndex(w) })
	return Checker{w.Index, decided, w.Projects}, err
}

// Run is Checker.Run for a caller that has a view already.
func Run(view *review.View, q Query) (found []Advice, more bool, err error) {
	decided, err := encodeDecisions(view)
	if err != nil {
		return nil, false, err
	}
	return Checker{view.W.Index, decided, view.W.Projects}.Run(q)
}

// Run returns the lessons about a line, best first, and whether the limit cut any off.
func (k Checker) Run(q Query) (found []Advice, more bool, err error) {
	if q.Limit < 1 {
		return nil, false, problem.Usage("the limit must be at least 1").Next("give --limit %d, or leave it out", DefaultLimit)
	}
	candidates, err := k.candidatesFor(cmdmatch.Parse(q.Command), q.Remedied)
	if err != nil {
		return nil, false, err
	}
	found = []Advice{}
	for _, c := range candidates {
		one, applies, err := k.advise(c, q.Project)
		if err != nil {
			return nil, false, err
		}
		if applies && (one.Fix != "" || !q.Remedied) {
			found = include(found, one)
		}
		if len(found) > q.Limit {
			return found[:q.Limit], true, nil
		}
	}
	return found, false, nil
}

func (k Checker) candidatesFor(line cmdmatch.Line, onlyRemedied bool) (candidates []candidate, err error) {
	commands := line.Commands()
	named := map[string][]cmdmatch.Sighting{}
	for id, rule := range k.decided.naming(commands) {
		for _, cue := range cmdmatch.CuesIn(rule.Text) {
			named[id] = append(named[id], cmdmatch.Sighting{Cue: cue})
		}
	}
	cued, err := k.index.CuesFor(line, slices.Collect(maps.Keys(named)))
	if err != nil {
		return nil, err
	}
	for id, cues := range named {
		known := cued[id]
		known.Sightings = append(known.Sightings, cues...)
		cued[id] = known
	}
	for id, known := range cued {
		c := candidate{Match: line.Match(known.Sightings), pattern: id, last: known.Last}
		if c.Fit == 0 {
			continue
		}
		c.decisions = k.decided.on(id)
		c.score = c.Fit + frequencyGain*float64(c.Failures)/float64(c.Failures+3)
		remedied := known.Remedied || c.hasRule()
		if !remedied {
			c.score *= unremedied
		}
		// One failure with no fix is worth a word only if this is the same call again.
		if remedied || (!onlyRemedied && (c.Exact() || c.Failures > 1)) {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.last.Compare(a.last), cmp.Compare(a.pattern, b.pattern))
	})
	return candidates, nil
}

func (k Checker) advise(c candidate, project string) (a Advice, applies bool, err error) {
	a = Advice{Score: math.Round(c.score*1000) / 1000, Command: c.Command, Failures: c.Failures, LastSeen: c.last}
	if a.Project, err = k.scope(c); err != nil {
		return a, false, err
	}
	if a.Project != "" && project != "" && !k.projects.Same(a.Project, project) {
		return a, false, nil
	}
	read, err := c.read(k.index)
	if err != nil || read.Disproved {
		return a, false, err
	}
	if retired, err := review.WorksAgain(k.index, read.Obstacle, recentSteps); err != nil || (retired != "" && !c.hasRule()) {
		return a, false, err
	}
	if read.Latest != "" {
		a.Pattern = c.pattern
		a.ID = read.Latest
		a.Failure = read.Failure
		a.OddFailure = read.OddFailure
	}
	switch {
	case c.hasRule():
		a.ID = c.Rule.ID
		a.Fix = cmdmatch.Brief(c.Rule.Text)
		a.Rule = true
		a.File = c.Rule.File
		a.Origin = c.Rule.Origin
		a.WordedBy = c.Rule.WordedBy
		a.LastSeen = cmp.Or(a.LastSeen, c.Rule.Committed)
	case read.Fix != "":
		a.ID = read.FixFrom
		a.Fix = read.Fix
		a.WordedBy = read.FixFrom
		a.OddFix = read.OddFix
	case len(c.Declined) > 0 || read.Latest == "":
		return a, false, nil
	}
	a.Text = a.sentence()
	return a, true, nil
}

// scope is the one project that the lesson holds in, or "" if it is global.
func (k Checker) scope(c candidate) (string, error) {
	if c.hasRule() && c.Rule.Project == "" {
		return "", nil
	}
	names, err := k.index.ProjectsOf(c.pattern)
	switch {
	case len(names) == 0:
		return c.Rule.Project, err
	case k.projects.Same(names[0], names[len(names)-1]):
		return k.projects.Name(names[0]), err
	}
	return "", err
}

func (a Advice) sentence() string {
	fix := cmp.Or(a.Fix, "No fix is known yet")
	if a.Failures == 0 {
		return fix
	}
	return fmt.Sprintf("%s (`%s` failed %s: %s)", fix, a.Command, strutil.Plural(a.Failures, "time"), a.Failure)
}

// include adds a lesson to those found. Of two that contradict each other, only the one that prevails stays.
func include(found []Advice, next Advice) []Advice {
	opposes := func(a Advice) bool { return a.opposes(next) }
	if slices.ContainsFunc(found, func(a Advice) bool { return a.Text == next.Text || (opposes(a) && !next.prevails(a)) }) {
		return found
	}
	return append(slices.DeleteFunc(found, opposes), next)
}

// opposes weighs only stated guidance, since two failures may well need opposite fixes.
func (a Advice) opposes(other Advice) bool {
	return (a.Failures == 0 || other.Failures == 0) && similarity.Contradicts(similarity.Of(a.Fix), similarity.Of(other.Fix))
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
