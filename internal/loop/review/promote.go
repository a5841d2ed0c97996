package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

// Only the newest entries are cited; they lead to the whole pattern.
const evidenceCited = 50

// RuleRequest asks for a pattern's lesson to become a rule.
type RuleRequest struct {
	Pattern pattern.Pattern
	Lesson  lesson.Lesson
	Trigger change.Trigger
	Target  string // "" for the file that suits the lesson
	Global  bool
	// Replace names a rule to take out. Without it, one that the lesson repeats or contradicts is chosen, unless KeepBoth.
	Replace  string
	KeepBoth bool
	Warnings []string
	// Fleeting means that what Consider made of it rests on more than the view's CacheKeys.
	Fleeting bool
	// Obstacle is the call that the rule works around, if any. Consider finds otherwise once that has succeeded.
	Obstacle lesson.Obstacle
}

// Promotion is a person's or an agent's request for a rule.
type Promotion struct {
	ID, Text, Target, Replace string
	Global, KeepBoth          bool
}

// Promote opens a proposal for an entry or a pattern, however few its occurrences.
func (tx *Tx) Promote(asked Promotion) (*change.Record, error) {
	p, named, err := tx.W.Pattern(asked.ID)
	if err != nil {
		return nil, err
	}
	request := RuleRequest{Pattern: p, Trigger: change.Requested, Target: asked.Target, Global: asked.Global, Replace: asked.Replace, KeepBoth: asked.KeepBoth}
	candidates := lesson.Candidates(p.Plain())
	if named != nil {
		candidates = append(lesson.Candidates([]*entry.Entry{&named.Entry}), candidates...)
	}
	if strings.TrimSpace(asked.Text) != "" {
		if err := tx.W.Clean(&asked.Text); err != nil {
			return nil, err
		}
		candidates = []lesson.Lesson{{Text: asked.Text, Topic: lesson.TopicOf(asked.Text, p.Plain()), Origin: entry.FromAgent}}
	}
	if len(candidates) == 0 {
		return nil, problem.Refused("%s needs a lesson: no entry states a fix or a correction, and a log line is never a rule", asked.ID).
			Next(`word one: hone promote %s --text "..."`, asked.ID)
	}
	request.Lesson = candidates[0]
	if _, tried, _ := tx.heldByDecisions(p); len(tried) > 0 {
		request.Warnings = []string{tried[len(tried)-1].String()}
	}
	record, err := tx.Propose(request)
	if errors.Is(err, guidance.ErrOverBudget) {
		if swap, found := tx.swapFor(request, false); found {
			return nil, problem.Refused("%w", err).Next("swap it for the lowest-scoring rule that makes room, with --replace %s; or %s", swap.Replace, problem.HintOf(err))
		}
	}
	return record, err
}

// Propose opens a proposal, in place of any that is open for the same pattern.
func (tx *Tx) Propose(request RuleRequest) (*change.Record, error) {
	if err := tx.W.Editor.Settled(); err != nil {
		return nil, err
	}
	proposal, err := tx.draft(request)
	if err != nil {
		return nil, err
	}
	var events []event.Event
	for _, earlier := range tx.about(request.Pattern).Where((*change.Record).Open) {
		isSame := earlier.Digest == proposal.Digest && earlier.Target == proposal.Target && slices.Equal(earlier.Warnings, proposal.Warnings)
		if earlier.IsRule() && isSame {
			return earlier, nil
		}
		if earlier.IsRule() {
			events = append(events, Withdrawal(earlier.ID, "proposal "+proposal.ID+" takes its place"))
		}
	}
	return tx.open(proposal, events...)
}

// Submit opens a proposal that was drafted elsewhere, after any events that make way for it.
// The draft needs its id, edits and wording.
func (tx *Tx) Submit(p *change.Proposal, before ...event.Event) (*change.Record, error) {
	if err := cmp.Or(tx.W.Editor.Settled(), tx.complete(p)); err != nil {
		return nil, err
	}
	return tx.open(p, before...)
}

func opening(p *change.Proposal) event.Event {
	return event.New(event.ProposalOpened, p.ID, p.Origin, p)
}

func (tx *Tx) open(p *change.Proposal, before ...event.Event) (*change.Record, error) {
	err := tx.Record("Propose "+p.ID, append(before, opening(p))...)
	return tx.Records.Find(p.ID), err
}

// about returns the proposals and changes that cite an entry of the pattern, oldest first.
func (v *View) about(p pattern.Pattern) change.Records {
	cited := map[*change.Record]bool{}
	for _, record := range p.Entries {
		for _, citing := range v.citing(record.ID) {
			cited[citing] = true
		}
	}
	return v.Records.Where(func(r *change.Record) bool { return cited[r] && r.Promotes() })
}

func (v *View) draft(request RuleRequest) (*change.Proposal, error) {
	p := &change.Proposal{
		Kind: change.Promotion, Trigger: request.Trigger, Origin: request.Lesson.Origin, WordedBy: request.Lesson.Entry,
		Text:       ruleText(request.Lesson.Text),
		Impact:     change.ImpactOf(request.Pattern.Priority()),
		Motivation: motivation(request), Hypothesis: hypothesis(request.Pattern),
		Evidence: cite(request.Pattern, request.Lesson.Entry), Warnings: slices.Concat(sanitize.Flags(request.Lesson.Text), sanitize.Rewording(request.Lesson.Text), request.Warnings),
	}
	if p.Text == "" {
		return nil, problem.Usage("the rule has no text").Next(`give it: --text "..."`)
	}
	if !request.Global {
		scope := v.scopeOf(request.Pattern)
		p.Project = scope.Project
		p.Package = scope.Package
		p.Text = p.Lesson()
	}
	to := destination{target: request.Target, topic: request.Lesson.Topic}
	// Only a request puts a project's or a package's rule in a file that is read everywhere.
	// Nor does anything else put a rule in a file that an agent ignores.
	isUsualFile := slices.Contains(change.GuidanceFiles, to.target)
	if request.Trigger != change.Requested && isUsualFile && (v.hasNarrowerFile(p) || v.isIgnoredInProject(to.target)) {
		to.target = ""
	}
	if err := v.place(p, to, request); err != nil {
		return nil, err
	}
	return p, v.complete(p)
}

func ruleText(text string) string { return strings.TrimPrefix(sanitize.Rule(text), "- ") }

// place gives a worded rule its target, its id and its slot.
func (v *View) place(p *change.Proposal, to destination, request RuleRequest) error {
	path, err := v.aim(p, to)
	if err != nil {
		return err
	}
	p.ID = v.Records.UnusedID(v.W.Config.Ledger, *p)
	p.Edits = []change.Edit{{Path: path, Slots: []slot.Edit{{ID: p.ID, To: change.Bullet(p.Text)}}}}
	return v.settleRivals(p, request)
}

// complete plans a proposal, which proves that it applies, and stores what the plan shows.
func (v *View) complete(p *change.Proposal) error {
	request, err := v.request(p)
	if err != nil {
		return err
	}
	plan, err := v.planFor(p, request)
	if err == nil {
		v.describe(p, plan)
	}
	return err
}

func (v *View) describe(p *change.Proposal, plan *guidance.Plan) {
	// The patch's context is the user's text, and the ledger may travel further than their file does.
	p.Patch = v.W.Secrets.Redact(plan.Diff)
	p.Digest = plan.Digest
	p.Grade()
}

func cite(p pattern.Pattern, wordedBy string) []string {
	ids := p.IDs()
	if ids = ids[max(len(ids)-evidenceCited, 0):]; wordedBy != "" && !slices.Contains(ids, wordedBy) {
		ids = append([]string{wordedBy}, ids...)
	}
	return ids
}

func motivation(request RuleRequest) string {
	p := request.Pattern
	seen := "Seen once, on " + p.Latest().At.Format(time.DateOnly)
	if p.Count() > 1 {
		seen = fmt.Sprintf("Seen %d times in %s, most recently on %s", p.Count(), strutil.Plural(p.SessionCount(), "session"), p.Latest().LastOccurred().Format(time.DateOnly))
	}
	switch request.Trigger {
	case change.CriticalFix:
		return seen + ", and critical."
	case change.Import:
		return seen + ", and never promoted."
	case change.ClaimReview:
		return "A review of its claim found that the rule needs new wording."
	case change.Requested:
		return seen + "; promoted on request."
	}
	return seen + "."
}

// hypothesis quotes no tool output, which has no place in a commit message.
func hypothesis(p pattern.Pattern) string {
	latest := p.Latest()
	switch latest.Kind {
	case entry.Error:
		if what := cmp.Or(pattern.Diagnose(&latest.Entry).Culprit.Name(), latest.Tool); what != "" {
			return fmt.Sprintf("`%s` fails in this way less often.", change.Summary(what))
		}
		return "This error recurs less often."
	case entry.Correction:
		return "The user makes this correction less often."
	}
	return "This lesson has to be learned again less often."
}
