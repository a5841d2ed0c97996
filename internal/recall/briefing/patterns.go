package briefing

import (
	"cmp"
	"fmt"
	"slices"

	"hone/internal/loop/patterncache"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/recall/search"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

// mention is a pattern's line in a briefing.
type mention struct {
	Pattern, ID, Label, Summary string
	Scope                       string
	Section                     patterncache.Tags
	Urgency, Count              int
	Latest                      int64
}

// The sections that patterns go in.
const (
	inUrgent patterncache.Tags = 1 << iota
	inNeedsLesson
	inReady
	inWatchlist
	inRecent
)

func unwithdrawn(p pattern.Pattern) pattern.Pattern {
	return p.Where(func(r *entry.Record) bool { return search.Withdrawal(r) == "" })
}

func pressing(p pattern.Pattern) pattern.Pattern {
	return p.Where(func(r *entry.Record) bool { return r.Status.Open() && r.Priority.Rank() >= entry.High.Rank() })
}

// newMention tells of a pattern in the words of some of its entries.
func newMention(p, among pattern.Pattern, section patterncache.Tags, id, label string) mention {
	spokesman := among.Latest()
	if fixed := among.Where(func(r *entry.Record) bool { return r.Fix != "" }); len(fixed.Entries) > 0 {
		spokesman = fixed.Latest()
	}
	return mention{
		Pattern: p.ID, ID: id, Label: label, Scope: p.Scope(), Section: section,
		Urgency: pressing(p).Priority().Rank(), Count: p.Count(), Latest: p.Latest().FreshAt().UnixMicro(),
		// It is redacted again before it is cut to length, so a secret must not be cut in two here.
		Summary: sanitize.Clip(search.Summary(spokesman), 5*itemChars),
	}
}

func urgentMention(p pattern.Pattern) (m mention, found bool) {
	open := pressing(p)
	// Recurrence raises priority, so a high one may only mean that the pattern belongs on another list.
	if len(open.Entries) == 0 || (open.Priority() == entry.High && p.Count() > 1) {
		return m, false
	}
	label := string(open.Priority())
	if p.Count() > 1 {
		label += fmt.Sprintf(", %d times", p.Count())
	}
	return newMention(p, open, inUrgent, open.Latest().ID, label), true
}

func mentionOf(e *patterncache.Examiner, whole pattern.Pattern) (mention, patterncache.Tags) {
	p := unwithdrawn(whole)
	if m, found := urgentMention(p); found {
		return m, m.Section
	}
	live := p.Where(func(r *entry.Record) bool { return r.Status != entry.Promoted && r.Status != entry.WontFix })
	fresh := slices.ContainsFunc(live.Entries, func(r *entry.Record) bool { return !r.FreshAt().Before(e.Threshold.FreshSince) })
	if !fresh && len(pressing(p).Entries) == 0 {
		return mention{}, 0
	}
	hold := e.Consider(p, false).Hold
	section := map[review.Hold]patterncache.Tags{"": inReady, review.NeedsLesson: inNeedsLesson, review.NotReady: inWatchlist, review.Systemic: inUrgent}[hold]
	id := p.ID
	label := fmt.Sprintf("%d times in %s", p.Count(), strutil.Plural(p.SessionCount(), "session"))
	switch {
	case hold == review.Systemic:
		label += "; it outlived its rules and needs a systemic fix"
	case hold == review.NotReady && p.Count() == 1:
		section = inRecent
		id = p.Latest().ID
		label = string(p.Latest().Kind)
	}
	return newMention(p, p, section, id, label), section
}

func (g *gatherer) gatherPatterns() error {
	sections := map[patterncache.Tags]*Section{inUrgent: &g.urgent, inNeedsLesson: &g.needsLesson, inReady: &g.ready, inWatchlist: &g.watchlist, inRecent: &g.recent}
	wanted := inUrgent | inNeedsLesson | inReady | inWatchlist
	if g.Topic == "" {
		wanted |= inRecent
	}
	mentions, err := patterncache.Topic[mention]{Name: "briefing", Examine: mentionOf}.Answers(g.view, wanted)
	slices.SortStableFunc(mentions, func(a, b mention) int {
		return cmp.Or(b.Urgency-a.Urgency, b.Count-a.Count, cmp.Compare(b.Latest, a.Latest))
	})
	for _, m := range mentions {
		switch section := sections[m.Section]; {
		case !g.inProject(m.Scope) || (m.Section == inRecent && g.claimed[m.ID]):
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
	section.add(Item{ID: m.ID, Text: "(" + m.Label + ") " + short(g.view.W.Secrets.Redact(m.Summary))})
}
