package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/textdiff"
)

// walkthrough is `hone review` at a terminal. It holds no lock while it waits for a key.
type walkthrough struct {
	*call
	w                  *workspace.Workspace
	approved, rejected int
	// shown is the proposal on screen. Every decision names its revision.
	shown review.ProposalView
	// draft is wording that was typed and then refused, kept for the next edit.
	draft string
}

// reply is what one key does.
type reply struct {
	keys, label, help string
	offered           bool
	act               func() (afterReply, error)
}

// afterReply is what the walkthrough does next.
type afterReply int

const (
	askAgain afterReply = iota
	showAgain
	showAll
	goOn
)

func runReview(c *call) error {
	if !c.canAsk() {
		return runProposals(c)
	}
	return c.look(func(view *review.View) error {
		queue, err := c.namedOr(view, view.Queue())
		if err != nil {
			return err
		}
		if len(queue) == 0 {
			c.say("No proposal is waiting.")
			return nil
		}
		return c.walkThrough(view.W, queue)
	})
}

// walkThrough asks about each proposal in turn.
func (c *call) walkThrough(w *workspace.Workspace, queue change.Records) (err error) {
	walk := &walkthrough{call: c, w: w}
	for i := 0; i < len(queue) && err == nil; i++ {
		err = walk.consider(queue[i].ID, fmt.Sprintf("(%d/%d)", i+1, len(queue)))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	view, err := review.Open(w)
	if err == nil {
		c.say("\nApproved %d, rejected %d; %d waiting.", walk.approved, walk.rejected, len(view.Waiting()))
	}
	return err
}

func (walk *walkthrough) consider(id, position string) error {
	walk.shown = review.ProposalView{ID: id}
	walk.draft = ""
	for next := showAgain; next != goOn; {
		if next != askAgain {
			if open, err := walk.show(next == showAll); !open || err != nil {
				return err
			}
		}
		var err error
		if next, err = walk.ask(position); errors.Is(err, io.EOF) {
			return err
		} else if err != nil {
			walk.sayIn(red, "%s", problem.Explain(err))
		}
	}
	return nil
}

// show prints the proposal as it is now, or what has taken its place.
func (walk *walkthrough) show(allEvidence bool) (open bool, err error) {
	view, err := review.Open(walk.w)
	if err != nil {
		return false, err
	}
	record, err := view.Find(walk.shown.ID)
	if err != nil {
		return false, err
	}
	views, err := view.Show(cmp.Or(view.Successor(record), record))
	if err != nil {
		return false, err
	}
	walk.say("")
	if walk.shown = views[0]; walk.shown.State != "open" {
		walk.say("#%d has been %s.", walk.shown.Number, walk.shown.State)
		return false, nil
	}
	if allEvidence {
		walk.printProposalQuoting(walk.shown, len(walk.shown.Evidence))
	} else {
		walk.printProposal(walk.shown)
	}
	return true, nil
}

func (walk *walkthrough) replies() []reply {
	p := walk.shown
	isRule := p.Kind.Traits().IsRule
	return []reply{
		{"ay", "approve", "commit it", p.Stale == "", walk.approve},
		{"rn", "reject", "decline it, with a reason", true, walk.reject},
		{"e", "edit", "change the wording in $EDITOR", isRule, walk.reword},
		{"t", "target", "put it in another file", isRule, walk.retarget},
		{"s", "share", "put it in the project's own repository, for your team", p.CanShare(), walk.share},
		{"g", "global", "let it hold everywhere", isRule && p.Project+p.Package != "", walk.makeGlobal},
		{"d", "drop", "leave out some of its items", len(p.Items) > 1, walk.drop},
		{"m", "more", "quote all the evidence", len(p.Evidence) > quotedAtFirst && len(p.Items) == 0, func() (afterReply, error) { return showAll, nil }},
		{"l ", "later", "leave it open, and go to the next", true, func() (afterReply, error) { return goOn, nil }},
		{"q", "quit", "leave this and the rest open", true, func() (afterReply, error) { return goOn, io.EOF }},
	}
}

func (walk *walkthrough) ask(position string) (afterReply, error) {
	var labels []string
	for _, r := range walk.replies() {
		if r.offered {
			labels = append(labels, "["+r.label[:1]+"]"+r.label[1:])
		}
	}
	key, err := walk.askKey(position + " " + strings.Join(labels, " ") + " [?] ")
	if err != nil {
		return goOn, err
	}
	for _, r := range walk.replies() {
		if r.offered && strings.IndexByte(r.keys, key) >= 0 {
			return r.act()
		}
	}
	for _, r := range walk.replies() {
		if r.offered {
			walk.say("  %-7s %s", strings.Join(strings.Split(strings.TrimSpace(r.keys), ""), " or "), r.help)
		}
	}
	return askAgain, nil
}

// decide runs a decision on the proposal that was shown. If it has changed, it is shown again.
func (walk *walkthrough) decide(then afterReply, work func(*review.Tx) error) (next afterReply, err error) {
	err = review.Update(walk.w, func(tx *review.Tx) error {
		if _, err := tx.Viewed(walk.shown.ID, walk.shown.Revision); err != nil {
			next = showAgain
			return problem.Refused("%s", err.Error())
		}
		return work(tx)
	})
	if err != nil {
		return next, err
	}
	return then, nil
}

func (walk *walkthrough) approve() (afterReply, error) {
	return walk.decide(goOn, func(tx *review.Tx) error {
		outcome, err := tx.Approve(walk.shown.ID, change.ByTerminal)
		if err == nil {
			walk.approved++
			walk.sayOutcome(outcome)
		}
		return err
	})
}

func (walk *walkthrough) reject() (afterReply, error) {
	reason, err := walk.askLine("Reason (Enter for none): ")
	if err != nil {
		return goOn, err
	}
	return walk.decide(goOn, func(tx *review.Tx) error {
		_, err := tx.Reject([]string{walk.shown.ID}, reason)
		if err == nil {
			walk.rejected++
			walk.sayRejected(walk.shown)
		}
		return err
	})
}

func (walk *walkthrough) reword() (next afterReply, err error) {
	was := walk.shown.Text
	text, err := walk.askEditor(cmp.Or(walk.draft, was), "Word the rule. Leave it empty to keep it as it was.")
	if err != nil || text == "" || text == was {
		walk.say("The wording stays as it was.")
		return askAgain, err
	}
	if next, err = walk.revise(review.Amendment{Text: text}); err != nil {
		walk.draft = text
		return next, problem.Refused("%w", err).Next("press e to go on from what you wrote")
	}
	before, after := textdiff.Words(was, text)
	walk.draft = ""
	walk.sayMarked(red, "- ", before)
	walk.sayMarked(green, "+ ", after)
	return next, nil
}

func (walk *walkthrough) retarget() (afterReply, error) {
	target, err := walk.askLine("File (" + strings.Join(walk.shown.Targets(), ", ") + "; Enter keeps " + walk.shown.Target + "): ")
	if target == "" {
		return askAgain, err
	}
	return walk.revise(review.Amendment{Target: target})
}

func (walk *walkthrough) share() (afterReply, error) {
	return walk.revise(review.Amendment{Share: true})
}

func (walk *walkthrough) makeGlobal() (afterReply, error) {
	return walk.revise(review.Amendment{Global: true})
}

func (walk *walkthrough) drop() (afterReply, error) {
	numbers, err := walk.askLine("Items to leave out, by number: ")
	if numbers == "" {
		return askAgain, err
	}
	return walk.revise(review.Amendment{Drop: strings.Fields(strings.ReplaceAll(numbers, ",", " "))})
}

func (walk *walkthrough) revise(amendment review.Amendment) (afterReply, error) {
	amendment.Via = change.ByTerminal
	return walk.decide(showAgain, func(tx *review.Tx) error {
		_, err := tx.Revise(walk.shown.ID, amendment)
		return err
	})
}
