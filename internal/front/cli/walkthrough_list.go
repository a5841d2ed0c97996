package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/text/textdiff"
)

// decideSeveral lists the proposal on screen and those after it, and asks which to approve and which to reject.
// The walkthrough goes on with the rest.
func (walk *walkthrough) decideSeveral() (afterReply, error) {
	listed, err := walk.listRemaining()
	if err != nil {
		return askAgain, err
	}
	approved, err := walk.askProposals("Approve (such as 1 3-5, or all; Enter for none): ", listed)
	if err != nil {
		return askAgain, err
	}
	rest := slices.DeleteFunc(slices.Clone(listed), func(p review.ProposalView) bool {
		return slices.ContainsFunc(approved, func(chosen review.ProposalView) bool { return chosen.ID == p.ID })
	})
	rejected, err := walk.askProposals("Reject (numbers, or all for the rest; Enter for none): ", rest)
	if err != nil {
		return askAgain, err
	}
	var choices []review.Choice
	for i, p := range slices.Concat(approved, rejected) {
		choices = append(choices, review.Choice{ID: p.ID, Revision: p.Revision, Approve: i < len(approved)})
	}
	walk.later = nil
	for _, p := range listed {
		walk.later = append(walk.later, p.ID)
	}
	return goOn, review.Update(walk.w, func(tx *review.Tx) error {
		for _, decided := range tx.DecideSeveral(choices, change.ByTerminal) {
			walk.noteDecided(tx.View, decided)
		}
		return nil
	})
}

// noteDecided says what came of a choice, and takes a proposal that it settled out of the walkthrough.
func (walk *walkthrough) noteDecided(view *review.View, decided review.Decided) {
	switch {
	case decided.Refusal != nil:
		name := decided.ID
		if decided.Record != nil {
			name = view.Name(decided.Record)
		}
		walk.sayIn(red, "Left %s as it is: %s", name, problem.Explain(decided.Refusal))
		return
	case decided.Approve:
		walk.approved++
		walk.sayOutcome(decided.Outcome)
	default:
		walk.rejected++
		walk.lastRejected = decided.ID
		walk.sayRejected(view.ViewProposal(view.Records.Find(decided.ID)))
	}
	walk.later = slices.DeleteFunc(walk.later, func(id string) bool { return id == decided.ID })
}

// listRemaining prints each proposal that is still to be decided, with every line that it adds or removes.
func (walk *walkthrough) listRemaining() ([]review.ProposalView, error) {
	view, err := review.Open(walk.w)
	if err != nil {
		return nil, err
	}
	var open change.Records
	for _, id := range append([]string{walk.shown.ID}, walk.later...) {
		if record := view.Records.Find(id); record != nil {
			open = append(open, cmp.Or(view.Successor(record), record))
		}
	}
	listed, err := view.Show(open.Where((*change.Record).Open)...)
	for _, p := range listed {
		walk.say("")
		walk.printInShort(p)
	}
	walk.say("")
	for _, warning := range view.Crowding() {
		walk.sayIn(yellow, "%s.", warning)
	}
	return listed, err
}

func (c *call) printInShort(p review.ProposalView) {
	about := []string{p.Kind.Traits().Noun + " in " + p.Target, string(p.Risk) + " risk"}
	if wording := p.Wording(); wording != "" {
		about = append(about, "wording "+wording)
	}
	c.sayIn(bold, "#%d %s", p.Number, strings.Join(about, "; "))
	files := textdiff.Display(p.Diff)
	for _, file := range files {
		if len(files) > 1 {
			c.sayIn(cyan, "%s", file.Path)
		}
		for _, line := range file.ChangedLines() {
			if line.Sign == textdiff.Added {
				c.sayMarked(green, "+", line.Parts)
			} else {
				c.sayMarked(red, "-", line.Parts)
			}
		}
	}
	why := p.Motivation
	if evidence, _ := review.Evidence(c.opened, p.Evidence); len(evidence) > 0 && len(p.Items) == 0 {
		why += fmt.Sprintf("\n%s: “%s”", evidence[0].Origin, cut(review.Quote(evidence[0], p.Text), quoteWidth))
	}
	c.field("Why", why)
	c.printCautions(p)
}

// askProposals asks for some of the proposals until it understands the answer. A range passes over numbers that are not listed.
func (walk *walkthrough) askProposals(prompt string, listed []review.ProposalView) ([]review.ProposalView, error) {
	for len(listed) > 0 {
		answers, err := walk.askNumbers(prompt)
		if err != nil {
			return nil, err
		}
		chosen, err := chooseProposals(answers, listed)
		if err == nil {
			return chosen, nil
		}
		walk.sayIn(red, "%s", problem.Explain(err))
	}
	return nil, nil
}

func chooseProposals(answers []string, listed []review.ProposalView) (chosen []review.ProposalView, err error) {
	isChosen := map[string]bool{}
	for _, answer := range answers {
		from, to, isRange := review.ParseRange(strings.ReplaceAll(answer, "#", ""))
		found := false
		for _, p := range listed {
			if answer == "all" || (isRange && from <= p.Number && p.Number <= to) {
				isChosen[p.ID] = true
				found = true
			}
		}
		if !found {
			return nil, problem.Usage("%.20q names none of the proposals that are left", answer).Next("give their numbers, as listed above")
		}
	}
	return slices.DeleteFunc(slices.Clone(listed), func(p review.ProposalView) bool { return !isChosen[p.ID] }), nil
}
