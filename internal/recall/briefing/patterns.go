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

// patternLine is a pattern's line in a briefing.
type patternLine struct {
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

func withoutWithdrawn(p pattern.Pattern) pattern.Pattern {
	return p.Where(func(r *entry.Record) bool { return search.Withdrawal(r) == "" })
}

func openAndUrgent(p pattern.Pattern) pattern.Pattern {
	return p.Where(func(r *entry.Record) bool { return r.Status.Open() && r.Priority.Rank() >= entry.High.Rank() })
}

// newPatternLine describes a pattern by one entry from among: the latest with a fix, or else the latest.
func newPatternLine(p, among pattern.Pattern, section patterncache.Tags, id, label string) patternLine {
	example := among.Latest()
	if fixed := among.Where(func(r *entry.Record) bool { return r.Fix != "" }); len(fixed.Entries) > 0 {
		example = fixed.Latest()
	}
	return patternLine{
		Pattern: p.ID, ID: id, Label: label, Scope: p.Scope(), Section: section,
		Urgency: openAndUrgent(p).Priority().Rank(), Count: p.Count(), Latest: p.Latest().FreshAt().UnixMicro(),
		// It is redacted again before it is cut to length, so a secret must not be cut in two here.
		Summary: sanitize.Clip(search.Summary(example), 5*itemChars),
	}
}

func urgentLine(p pattern.Pattern) (m patternLine, found bool) {
	open := openAndUrgent(p)
	// Recurrence raises priority, so a high one may only mean that the pattern belongs on another list.
	if len(open.Entries) == 0 || (open.Priority() == entry.High && p.Count() > 1) {
		return m, false
	}
	label := string(open.Priority())
	if p.Count() > 1 {
		label += fmt.Sprintf(", %d times", p.Count())
	}
	return newPatternLine(p, open, inUrgent, open.Latest().ID, label), true
}

func lineFor(e *patterncache.Examiner, whole pattern.Pattern) (patternLine, patterncache.Tags) {
	p := withoutWithdrawn(whole)
	if m, found := urgentLine(p); found {
		return m, m.Section
	}
	live := p.Where(func(r *entry.Record) bool { return r.Status != entry.Promoted && r.Status != entry.WontFix })
	fresh := slices.ContainsFunc(live.Entries, func(r *entry.Record) bool { return !r.FreshAt().Before(e.Threshold.FreshSince) })
	if !fresh && len(openAndUrgent(p).Entries) == 0 {
		return patternLine{}, 0
	}
	hold := e.Consider(p, false).Hold
	section := map[review.Hold]patterncache.Tags{
		"":                 inReady,
		review.NeedsLesson: inNeedsLesson,
		review.NotReady:    inWatchlist,
		review.Systemic:    inUrgent,
	}[hold]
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
	return newPatternLine(p, p, section, id, label), section
}

func (g *gatherer) gatherPatterns() error {
	sections := map[patterncache.Tags]*Section{
		inUrgent:      &g.urgent,
		inNeedsLesson: &g.needsLesson,
		inReady:       &g.ready,
		inWatchlist:   &g.watchlist,
		inRecent:      &g.recent,
	}
	wanted := inUrgent | inNeedsLesson | inReady | inWatchlist
	if g.Topic == "" {
		wanted |= inRecent
	}
	lines, err := patterncache.Topic[patternLine]{Name: "briefing", Examine: lineFor}.Answers(g.view, wanted)
	slices.SortStableFunc(lines, func(a, b patternLine) int {
		return cmp.Or(b.Urgency-a.Urgency, b.Count-a.Count, cmp.Compare(b.Latest, a.Latest))
	})
	for _, m := range lines {
		section := sections[m.Section]
		listedAsClaim := m.Section == inRecent && g.claimed[m.ID]
		switch {
		case !g.inProject(m.Scope) || listedAsClaim:
			continue
		case len(section.Items) == mostItems:
			section.Omitted++
		default:
			g.addPattern(section, m)
		}
	}
	return err
}

func (g *gatherer) addPattern(section *Section, m patternLine) {
	if g.repeatsRule(m.Summary) {
		if m.Section == inRecent {
			return
		}
		m.Summary = "a rule in force covers it, but it is still open"
	}
	g.listed[m.Pattern] = true
	section.add(Item{ID: m.ID, Text: "(" + m.Label + ") " + short(g.view.W.Secrets.Redact(m.Summary))})
}
