package briefing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/claim"
	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/problem"
)

type gatherer struct {
	view *review.View
	Request
	// listed holds the patterns that are in the briefing already, so that none is listed twice.
	listed  map[string]bool
	claimed map[string]bool // the entries whose claims are listed
	rules   []string        // those in force, in lower case
	skipped []problem.Skip

	urgent, verifications, claims, proposals, needsLesson, ready, watchlist, memories, skills, recent Section
}

func (g *gatherer) inProject(project string) bool {
	return g.Project == "" || project == "" || g.view.W.Projects.Same(project, g.Project)
}

func (g *gatherer) repeatsRule(text string) bool {
	const shortest = 12 // A shorter rule may be part of any text by chance.
	if g.rules == nil {
		g.rules = []string{}
		for _, s := range g.view.Active() {
			if len(s.Text) >= shortest {
				g.rules = append(g.rules, strings.ToLower(strings.TrimRight(s.Text, ".。")))
			}
		}
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(g.rules, func(rule string) bool { return strings.Contains(text, rule) })
}

// gatherVerifications goes by the ledger's verdicts. Measuring is the work of `verify` and the cycle.
func (g *gatherer) gatherVerifications() error {
	for _, s := range g.view.Active() {
		next := verify.NextCheck(s, g.view.W.Config.VerifyAfterDays)
		if !verify.IsWatched(s) || !g.inProject(s.Project) || next.After(g.view.W.Now) {
			continue
		}
		text := fmt.Sprintf("(%s, %s) %s", s.Target, s.Finding().Verdict, s.Hypothesis)
		g.verifications.add(Item{ID: s.ID, Text: short(text + " Committed on " + s.Applied.Committed.Format(time.DateOnly) + ".")})
	}
	return nil
}

func (g *gatherer) gatherClaims() error {
	due, err := claim.ListDue(g.view.W)
	for _, c := range due {
		record, err := g.view.W.Entry(c.ID)
		if err != nil {
			return err
		}
		if g.inProject(record.Project) {
			// The entry is then left out of Recent, which would say the same.
			g.claimed[c.ID] = true
			g.claims.add(Item{ID: c.ID, Text: short("(" + c.Reason + ") " + c.Claim)})
		}
	}
	return err
}

func (g *gatherer) gatherProposals() error {
	for _, p := range g.view.Waiting() {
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
