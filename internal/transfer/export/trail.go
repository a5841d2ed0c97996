package export

import (
	"cmp"
	"time"

	"hone/internal/external/legacy"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/model/graph"
	"hone/internal/model/score"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
)

// localTime is how the trail writes a time: with no zone.
const localTime = "2006-01-02T15:04:05.999999"

// Trail is a workspace in the shape of self-improvement-llm's .learning-trail.json.
type Trail struct {
	Version    int           `json:"version"`
	LastCycle  *string       `json:"last_cycle"`
	Entries    []trailEntry  `json:"entries"`
	Changes    []trailChange `json:"changes"`
	Watchlist  []struct{}    `json:"watchlist"`
	Principles []string      `json:"principles"`
	Graph      struct {
		Nodes []trailNode  `json:"nodes"`
		Edges []graph.Edge `json:"edges"`
	} `json:"graph"`
	Stats struct {
		Entries  int `json:"total_entries"`
		Changes  int `json:"total_changes"`
		Verified int `json:"verified_ok"`
		Reverted int `json:"reverted"`
		Nodes    int `json:"total_nodes"`
		Edges    int `json:"total_edges"`
		Scores   int `json:"total_scores"`
	} `json:"stats"`
	Scores []trailScore `json:"scores"`
}

type trailEntry struct {
	ID         string         `json:"id"`
	Type       entry.Kind     `json:"type"`
	Category   *entry.Kind    `json:"category"`
	Summary    string         `json:"summary"`
	Details    string         `json:"details"`
	Action     string         `json:"suggested_action"`
	Area       string         `json:"area"`
	Priority   entry.Priority `json:"priority"`
	Status     entry.Status   `json:"status"`
	Logged     string         `json:"logged"`
	Source     string         `json:"source"`
	PatternKey *string        `json:"pattern_key"`
	Repeats    int            `json:"recurrence_count"`
	FirstSeen  string         `json:"first_seen"`
	LastSeen   string         `json:"last_seen"`
	// Hone is the whole entry, for which the trail has too few keys.
	Hone exported `json:"hone"`
}

type trailChange struct {
	ID         string   `json:"id"`
	Date       string   `json:"date"`
	Type       string   `json:"type"`
	Target     string   `json:"target"`
	Change     string   `json:"change"`
	Hypothesis string   `json:"hypothesis"`
	Entry      *string  `json:"source_entry"`
	Verified   bool     `json:"verified"`
	Outcome    *string  `json:"outcome"`
	NextCheck  string   `json:"next_check"`
	Checks     int      `json:"check_count"`
	Evidence   []string `json:"evidence"`
}

type trailNode struct {
	ID      string         `json:"id"`
	Type    graph.NodeType `json:"type"`
	Content string         `json:"content"`
	Tags    []string       `json:"tags"`
	Source  string         `json:"source"`
	Created string         `json:"created"`
}

type trailScore struct {
	Date    string        `json:"date"`
	Time    string        `json:"time"`
	At      time.Time     `json:"at"`
	Scores  score.Ratings `json:"scores"`
	Average float64       `json:"average"`
	Notes   string        `json:"notes"`
}

// TrailOf shows a workspace as a trail.
func TrailOf(view *review.View) (*Trail, error) {
	records, err := view.W.Index.Entries(false)
	if err != nil {
		return nil, err
	}
	return trailOf(view, records)
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func trailOf(view *review.View, records []*entry.Record) (*Trail, error) {
	t := &Trail{
		Version:    legacy.TrailVersion,
		Entries:    []trailEntry{},
		Changes:    []trailChange{},
		Watchlist:  []struct{}{},
		Principles: []string{},
		Scores:     []trailScore{},
	}
	local, localErr := view.W.Local()
	scores, scoresErr := scoresOf(view)
	added, graphErr := addedGraph(view)
	if last := local.LastCycle[view.W.Config.Ledger]; !last.IsZero() {
		t.LastCycle = new(last.Local().Format(localTime))
	}
	for _, r := range records {
		t.Entries = append(t.Entries, trailEntryOf(r))
	}
	for _, s := range view.Changes {
		t.addChange(s, view.W.Config.VerifyAfterDays)
	}
	for _, s := range scores {
		t.Scores = append(t.Scores, trailScore{
			s.At.Local().Format(time.DateOnly), s.At.Local().Format("15:04"), s.At, s.Ratings, s.Mean(), s.Note,
		})
	}
	t.Graph.Nodes = []trailNode{}
	t.Graph.Edges = added.Edges
	for _, n := range added.Nodes {
		t.Graph.Nodes = append(t.Graph.Nodes, trailNode{n.ID, n.Type, n.Text, n.Tags, n.Source, n.At.Local().Format(localTime)})
	}
	t.Stats.Entries = len(t.Entries)
	t.Stats.Changes = len(t.Changes)
	t.Stats.Scores = len(t.Scores)
	t.Stats.Nodes = len(added.Nodes)
	t.Stats.Edges = len(added.Edges)
	return t, cmp.Or(localErr, scoresErr, graphErr)
}

func trailEntryOf(r *entry.Record) trailEntry {
	e := trailEntry{
		ID:         r.ID,
		Type:       r.Kind,
		Summary:    r.Text,
		Details:    r.Details,
		Action:     r.Fix,
		Area:       r.Area,
		Priority:   r.Priority,
		Status:     r.Status,
		Logged:     r.At.Local().Format(localTime),
		Source:     r.Source,
		PatternKey: unlessEmpty(r.PatternKey),
		Repeats:    r.Occurrences() - 1,
		FirstSeen:  cmp.Or(r.FirstSeen, r.At).Format(time.DateOnly),
		LastSeen:   r.LastOccurred().Format(time.DateOnly),
		Hone:       exportOf(r),
	}
	if r.Kind != entry.Error && r.Kind != entry.Feature {
		e.Type = entry.Learning
		e.Category = &r.Kind
	}
	return e
}

func (t *Trail) addChange(s history.ChangeState, daysToCheck int) {
	at := s.Applied.Committed
	c := trailChange{
		ID:         s.ID,
		Date:       at.Format(time.DateOnly),
		Type:       "file_update",
		Target:     s.Target,
		Change:     s.Text,
		Hypothesis: s.Hypothesis,
		Verified:   s.Finding().Verdict == verdict.Effective,
		NextCheck:  at.AddDate(0, 0, daysToCheck).Format(time.DateOnly),
		Checks:     len(s.Findings),
		Evidence:   []string{},
	}
	if len(s.Evidence) > 0 {
		c.Entry = &s.Evidence[0]
	}
	for _, finding := range s.Findings {
		c.Evidence = append(c.Evidence, cmp.Or(finding.Evidence, string(finding.Verdict)))
	}
	if s.IsRule() {
		c.Type = "pattern_promotion"
	}
	switch {
	case s.Status != history.Active:
		c.Outcome = new(string(s.Status))
		c.Verified = false
	case s.IsRule():
		t.Principles = append(t.Principles, s.Text)
	}
	if c.Verified {
		t.Stats.Verified++
	} else if s.Status == history.Reverted {
		t.Stats.Reverted++
	}
	t.Changes = append(t.Changes, c)
}
