package cli

import (
	"fmt"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/store/history"
)

const (
	// quotedAtFirst is how many entries are quoted with a proposal, unless all are asked for.
	quotedAtFirst = 3
	quoteWidth    = 130
)

func (c *call) printProposal(p review.ProposalView) { c.printProposalQuoting(p, quotedAtFirst) }

func (c *call) printProposalQuoting(p review.ProposalView, quoted int) {
	c.sayIn(bold, "#%d %s  %s in %s (%s; risk %s, effort %s, impact %s)", p.Number, p.ID, p.Kind, p.Target, p.Standing(), p.Risk, p.Effort, p.Impact)
	c.field("Why", p.Motivation)
	c.field("Hypothesis", p.Hypothesis)
	if len(p.Items) == 0 {
		c.field("Evidence", c.quoteEvidence(p.Evidence, p.Text, quoted))
	}
	c.field("Wording", wordingSource(p))
	if p.Budget.Limit > 0 {
		c.field("Budget", fmt.Sprintf("%d -> %d of %d characters", p.Budget.Before, p.Budget.After, p.Budget.Limit))
	}
	if p.Due != nil {
		c.field("Due", "the cycle applies it from "+date(*p.Due)+", unless you reject it")
	}
	for _, note := range p.Notes {
		c.field("Note", note)
	}
	c.printCautions(p)
	c.printItems(p.Items)
	for _, item := range p.Dropped {
		c.field("Dropped", item.ID+"  "+item.Text)
	}
	c.diff(p.Diff)
}

// printCautions says what speaks against a proposal, and what keeps it from being approved.
func (c *call) printCautions(p review.ProposalView) {
	for _, warning := range p.Warnings {
		c.sayIn(yellow, "  %-11s %s", "Warning", warning)
	}
	if p.Full {
		c.sayIn(red, "  %-11s %s", "Full", p.Stale)
	} else if p.Stale != "" {
		c.sayIn(red, "  %-11s %s", "Stale", p.Stale)
	}
	if p.Swap != nil {
		c.field("Swap", "rule "+p.Swap.ID+" could make room: “"+p.Swap.Text+"”")
	}
}

// quoteEvidence falls back on the ids where they name no entry that can be read.
func (c *call) quoteEvidence(ids []string, rule string, quoted int) string {
	if c.opened == nil {
		return firstFew(ids)
	}
	evidence, _ := review.Evidence(c.opened, ids)
	if len(evidence) == 0 {
		return firstFew(ids)
	}
	var quotes []string
	for i, e := range evidence {
		if i == quoted {
			quotes = append(quotes, fmt.Sprintf("and %d earlier", len(evidence)-i))
			break
		}
		source := fmt.Sprintf("%s  %s  %s:", date(e.At), e.ID, e.Origin)
		quote := "“" + cut(review.Quote(e, rule), quoteWidth) + "”"
		if c.fitsField(source + " " + quote) {
			quotes = append(quotes, source+" "+quote)
		} else {
			quotes = append(quotes, source, quote)
		}
	}
	return strings.Join(quotes, "\n")
}

func firstFew(ids []string) string {
	const shown = 5
	if len(ids) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:shown], ", "), len(ids)-shown)
	}
	return strings.Join(ids, ", ")
}

func wordingSource(p review.ProposalView) string {
	source := p.Wording()
	if source == "" {
		return ""
	}
	if p.WordedBy != "" {
		source += ", in " + p.WordedBy
	}
	return source + " (origin: " + string(p.Origin) + ")"
}

func (c *call) sayHowToDecide(p review.ProposalView) {
	switch {
	case c.Bool("dry-run"):
		c.sayDryRun()
	case p.Swap != nil:
		c.say("Next: hone approve %d --replace %s, or hone reject %[1]d", p.Number, p.Swap.ID)
	case p.State == "open" && p.Stale == "" && len(p.Items) > 1:
		c.say("Next: hone approve %d (--drop N leaves an item out), or hone reject %[1]d", p.Number)
	case p.State == "open" && p.Stale == "" && p.CanShare():
		c.say("Next: hone approve %d (--share commits it to %s itself, for your team), or hone reject %[1]d", p.Number, p.Project)
	case p.State == "open" && p.Stale == "":
		c.say("Next: hone approve %d, or hone reject %[1]d", p.Number)
	}
}

func (c *call) printOutcome(o review.Outcome) {
	c.diff(o.Diff)
	for _, note := range o.Notes {
		c.field("Note", note)
	}
	c.sayOutcome(o)
}

func (c *call) sayOutcome(o review.Outcome) {
	switch {
	case o.DryRun:
		c.sayDryRun()
	case o.Status == history.Reverted:
		c.sayIn(green, "Reverted %s (commit %s) in commit %s.", o.ID, o.Commit.Short(), o.RevertCommit.Short())
	default:
		c.sayIn(green, "Committed %s to %s as %s. To undo it: hone revert %[1]s", o.ID, o.Target, o.Commit.Short())
	}
}

func (c *call) sayRejected(p review.ProposalView) {
	if p.Kind == change.Revert {
		c.say("Rejected #%d (%s). Rule %s stays, and hone will not revert it by itself.", p.Number, p.ID, p.Reverts)
	} else {
		c.say("Rejected #%d (%s). It will not be proposed again on the same evidence. To undo that: hone reopen %[1]d", p.Number, p.ID)
	}
}
