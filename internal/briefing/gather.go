package briefing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/claim"
	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/index"
	"hone/internal/pattern"
	"hone/internal/recall"
	"hone/internal/review"
	"hone/internal/verify"
)

type gatherer struct {
	desk *review.Desk
	Request
	// told holds the patterns that have their line, so that none has two.
	told    map[string]bool
	skipped []recall.Skip

	urgent, verifications, claims, proposals, needsLesson, ready, watchlist, memories, skills, recent Section
}

func (g *gatherer) inProject(project string) bool {
	return g.Project == "" || project == "" || strings.EqualFold(project, g.Project)
}

// gatherPatterns examines the most pressing patterns, and only counts the rest, so that a large ledger stays quick.
func (g *gatherer) gatherPatterns() error {
	outlines, err := g.desk.W.Index.Outlines()
	if err != nil {
		return err
	}
	var urgent, recurring, single []index.Outline
	for _, o := range outlines {
		switch fresh := !o.Latest.Before(g.desk.W.Threshold().FreshSince); {
		case o.Urgency != "":
			urgent = append(urgent, o)
		case fresh && o.Occurrences > 1:
			recurring = append(recurring, o)
		case fresh && g.Topic == "":
			single = append(single, o)
		}
	}
	slices.SortStableFunc(urgent, func(a, b index.Outline) int { return b.Urgency.Rank() - a.Urgency.Rank() })
	slices.SortStableFunc(recurring, func(a, b index.Outline) int { return b.Occurrences - a.Occurrences })
	if err := g.examine(urgent, &g.urgent, g.tellUrgent); err != nil {
		return err
	}
	if err := g.examine(recurring, &g.watchlist, g.tellRecurring); err != nil {
		return err
	}
	return g.examine(single, &g.recent, g.tellRecent)
}

// examine tells of patterns until it has a section's worth, and counts the others as omitted from rest.
func (g *gatherer) examine(outlines []index.Outline, rest *Section, tell func(pattern.Pattern)) error {
	const mostExamined = 10 * mostItems
	enough := len(g.told) + mostItems
	for i, o := range outlines {
		if len(g.told) == enough || i == mostExamined {
			rest.Omitted += len(outlines) - i
			break
		}
		patterns, err := g.desk.W.Index.Patterns(o.ID)
		if err != nil {
			return err
		}
		for _, p := range patterns {
			if p = p.Where(func(r *entry.Record) bool { return recall.Withdrawal(r) == "" }); len(p.Entries) > 0 && g.inProject(p.Scope()) {
				tell(p)
			}
		}
	}
	return nil
}

func (g *gatherer) tell(section *Section, p pattern.Pattern, id, label string) {
	g.told[p.ID] = true
	fixed := p.Where(func(r *entry.Record) bool { return r.Fix != "" })
	if len(fixed.Entries) == 0 {
		fixed = p
	}
	summary := recall.Summary(fixed.Latest())
	if g.repeatsRule(summary) {
		summary = "a rule in force covers it, but it is still open"
	}
	section.add(Item{ID: id, Text: "(" + label + ") " + short(g.desk.W.Secrets.Redact(summary))})
}

func (g *gatherer) repeatsRule(text string) bool {
	const shortest = 12 // A shorter rule may be part of any text by chance.
	text = strings.ToLower(text)
	return slices.ContainsFunc(g.desk.Changes, func(s history.Standing) bool {
		return s.Status == history.Active && len(s.Text) >= shortest && strings.Contains(text, strings.ToLower(strings.TrimRight(s.Text, ".。")))
	})
}

func (g *gatherer) tellUrgent(p pattern.Pattern) {
	open := p.Where(func(r *entry.Record) bool { return r.Status.Open() && r.Priority.Rank() >= entry.High.Rank() })
	if len(open.Entries) == 0 {
		return
	}
	// Recurrence raises priority, so a high one may only mean that the pattern belongs on another list.
	if open.Priority() == entry.High && p.Count() > 1 {
		g.tellRecurring(p)
		return
	}
	label := string(open.Priority())
	if p.Count() > 1 {
		label += fmt.Sprintf(", %d times", p.Count())
	}
	g.tell(&g.urgent, open, open.Latest().ID, label)
}

func (g *gatherer) tellRecurring(p pattern.Pattern) {
	label := fmt.Sprintf("%d times in %s", p.Count(), review.Plural(p.SessionCount(), "session"))
	switch _, held := g.desk.Consider(p, false); held.Hold {
	case "":
		g.tell(&g.ready, p, p.ID, label)
	case review.NeedsLesson:
		g.tell(&g.needsLesson, p, p.ID, label)
	case review.NotReady:
		g.tell(&g.watchlist, p, p.ID, label)
	case review.Systemic:
		g.tell(&g.urgent, p, p.ID, label+"; it outlived its rules and needs a systemic fix")
	}
}

func (g *gatherer) tellRecent(p pattern.Pattern) {
	record := p.Latest()
	if _, held := g.desk.Consider(p, false); held.Hold == review.NotReady && !g.repeatsRule(recall.Summary(record)) {
		g.tell(&g.recent, p, record.ID, string(record.Kind))
	}
}

func (g *gatherer) gatherVerifications() error {
	active := slices.DeleteFunc(g.desk.Active(), func(s history.Standing) bool {
		return !g.inProject(s.Project) || g.desk.W.Now.Before(s.Applied.Committed.AddDate(0, 0, g.desk.W.Config.VerifyAfterDays))
	})
	if len(active) == 0 {
		return nil
	}
	verifier, err := verify.New(g.desk)
	if err != nil {
		return err
	}
	for _, s := range active {
		report, err := verifier.Report(s)
		if err != nil {
			return err
		}
		if !report.NextCheck.After(g.desk.W.Now) {
			g.verifications.add(Item{ID: s.ID, Text: short(fmt.Sprintf("(%s, %s) %s", s.Target, report.Verdict, report.Explanation))})
		}
	}
	return nil
}

func (g *gatherer) gatherClaims() error {
	due, err := claim.ListDue(g.desk.W)
	for _, c := range due {
		record, err := g.desk.W.Entry(c.ID)
		if err != nil {
			return err
		}
		if g.inProject(record.Project) {
			g.claims.add(Item{ID: c.ID, Text: short("(" + c.Reason + ") " + c.Claim)})
		}
	}
	return err
}

func (g *gatherer) gatherProposals() error {
	for _, p := range g.desk.Open() {
		if !g.inProject(p.Project) {
			continue
		}
		text := fmt.Sprintf("(%s, %s) %s", p.Kind, p.Target, p.Text)
		if p.Reverts != "" {
			text = fmt.Sprintf("(revert of %s, %s) %s", p.Reverts, p.Target, cmp.Or(p.Motivation, "requested"))
		}
		g.proposals.add(Item{ID: p.ID, Text: short(text)})
	}
	return nil
}
