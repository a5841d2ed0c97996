package reflection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/store/turns"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// maxPerProject keeps the inbox short. One answer opens no more proposals for a project.
const maxPerProject = 15

// Result is what became of an answer.
type Result struct {
	Proposals []review.ProposalView `json:"proposals"`
	Skipped   []Skip                `json:"skipped"`
	// Unread is what still waits for a brief.
	Unread Unread `json:"unread"`
}

// NewResult is the result of no answer.
func NewResult() Result { return Result{Proposals: []review.ProposalView{}, Skipped: []Skip{}} }

// Skip is a lesson that did not become a proposal.
type Skip struct {
	// Source is the lesson's place in the answer, and the ids that it cites.
	Source string `json:"source"`
	Reason string `json:"reason"`
	Text   string `json:"text,omitempty"`
	// Held means that its evidence is in the next brief again.
	Held bool `json:"held,omitempty"`
}

// Propose checks an answer lesson by lesson, opens a proposal for each that passes, and marks the brief as read.
func Propose(tx *review.Tx, answer *Answer) (Result, error) {
	result := NewResult()
	if err := tx.W.Editor.Settled(); err != nil {
		return result, err
	}
	all, err := loadEvidence(tx.W)
	if err != nil {
		return result, err
	}
	byID := all.byID()
	var candidates []*candidate
	for i, given := range answer.Lessons {
		candidates = append(candidates, newCandidate(i+1, given, byID))
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return b.weight() - a.weight() })

	p := proposer{tx: tx, guidance: loadGuidance(tx.View), opened: map[string]int{}}
	var ids, cited, held []string
	for _, c := range candidates {
		record, refusal, err := p.propose(c)
		if err != nil {
			return result, err
		}
		keys := keysOf(membersOf(c.cited...))
		cited = append(cited, keys...)
		if record != nil {
			ids = append(ids, record.ID)
			continue
		}
		// A mistyped id or a full file is no reason to lose the evidence.
		skip := skipOf(tx.W, c, refusal.Reason)
		skip.Held = len(keys) > 0 && (refusal.Hold == review.Blocked || len(c.unknown) > 0)
		if skip.Held {
			held = append(held, keys...)
		}
		result.Skipped = append(result.Skipped, skip)
	}
	for _, id := range ids {
		result.Proposals = append(result.Proposals, tx.ViewProposal(tx.Records.Find(id)))
	}

	// An answer whose lessons cite nothing that exists was not written from this brief.
	if len(candidates) == 0 || len(cited) > 0 {
		shown := answer.shown
		if shown == nil {
			shown = printedKeys(tx.W)
		}
		if err := markRead(tx.W, all, slices.Concat(shown, cited), held); err != nil {
			return result, err
		}
	}
	result.Unread, err = CountUnread(tx.W)
	return result, err
}

func skipOf(w *workspace.Workspace, c *candidate, reason string) Skip {
	source := fmt.Sprint("lesson ", c.number)
	if len(c.Sources) > 0 {
		source += " (" + sanitize.Clip(w.Secrets.Redact(strings.Join(c.Sources, ", ")), 80) + ")"
	}
	return Skip{Source: source, Reason: reason, Text: sanitize.Clip(w.Secrets.Redact(c.Text), maxRuleChars)}
}

type proposer struct {
	tx       *review.Tx
	guidance *guidance
	// opened counts this answer's proposals, by project.
	opened map[string]int
}

// propose returns either a proposal or the reason for which there is none.
func (p *proposer) propose(c *candidate) (*change.Record, review.SkipReason, error) {
	if flaw := c.flaw(p.tx.W.Secrets); flaw != "" {
		return nil, review.SkipReason{Hold: review.NeedsLesson, Reason: flaw}, nil
	}
	behind, events, err := patternOf(p.tx.W, c)
	if err != nil {
		return nil, review.SkipReason{}, err
	}
	rule := review.WordedRule{Text: sanitize.Line(c.Text), Pattern: behind, NewEntries: events}
	if repeat := p.tx.RepeatOf(rule, p.guidance.scope(c)); repeat.Hold != "" {
		return nil, repeat, nil
	}
	if repeat := p.guidance.repeatOf(c); repeat != "" {
		return nil, review.SkipReason{Hold: review.Covered, Reason: repeat}, nil
	}
	if p.opened[c.project()] == maxPerProject {
		reason := fmt.Sprintf("it is held over: one answer opens at most %d proposals for a project", maxPerProject)
		return nil, review.SkipReason{Hold: review.Blocked, Reason: reason}, nil
	}
	if rule.Warnings, err = p.guidance.warningsFor(c); err != nil {
		return nil, review.SkipReason{}, err
	}
	record, refusal, err := p.tx.ProposeWorded(rule)
	if record != nil {
		p.opened[c.project()]++
	}
	return record, refusal, err
}

// patternOf joins a lesson's evidence into the pattern to measure. The events turn its typed turns into entries.
func patternOf(w *workspace.Workspace, c *candidate) (p pattern.Pattern, events []event.Event, err error) {
	p.Sessions = map[string]session.Session{}
	var typed []turns.Turn
	for _, member := range membersOf(c.cited...) {
		if member.turn != nil {
			typed = append(typed, *member.turn)
			continue
		}
		p.Entries = append(p.Entries, member.entry)
		p.Sessions[member.entry.Event] = member.session
	}
	entries, events, err := capture.EntriesOfTurns(w, typed, "reflect."+strings.ToLower(entry.Code(c.Text, idLength)))
	if err != nil {
		return p, nil, err
	}
	starts, err := w.Index.SessionStarts()
	for _, e := range entries {
		// Here the event only has to tell entries apart.
		p.Entries = append(p.Entries, &entry.Record{Entry: *e, Event: e.ID})
		p.Sessions[e.ID] = starts.At(e.Session, e.At)
	}
	slices.SortStableFunc(p.Entries, func(a, b *entry.Record) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return p, events, err
}
