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
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

// Hold is the sort of reason for which hone does not propose a pattern by itself.
type Hold string

// The holds.
const (
	NotReady    Hold = "not_ready"
	NeedsLesson Hold = "needs_lesson"
	Covered     Hold = "covered"  // guidance has it, or a proposal is open
	Declined    Hold = "declined" // rejected, reverted or dismissed
	Systemic    Hold = "systemic" // it has outlived two rules
	Retired     Hold = "retired"  // what it works around has succeeded since
	Blocked     Hold = "blocked"
)

// SkipReason is why a pattern was passed over. The zero value is none.
type SkipReason struct {
	Hold   Hold   `json:"hold"`
	Reason string `json:"reason"`
}

func skipBecause(hold Hold, format string, args ...any) SkipReason {
	return SkipReason{hold, fmt.Sprintf(format, args...)}
}

// Below this quality a wording reads as a one-off task or a story.
const leastQuality = 0.5

// Consider decides whether hone may propose a pattern unasked. With anyCount, it need not be ready.
func (v *View) Consider(p pattern.Pattern, anyCount bool) (RuleRequest, SkipReason) {
	request := RuleRequest{Pattern: p, Trigger: change.Recurrence}
	if held := v.heldByEntries(p); held.Hold != "" {
		return request, held
	}
	unspent, tried, held := v.heldByDecisions(p)
	if held.Hold != "" {
		return request, held
	}
	unspent = unspent.Where(func(r *entry.Record) bool { return !r.Dismissed() })
	critical := slices.ContainsFunc(unspent.Entries, func(r *entry.Record) bool { return r.Priority == entry.Critical && r.Status.Open() })
	threshold := v.W.Threshold()
	basis := lesson.Doubtful
	if !unspent.Ready(threshold) {
		basis = surestBasis(unspent)
	}
	if basis == lesson.AgreedFix {
		threshold.FreshSince = time.Time{} // Only a later success outdates it, so an old history counts.
	}
	switch {
	case unspent.Ready(threshold):
	case anyCount && len(unspent.Entries) == 1 && lesson.IsOneOffFix(&unspent.Entries[0].Entry):
		return request, skipBecause(NotReady, "it happened once, and was resolved")
	case basis == lesson.Standing && len(tried) == 0:
		request.Trigger = change.Instruction
	case basis == lesson.MachineFact && len(tried) == 0:
	case critical && len(tried) == 0:
		request.Trigger = change.CriticalFix
	case anyCount && len(tried) == 0 && len(unspent.Entries) > 0:
		request.Trigger = change.Import
	case len(tried) > 0:
		last := tried[len(tried)-1]
		return request, skipBecause(Declined, "%s was %s, and there is not enough new evidence since", last.name, last.fate)
	case len(unspent.Entries) < len(p.Entries):
		return request, skipBecause(Declined, "it was closed as wont_fix")
	case slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Incidental() }):
		return request, skipBecause(NotReady, "too few of its failures count: some were transient (a plain retry worked) or work in progress")
	default:
		return request, skipBecause(NotReady, "seen %s in %s, but not yet %d times in %d sessions within %d recent days", strutil.Plural(p.Count(), "time"),
			strutil.Plural(p.SessionCount(), "session"), v.W.Config.Occurrences, v.W.Config.Sessions, v.W.Config.WindowDays)
	}
	if held := request.word(tried); held.Hold != "" {
		return request, held
	}
	if held = v.heldByGuidance(&request); held.Hold == "" {
		held = v.heldBySuccess(&request)
	}
	return request, held
}

// surestBasis is that of the best wording of a pattern's captured entries. Logged ones go by the count alone.
func surestBasis(p pattern.Pattern) (basis lesson.Basis) {
	captured := p.Where(func(r *entry.Record) bool { return IsCaptured(r) && r.Status != entry.Resolved })
	for _, candidate := range lesson.Candidates(captured.Plain()[max(len(captured.Entries)-evidenceCited, 0):]) {
		if candidate.Basis != lesson.Stated {
			basis = max(basis, candidate.Basis)
		}
	}
	return basis
}

// IsCaptured reports whether hone saw an entry happen, as a failed call or a typed turn.
func IsCaptured(r *entry.Record) bool {
	return r.From == "" && (r.Origin == entry.FromTool || (r.Origin == entry.FromUser && r.Typed()))
}

// heldBySuccess holds a workaround for a call that has worked since.
func (v *View) heldBySuccess(request *RuleRequest) SkipReason {
	obstacle := lesson.ObstacleOf(request.Pattern.Plain())
	reason, err := WorksAgain(v.W.Index, obstacle, AllSteps)
	if reason != "" {
		return skipBecause(Retired, "%s", reason)
	}
	request.Obstacle = obstacle
	if err != nil {
		request.Fleeting = true
		return skipBecause(Blocked, "%s", problem.Explain(err))
	}
	return SkipReason{}
}

func (v *View) heldByEntries(p pattern.Pattern) SkipReason {
	if !slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Kind != entry.Feature }) {
		return skipBecause(Blocked, "it is a feature request, not a lesson")
	}
	for _, record := range p.Entries {
		if (record.Status == entry.Promoted || record.PromotedTo != "") && len(v.citing(record.ID)) == 0 {
			return skipBecause(Covered, "%s is marked as promoted", record.ID)
		}
		for _, claim := range record.Claims {
			if claim.InDoubt() {
				return skipBecause(Blocked, "the claim of %s is %s", record.ID, claim.Validation)
			}
			if claim.Disposition == entry.Retire {
				return skipBecause(Declined, "the claim of %s was retired", record.ID)
			}
		}
	}
	return SkipReason{}
}

// attempt is an earlier proposal of a lesson that did not last.
type attempt struct{ name, fate, text string }

func (a attempt) String() string { return a.name + ", for the same lesson, was " + a.fate }

// heldByDecisions returns the entries that came after the last rejection or revert, and what was tried.
func (v *View) heldByDecisions(p pattern.Pattern) (unspent pattern.Pattern, tried []attempt, held SkipReason) {
	var spentUntil time.Time
	var spentCounter int64
	outlived := 0
	for _, record := range v.about(p).Where(func(r *change.Record) bool { return r.Kind != change.Revert }) {
		s, isChange := v.ChangeState(record.ID)
		ended := change.Stamp{}
		fate := string(s.Status)
		if isChange && p.Latest().At.After(s.Applied.Committed) && hasFailed(s) {
			outlived++
		}
		_, revertedAt := record.LedgerRevert(v.Records)
		switch {
		case record.Open() && v.outdated(&record.Proposal) != nil:
			held = skipBecause(Blocked, "proposal %s is stale; `hone promote %s` opens a fresh one", v.Name(record), p.ID)
		case record.Open():
			held = skipBecause(Covered, "proposal %s is waiting for review", v.Name(record))
		case s.Status == history.Active && v.outgrown(record, p):
		case s.Status == history.Active:
			held = skipBecause(Covered, "rule %s in %s covers it", s.ID, s.Target)
		case s.Status == history.Superseded:
			later, _ := v.ChangeState(s.SupersededBy)
			ended = later.Applied.Stamp
		case isChange && (s.Status == history.Reverted || !revertedAt.IsZero()):
			ended = change.Stamp{At: cmp.Or(revertedAt, v.W.Now), Counter: s.Applied.Counter}
			fate = string(history.Reverted)
		case isChange && record.Shared:
			held = skipBecause(Covered, "rule %s was shared in %s", s.ID, s.Target)
		case isChange:
			if branch := v.branchWith(s.Commit); branch != "" {
				held = skipBecause(Covered, "rule %s was approved on the branch %s, which is not merged here", s.ID, branch)
			}
		case record.Rejected != nil:
			ended = record.Rejected.Stamp
			fate = "rejected"
		}
		if !ended.At.IsZero() {
			tried = append(tried, attempt{record.ID, fate, record.Lesson()})
			spentCounter = max(spentCounter, ended.Counter)
			if ended.At.After(spentUntil) {
				spentUntil = ended.At
			}
		}
	}
	if outlived >= 2 {
		held = skipBecause(Systemic, "it has outlived %d rules, so it needs a systemic fix (a script, a check, a change to the project), not another rule", outlived)
	}
	return p.Where(func(r *entry.Record) bool {
		return len(tried) == 0 || (r.Counter > spentCounter && !r.LastOccurred().Before(spentUntil) && len(v.citing(r.ID).Where(wasDecided)) == 0)
	}), tried, held
}

func wasDecided(r *change.Record) bool { return r.Applied != nil || r.Rejected != nil }

func hasFailed(s history.ChangeState) bool {
	found := s.Finding().Verdict
	return s.Status == history.Reverted || s.Status == history.Superseded || found == verdict.Ineffective || found == verdict.Worse
}

func (v *View) branchWith(commit gitrepo.Hash) string {
	for _, prefix := range []string{gitrepo.Heads, "refs/remotes/"} {
		refs, _ := v.W.Repo.RefsWith(prefix, commit)
		for _, ref := range refs {
			if !strings.Contains(ref, "/"+guidance.ProposalBranches) && !strings.HasSuffix(ref, "/HEAD") {
				return strings.TrimPrefix(ref, prefix)
			}
		}
	}
	return ""
}

// word picks the best wording, and prefers one that has not been tried.
func (request *RuleRequest) word(tried []attempt) SkipReason {
	candidates := slices.DeleteFunc(lesson.Candidates(request.Pattern.Plain()), func(l lesson.Lesson) bool {
		poorImport := l.Origin == entry.FromImport && l.Quality < leastQuality
		doubtful := l.Basis == lesson.Doubtful && request.Trigger != change.CriticalFix
		return poorImport || doubtful
	})
	if len(candidates) == 0 {
		return skipBecause(NeedsLesson, "it needs a lesson: no fix or instruction in it is certain; `hone reflect` has your model read it, or word one with `hone promote %s --text`", request.Pattern.ID)
	}
	request.Lesson = candidates[0]
	for _, candidate := range candidates {
		if !slices.ContainsFunc(tried, func(a attempt) bool { return a.text == candidate.Text }) {
			request.Lesson = candidate
			break
		}
	}
	if len(tried) > 0 {
		request.Warnings = []string{tried[len(tried)-1].String() + "; this rests on new evidence"}
	}
	return SkipReason{}
}

func (v *View) heldByGuidance(request *RuleRequest) SkipReason {
	request.Fleeting = slices.ContainsFunc(request.Pattern.Entries, v.hasOutsideProse)
	for _, candidate := range append(lesson.Certain(request.Pattern.Plain()), request.Lesson) {
		at := slices.IndexFunc(request.Pattern.Entries, func(r *entry.Record) bool { return r.ID == candidate.Entry })
		written := v.proseAbout(request.Pattern.Entries[at])
		if place := written.teaches(candidate); place != "" {
			return skipBecause(Covered, "%s says it already", place)
		}
	}
	// The newest entries stand for the rest, which mostly repeat them.
	for _, record := range request.Pattern.Entries[max(len(request.Pattern.Entries)-evidenceCited, 0):] {
		if record.Recovered() || record.Typed() { // Their raw text is no lesson, and the candidates have stood for them.
			continue
		}
		if place := v.proseAbout(record).covers(record); place != "" {
			return skipBecause(Covered, "%s says it already", place)
		}
	}
	project := v.scopeOf(request.Pattern)
	if open, how := v.waitingRival(request.Lesson.Text, project, request.Pattern); how == repeats {
		return skipBecause(Covered, "proposal %s says the same", v.Name(open))
	}
	old, found := v.rivalOf(request.Lesson.Text, project)
	request.Fleeting = request.Fleeting || old.relation == contradicts
	switch {
	case found && old.relation == repeats:
		return skipBecause(Covered, "it repeats rule %s in %s; `hone promote %s` offers it as a replacement", old.ID, old.Target, request.Pattern.ID)
	case found && v.Score(old.ChangeState) > request.Pattern.Score(v.W.Now):
		return skipBecause(Blocked, "it contradicts rule %s, whose priority score is higher (%d against %d); `hone promote %s` offers it as a replacement",
			old.ID, v.Score(old.ChangeState), request.Pattern.Score(v.W.Now), request.Pattern.ID)
	}
	return SkipReason{}
}

// ProposeOrSwap opens a considered request, as a swap if the block is full. A refusal comes back as a SkipReason.
func (tx *Tx) ProposeOrSwap(request RuleRequest) (*change.Record, SkipReason, error) {
	record, err := tx.Propose(request)
	if errors.Is(err, guidance.ErrOverBudget) {
		if swap, found := tx.swapFor(request, true); found {
			record, err = tx.Propose(swap)
		}
	}
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		return nil, skipBecause(Blocked, "%s", problem.Explain(err)), nil
	}
	return record, SkipReason{}, err
}
