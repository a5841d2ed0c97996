// Package briefing picks what an agent should read now, and fits it to a budget.
package briefing

import (
	"fmt"
	"strings"

	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/dream"
	"hone/internal/problem"
	"hone/internal/recall/search"
	"hone/internal/text/sanitize"
)

// DefaultBudget is how many characters a briefing may take unless a number is asked for.
const DefaultBudget = 4000

// Request says what a briefing is for.
type Request struct {
	// Topic is the name of a configured topic, or any text.
	Topic string
	// Project leaves out what belongs to other projects.
	Project string
}

// Item is one line of a briefing.
type Item struct {
	ID   string `json:"id,omitempty"`
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// Section is the items of one sort, most important first.
type Section struct {
	Name    string `json:"name"`
	Items   []Item `json:"items"`
	Omitted int    `json:"omitted"`

	title string
	// extraTurns is how many items it gets in each round of Fit, beyond the one that every section gets.
	extraTurns int
}

// Briefing is what an agent should read now.
type Briefing struct {
	Sections []Section      `json:"sections"`
	Omitted  int            `json:"omitted"`
	Skipped  []problem.Skip `json:"-"`

	// terse leaves out the sections that have no items, and so the detail of what was omitted.
	terse bool
}

const (
	// No section has more items than this, whatever the budget.
	mostItems = 50
	itemChars = 200
)

func (s *Section) add(item Item) {
	if len(s.Items) == mostItems {
		s.Omitted++
		return
	}
	s.Items = append(s.Items, item)
}

func short(text string) string { return sanitize.Clip(text, itemChars) }

func newGatherer(view *review.View, request Request) *gatherer {
	return &gatherer{
		view: view, Request: request, listed: map[string]bool{}, claimed: map[string]bool{},
		urgent:        Section{Name: "urgent", title: "Urgent", extraTurns: 2},
		verifications: Section{Name: "verifications", title: "Verifications due (hone verify)"},
		claims:        Section{Name: "claims", title: "Claims to check (hone claim due)"},
		proposals:     Section{Name: "proposals", title: "Proposals waiting (hone proposals)"},
		needsLesson:   Section{Name: "needs_lesson", title: "Needs a lesson (hone promote ID --text T)"},
		ready:         Section{Name: "ready", title: "Ready to propose (hone cycle)"},
		watchlist:     Section{Name: "watchlist", title: "Watchlist"},
		memories:      Section{Name: "memories", title: "Memories", extraTurns: 2},
		skills:        Section{Name: "skills", title: "Skills"},
		recent:        Section{Name: "recent", title: "Recent"},
	}
}

// Gather collects a briefing, whatever its size. It quotes no rule in force, since the host loads those.
func Gather(view *review.View, request Request) (*Briefing, error) {
	g := newGatherer(view, request)
	steps := []func() error{
		g.gatherClaims, g.gatherPatterns, g.gatherVerifications, g.gatherProposals, g.gatherTopic, g.gatherSkills,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	unread, err := reflection.CountUnread(view.W)
	if err != nil {
		return nil, err
	}
	outlook, err := dream.OutlookOf(view.W)
	if err != nil {
		return nil, err
	}
	return &Briefing{Skipped: g.skipped, Sections: []Section{
		g.urgent, g.memories, g.skills, g.verifications, g.claims, g.proposals, g.needsLesson, g.ready, g.watchlist, g.recent,
		reflectionSection(unread), dreamSection(outlook),
	}}, nil
}

// String is the briefing as an agent reads it. Its last line says what was left out.
func (b *Briefing) String() string {
	var text strings.Builder
	var omissions []string
	for _, section := range b.Sections {
		if len(section.Items) > 0 {
			text.WriteString("## " + section.title + "\n")
		}
		for _, item := range section.Items {
			fmt.Fprintf(&text, "- %s: %s\n", search.Result{ID: item.ID, Path: item.Path, Line: item.Line}.Source(), item.Text)
		}
		if section.Omitted > 0 {
			omissions = append(omissions, fmt.Sprintf("%d %s", section.Omitted, strings.ReplaceAll(section.Name, "_", " ")))
		}
	}
	switch {
	case b.Omitted > 0 && b.terse:
		fmt.Fprintf(&text, "%d left out.\n", b.Omitted)
	case b.Omitted > 0:
		fmt.Fprintf(&text, "%d more left out (%s).\n", b.Omitted, strings.Join(omissions, ", "))
	case text.Len() == 0:
		return "Nothing needs attention.\n"
	}
	return text.String()
}
