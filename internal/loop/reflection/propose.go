package reflection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/store/turns"
	"hone/internal/text/sanitize"
)

// maxPerProject keeps the inbox short. One answer opens no more proposals for a project.
const maxPerProject = 15

// Result is what became of an answer.
type Result struct {
	Proposals []review.ProposalView `json:"proposals"`
	Ignored   []Ignored             `json:"ignored"`
	Skipped   []Skip                `json:"skipped"`
	// Unread is what still waits for a brief.
	Unread Unread `json:"unread"`
}

// NewResult is the result of no answer.
func NewResult() Result {
	return Result{Proposals: []review.ProposalView{}, Ignored: []Ignored{}, Skipped: []Skip{}}
}

// Skip is an item of an answer that was refused or held over.
type Skip struct {
	// Source is the item's place in the answer, and the ids that it cites.
	Source string `json:"source"`
	Reason string `json:"reason"`
	Text   string `json:"text,omitempty"`
	// Held means that its evidence is in the next brief again.
	Held bool `json:"held,omitempty"`
}

// proposer works through one answer.
type proposer struct {
	tx       *review.Tx
	guidance *guidance
	// citations counts the lessons that cite each group.
	citations map[*group]int
	// perProject counts the proposals that were opened.
	perProject map[string]int

	opened  []string
	ignored []Ignored
	skipped []Skip
	// cited and held are keys of occurrences.
	cited, held []string
}

// Propose checks an answer item by item, opens a proposal for each lesson that passes, and marks the brief as read.
// The answer's skills go to author, which may be nil if it has none.
func Propose(tx *review.Tx, answer *Answer, author Skills) (Result, error) {
	result := NewResult()
	if err := tx.W.Editor.Settled(); err != nil {
		return result, err
	}
	all, err := loadEvidence(tx.W)
	if err != nil {
		return result, err
	}
	p := proposer{tx: tx, guidance: loadGuidance(tx.View), citations: map[*group]int{}, perProject: map[string]int{}}
	if err := p.take(answer, all.byID()); err != nil {
		return result, err
	}
	if err := p.takeSkills(author, answer.Skills, all.byID()); err != nil {
		return result, err
	}
	for _, id := range p.opened {
		result.Proposals = append(result.Proposals, tx.ViewProposal(tx.Records.Find(id)))
	}
	result.Ignored = append(result.Ignored, p.ignored...)
	result.Skipped = append(result.Skipped, p.skipped...)

	// An answer whose lessons cite nothing that exists was not written from this brief.
	if len(answer.Lessons) == 0 || len(p.cited) > 0 {
		shown := answer.shown
		if shown == nil {
			shown = printedKeys(tx.W)
		}
		if err := tx.RecordReading(all.sessionsOfTurns(setOf(shown))); err != nil {
			return result, err
		}
		if err := markRead(tx.W, all, slices.Concat(shown, p.cited), p.held); err != nil {
			return result, err
		}
	}
	result.Unread, err = CountUnread(tx.W)
	return result, err
}

func (p *proposer) take(answer *Answer, byID map[string]*group) error {
	var lessons []*candidate
	for i, given := range answer.Lessons {
		c := newCandidate(fmt.Sprint("lesson ", i+1), given, byID)
		lessons = append(lessons, c)
		for _, g := range c.cited {
			p.citations[g]++
		}
	}
	slices.SortStableFunc(lessons, func(a, b *candidate) int { return b.weight() - a.weight() })
	for _, c := range lessons {
		refusal, err := p.takeLesson(c)
		if err != nil {
			return err
		}
		p.settle(c, refusal)
	}
	for i, given := range answer.Repeats {
		c := newCandidate(fmt.Sprint("repeat ", i+1), Lesson{Text: given.Rule, Sources: given.Sources, Guard: given.Guard}, byID)
		reason, err := p.takeRepeat(c)
		if err != nil {
			return err
		}
		p.settle(c, review.SkipReason{Reason: reason})
	}
	return nil
}

// settle notes what an item cited and, if it was refused, why.
func (p *proposer) settle(c *candidate, refusal review.SkipReason) {
	keys := keysOf(membersOf(c.cited...))
	p.cited = append(p.cited, keys...)
	if refusal.Reason == "" {
		return
	}
	secrets := p.tx.W.Secrets
	skip := Skip{Source: c.name, Reason: refusal.Reason, Text: sanitize.Clip(secrets.Redact(c.Text), maxRuleChars)}
	if len(c.Sources) > 0 {
		skip.Source += " (" + sanitize.Clip(secrets.Redact(strings.Join(c.Sources, ", ")), 80) + ")"
	}
	// A mistyped id or a full file is no reason to lose the evidence.
	skip.Held = len(keys) > 0 && (refusal.Hold == review.Blocked || len(c.unknown) > 0)
	if skip.Held {
		p.held = append(p.held, keys...)
	}
	p.skipped = append(p.skipped, skip)
}

// takeLesson opens a proposal, or returns the reason for which there is none.
func (p *proposer) takeLesson(c *candidate) (refusal review.SkipReason, err error) {
	if flaw := c.flaw(p.tx.W.Secrets); flaw != "" {
		return review.SkipReason{Hold: review.NeedsLesson, Reason: flaw}, nil
	}
	rule := review.WordedRule{Text: sanitize.Line(c.Text)}
	if rule.Pattern, rule.NewEntries, err = p.patternOf(c); err != nil {
		return refusal, err
	}
	repeated, refusal := p.tx.RepeatOf(rule, p.guidance.scope(c))
	written, isWritten := p.guidance.activeRule(repeated)
	if refusal.Hold == "" {
		if written, isWritten = p.guidance.stating(c); isWritten {
			refusal = review.SkipReason{Hold: review.Covered, Reason: written.name() + " says it already"}
		}
	}
	if isWritten {
		var noted bool
		if noted, err = p.noteIgnored(written, c); err == nil {
			err = p.guardWritten(written, c, noted)
		}
	} else if refusal.Hold == review.Covered {
		err = p.guardProposed(repeated, c)
	}
	if refusal.Hold != "" {
		return refusal, err
	}
	if p.perProject[c.project()] >= maxPerProject {
		reason := fmt.Sprintf("it is held over: one answer opens at most %d proposals for a project", maxPerProject)
		return review.SkipReason{Hold: review.Blocked, Reason: reason}, nil
	}
	if rule.Warnings, err = p.guidance.warningsFor(c); err != nil {
		return refusal, err
	}
	record, refusal, err := p.tx.ProposeWorded(rule)
	if record != nil {
		p.perProject[c.project()]++
		p.opened = append(p.opened, record.ID)
		err = cmp.Or(err, p.guardProposed(record.ID, c))
	}
	return refusal, err
}

// patternOf joins a lesson's evidence into the pattern to measure. The events turn its typed turns into entries.
func (p *proposer) patternOf(c *candidate) (joined pattern.Pattern, events []event.Event, err error) {
	joined.Sessions = map[string]session.Session{}
	for _, g := range c.cited {
		// A turn with two lessons has a pattern of its own, or it would bring each lesson the other's evidence.
		key := "reflect." + strings.ToLower(entry.Code(c.Text, idLength))
		if p.citations[g] > 1 {
			key = "reflect." + g.id()
		}
		for _, member := range g.members {
			record := member.entry
			if member.turn != nil {
				entries, added, err := capture.EntriesOfTurns(p.tx.W, []turns.Turn{*member.turn}, key)
				if err != nil {
					return joined, nil, err
				}
				if len(entries) == 0 {
					continue
				}
				events = append(events, added...)
				record = &entry.Record{Entry: *entries[0], Event: session.EntryEvent(member.turn.ID)}
			}
			joined.Entries = append(joined.Entries, record)
			joined.Sessions[record.Event] = member.session
		}
	}
	slices.SortStableFunc(joined.Entries, func(a, b *entry.Record) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return joined, events, nil
}
