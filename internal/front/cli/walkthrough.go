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
)

// From manyProposals on, a review starts by pointing to the list.
const manyProposals = 5

// walkthrough is `hone review` at a terminal. It holds no lock while it waits for a key.
type walkthrough struct {
	*call
	w                  *workspace.Workspace
	approved, rejected int
	// shown is the proposal on screen. Every decision names its revision.
	shown review.ProposalView
	// projects are those that it could be limited to.
	projects []string
	// later holds the ids of the proposals after it.
	later []string
	// lastRejected is the id of the proposal that can be brought back with one key.
	lastRejected string
	// draft is wording that was typed in place of draftOf and then refused, kept for the next edit.
	draft, draftOf string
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
		} else if err := c.walkThrough(view.W, queue); err != nil || c.NArg() > 0 {
			return err
		}
		return c.reviewAudit(view.W)
	})
}

// walkThrough asks about each proposal in turn.
func (c *call) walkThrough(w *workspace.Workspace, queue change.Records) (err error) {
	view, err := review.Open(w)
	if err != nil {
		return err
	}
	for _, warning := range view.Crowding() {
		c.sayIn(yellow, "%s.", warning)
	}
	if len(queue) >= manyProposals {
		c.say("%d proposals are waiting. Press v to see them all in short, and decide several at once.", len(queue))
	}
	walk := &walkthrough{call: c, w: w}
	for _, record := range queue {
		walk.later = append(walk.later, record.ID)
	}
	for len(walk.later) > 0 && err == nil {
		id := walk.later[0]
		walk.later = walk.later[1:]
		err = walk.consider(id, fmt.Sprintf("(%d/%d)", len(queue)-len(walk.later), len(queue)))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if view, err = review.Open(w); err == nil {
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
	walk.projects = view.ProjectsFor(view.Records.Find(walk.shown.ID))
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
		{"w", "swap", "let it take the place of the rule that is named above", p.Swap != nil, walk.swap},
		{"e", "edit", "change the wording in $EDITOR", isRule, walk.reword},
		{"e", "edit", "reword one of its items in $EDITOR", len(p.Items) > 0, walk.rewordItem},
		{"e", "edit", "edit its SKILL.md in $EDITOR", p.Kind == change.Skill, walk.editSkill},
		{"t", "target", "put it in another file", isRule, walk.retarget},
		{"s", "share", "put it in the project's own repository, for your team", p.CanShare(), walk.share},
		{"g", "global", "let it hold everywhere", isRule && p.Project+p.Package != "", walk.makeGlobal},
		{"p", "project", "keep it to one project, in your own files", len(walk.projects) > 0 && (p.Project == "" || p.Shared), walk.limitToProject},
		{"d", "drop", "leave out some of its items", len(p.Items) > 1, walk.drop},
		{"k", "keep", "keep only some of its items", len(p.Items) > 1, walk.keep},
		{"b", "bring back", "bring back an item that was dropped", len(p.Dropped) > 0, walk.bringBack},
		{"v", "view all", "see this and the rest in short, and decide several at once", len(walk.later) > 0, walk.decideSeveral},
		{"u", "undo", "bring back the proposal that you last rejected", walk.lastRejected != "", walk.undoRejection},
		{"m", "more", "quote all the evidence", len(p.Evidence) > quotedAtFirst && len(p.Items) == 0, func() (afterReply, error) { return showAll, nil }},
		{"l ", "later", "leave it open, and go to the next", true, func() (afterReply, error) { return goOn, nil }},
		{"q", "quit", "leave this and the rest open", true, func() (afterReply, error) { return goOn, io.EOF }},
	}
}

func (walk *walkthrough) ask(position string) (afterReply, error) {
	var labels []string
	for _, r := range walk.replies() {
		if r.offered {
			labels = append(labels, strings.Replace(r.label, r.keys[:1], "["+r.keys[:1]+"]", 1))
		}
	}
	// A key that was typed before the question was on screen answers nothing.
	discardTypedAhead(terminalOf(walk.App.Reader))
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
			walk.lastRejected = walk.shown.ID
			walk.sayRejected(walk.shown)
		}
		return err
	})
}

// undoRejection reopens the last rejected proposal, and goes back to it.
func (walk *walkthrough) undoRejection() (afterReply, error) {
	id := walk.lastRejected
	walk.lastRejected = ""
	err := review.Update(walk.w, func(tx *review.Tx) error {
		_, err := tx.Reopen(id)
		return err
	})
	if err != nil {
		return askAgain, err
	}
	walk.rejected--
	walk.later = append([]string{id, walk.shown.ID}, walk.later...)
	return goOn, nil
}
