package briefing

import (
	"cmp"
	"fmt"
	"slices"

	"hone/internal/entry"
	"hone/internal/pattern"
	"hone/internal/recall"
	"hone/internal/review"
	"hone/internal/survey"
)

// mention is a pattern's line in a briefing.
type mention struct {
	Pattern, ID, Label, Summary string
	Scope                       string `json:",omitempty"`
	Section                     survey.Tags
	Urgency, Count              int
	Latest                      int64
}

// The sections that patterns go in.
const (
	inUrgent survey.Tags = 1 << iota
	inNeedsLesson
	inReady
	inWatchlist
	inRecent
)

func mentionOf(e *survey.Examiner, whole pattern.Pattern) (m mention, section survey.Tags) {
	p := whole.Where(func(r *entry.Record) bool { return recall.Withdrawal(r) == "" })
	live := p.Where(func(r *entry.Record) bool { return r.Status != entry.Promoted && r.Status != entry.WontFix })
	urgent := live.Where(func(r *entry.Record) bool { return r.Status.Open() && r.Priority.Rank() >= entry.High.Rank() })
	fresh := slices.ContainsFunc(live.Entries, func(r *entry.Record) bool { return !r.FreshAt().Before(e.Threshold.FreshSince) })
	m = mention{Pattern: p.ID, ID: p.ID, Scope: p.Scope(), Count: live.Count(), Urgency: urgent.Priority().Rank()}
	switch {
	// Recurrence raises priority, so a high one may only mean that the pattern belongs on another list.
	case len(urgent.Entries) > 0 && (urgent.Priority() == entry.Critical || p.Count() == 1):
		if m.Section, m.ID, m.Label = inUrgent, urgent.Latest().ID, string(urgent.Priority()); p.Count() > 1 {
			m.Label += fmt.Sprintf(", %d times", p.Count())
		}
		p = urgent
	case len(urgent.Entries) > 0 || fresh && live.Count() > 1:
		m.Label = fmt.Sprintf("%d times in %s", p.Count(), review.Plural(p.SessionCount(), "session"))
		hold := e.Consider(p, false).Hold
		m.Section = map[review.Hold]survey.Tags{"": inReady, review.NeedsLesson: inNeedsLesson, review.NotReady: inWatchlist, review.Systemic: inUrgent}[hold]
		if hold == review.Systemic {
			m.Label += "; it outlived its rules and needs a systemic fix"
		}
	case fresh && e.Consider(p, false).Hold == review.NotReady:
		m.Section, m.ID, m.Label = inRecent, p.Latest().ID, string(p.Latest().Kind)
	}
	if m.Section == 0 {
		return m, 0
	}
	if fixed := p.Where(func(r *entry.Record) bool { return r.Fix != "" }); len(fixed.Entries) > 0 {
		m.Summary = recall.Summary(fixed.Latest())
	} else {
		m.Summary = recall.Summary(p.Latest())
	}
	// It is redacted again before it is cut to length, so a secret must not be cut in two here.
	m.Summary, m.Latest = recall.Clip(m.Summary, 5*itemChars), live.Latest().FreshAt().UnixMicro()
	return m, m.Section
}

func (g *gatherer) gatherPatterns() error {
	sections := map[survey.Tags]*Section{inUrgent: &g.urgent, inNeedsLesson: &g.needsLesson, inReady: &g.ready, inWatchlist: &g.watchlist, inRecent: &g.recent}
	wanted := inUrgent | inNeedsLesson | inReady | inWatchlist
	if g.Topic == "" {
		wanted |= inRecent
	}
	mentions, err := survey.Topic[mention]{Name: "briefing", Examine: mentionOf}.Answers(g.desk, wanted)
	slices.SortStableFunc(mentions, func(a, b mention) int {
		return cmp.Or(b.Urgency-a.Urgency, b.Count-a.Count, cmp.Compare(b.Latest, a.Latest))
	})
	for _, m := range mentions {
		switch section := sections[m.Section]; {
		case !g.inProject(m.Scope) || m.Section == inRecent && g.claimed[m.ID]:
		case len(section.Items) == mostItems:
			section.Omitted++
		default:
			g.tell(section, m)
		}
	}
	return err
}

func (g *gatherer) tell(section *Section, m mention) {
	if g.repeatsRule(m.Summary) {
		if m.Section == inRecent {
			return
		}
		m.Summary = "a rule in force covers it, but it is still open"
	}
	g.told[m.Pattern] = true
	section.add(Item{ID: m.ID, Text: "(" + m.Label + ") " + short(g.desk.W.Secrets.Redact(m.Summary))})
}
