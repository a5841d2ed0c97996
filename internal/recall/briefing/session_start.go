package briefing

import (
	"errors"
	"slices"

	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/dream"
	"hone/internal/model/verdict"
)

// Opening is the part of a briefing that starts a conversation: what is urgent, due, or waiting for review.
// It measures and plans nothing, so a view from review.OpenFromIndex will do.
func Opening(view *review.View, project string) (*Briefing, error) {
	g := newGatherer(view, Request{Project: project})
	ids, err := view.W.Index.PressingPatternIDs(mostItems)
	if err != nil {
		return nil, err
	}
	patterns, err := view.W.Index.Patterns(ids...)
	for _, p := range patterns {
		if m, found := urgentLine(withoutWithdrawn(p)); found && g.inProject(m.Scope) {
			g.addPattern(&g.urgent, m)
		}
	}
	if err := errors.Join(err, g.gatherVerifications(), g.gatherClaims(), g.gatherProposals()); err != nil {
		return nil, err
	}
	// A rule that stays undecided for months would otherwise open every conversation.
	g.verifications.Items = slices.DeleteFunc(g.verifications.Items, func(item Item) bool {
		s, _ := view.ChangeState(item.ID)
		return s.Finding().Verdict != verdict.Pending
	})
	return &Briefing{Sections: []Section{
		g.urgent, g.proposals, g.verifications, g.claims,
		reflectionSection(reflection.LastCount(view.W)), dreamSection(dream.LastOutlook(view.W)),
	}}, nil
}

// reflectionSection says when enough history has gathered to be worth a reflection.
func reflectionSection(unread reflection.Unread) Section {
	section := Section{Name: "reflect", title: "Enough history has gathered to reflect on"}
	if unread.Due {
		section.add(Item{ID: "hone reflect --prepare", Text: unread.String() + " are unread. The user may like to be asked, once their task is done."})
	}
	return section
}

// dreamSection says when the daily logs are worth a dream.
func dreamSection(outlook dream.Outlook) Section {
	section := Section{Name: "dream", title: "A dream is due"}
	if outlook.Due {
		section.add(Item{
			ID:   "hone dream --prepare",
			Text: "Daily logs have unread sections. Dream once the user's task is done; it only opens a proposal.",
		})
	}
	return section
}

// Empty reports whether nothing needs attention.
func (b *Briefing) Empty() bool { return !b.hasItems() }
