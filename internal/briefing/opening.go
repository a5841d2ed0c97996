package briefing

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/index"
	"hone/internal/pattern"
	"hone/internal/review"
	"hone/internal/verdict"
)

// Opening is the part of a briefing that starts a conversation: what is urgent, due, or waiting for review.
// It measures and plans nothing, so a desk from review.Glance will do.
func Opening(d *review.Desk, project string) (*Briefing, error) {
	g := newGatherer(d, Request{Project: project})
	outlines, err := d.W.Index.Outlines()
	if err != nil {
		return nil, err
	}
	// Recurrence raises priority, so a high one is urgent only if someone set it.
	urgent := slices.DeleteFunc(outlines, func(o index.Outline) bool {
		return o.Urgency == "" || o.Urgency == entry.High && o.Occurrences > 1
	})
	slices.SortStableFunc(urgent, func(a, b index.Outline) int { return b.Urgency.Rank() - a.Urgency.Rank() })
	if err := g.examine(urgent, &g.urgent, g.tellPressing); err != nil {
		return nil, err
	}
	for _, s := range d.Active() {
		due := s.Applied.Committed.AddDate(0, 0, d.W.Config.VerifyAfterDays)
		if s.Kind == change.Promotion && g.inProject(s.Project) && s.Finding().Verdict == verdict.Pending && !due.After(d.W.Now) {
			g.verifications.add(Item{ID: s.ID, Text: fmt.Sprintf("(%s) it has had no verdict since %s", s.Target, s.Applied.Committed.Format(time.DateOnly))})
		}
	}
	if err := errors.Join(g.gatherClaims(), g.gatherProposals()); err != nil {
		return nil, err
	}
	return &Briefing{Sections: []Section{g.urgent, g.proposals, g.verifications, g.claims}}, nil
}

// tellPressing is tellUrgent, less what only the whole desk could place on another list.
func (g *gatherer) tellPressing(p pattern.Pattern) {
	critical := slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Status.Open() && r.Priority == entry.Critical })
	if critical || p.Count() == 1 {
		g.tellUrgent(p)
	}
}

// Empty reports whether nothing needs attention.
func (b *Briefing) Empty() bool { return !b.hasItems() }
