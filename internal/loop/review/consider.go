package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/config"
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
	Blocked     Hold = "blocked"
)

// SkipReason is why a pattern was passed over. The zero Pass is none.
type SkipReason struct {
	Hold   Hold   `json:"hold"`
	Reason string `json:"reason"`
}

func pass(hold Hold, format string, args ...any) SkipReason {
	return SkipReason{hold, fmt.Sprintf(format, args...)}
}

// Below this quality a wording reads as a one-off task or a story.
const leastQuality = 0.5

// Consider decides whether hone may propose a pattern unasked. With anyCount, it need not be ready.
func (v *View) Consider(p pattern.Pattern, anyCount bool) (RuleRequest, SkipReason) {
	wish := RuleRequest{Pattern: p, Trigger: change.Recurrence}
	if held := v.heldByEntries(p); held.Hold != "" {
		return wish, held
	}
	unspent, tried, held := v.heldByDecisions(p)
	if held.Hold != "" {
		return wish, held
	}
	unspent = unspent.Where(func(r *entry.Record) bool { return !r.Dismissed() })
	critical := slices.ContainsFunc(unspent.Entries, func(r *entry.Record) bool { return r.Priority == entry.Critical && r.Status.Open() })
	switch ready := unspent.Ready(v.W.Threshold()); {
	case ready:
	case critical && len(tried) == 0:
		wish.Trigger = change.CriticalFix
	case anyCount && len(tried) == 0 && len(unspent.Entries) > 0:
		wish.Trigger = change.Import
	case len(tried) > 0:
		last := tried[len(tried)-1]
		return wish, pass(Declined, "%s was %s, and there is not enough new evidence since", last.name, last.fate)
	case len(unspent.Entries) < len(p.Entries):
		return wish, pass(Declined, "it was closed as wont_fix")
	case slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Incidental() }):
		return wish, pass(NotReady, "too few of its failures count: some were transient (a plain retry worked) or work in progress")
	default:
		return wish, pass(NotReady, "%s in %s; it takes %d in %d within %d recent days", strutil.Plural(p.Count(), "occurrence"),
			strutil.Plural(p.SessionCount(), "session"), v.W.Config.Occurrences, v.W.Config.Sessions, v.W.Config.WindowDays)
	}
	if held := wish.word(tried); held.Hold != "" {
		return wish, held
	}
	held = v.heldByGuidance(&wish)
	return wish, held
}

func (v *View) heldByEntries(p pattern.Pattern) SkipReason {
	if !slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Kind != entry.Feature }) {
		return pass(Blocked, "it is a feature request, not a lesson")
	}
	for _, record := range p.Entries {
		if (record.Status == entry.Promoted || record.PromotedTo != "") && len(v.citing(record.ID)) == 0 {
			return pass(Covered, "%s is marked as promoted", record.ID)
		}
		for _, claim := range record.Claims {
			if claim.InDoubt() {
				return pass(Blocked, "the claim of %s is %s", record.ID, claim.Validation)
			}
			if claim.Disposition == entry.Retire {
				return pass(Declined, "the claim of %s was retired", record.ID)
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
			held = pass(Blocked, "proposal %s is stale; `hone promote %s` opens a fresh one", v.Name(record), p.ID)
		case record.Open():
			held = pass(Covered, "proposal %s is waiting for review", v.Name(record))
		case s.Status == history.Active:
			held = pass(Covered, "rule %s in %s covers it", s.ID, s.Target)
		case s.Status == history.Superseded:
			later, _ := v.ChangeState(s.SupersededBy)
			ended = later.Applied.Stamp
		case isChange && (s.Status == history.Reverted || !revertedAt.IsZero()):
			ended = change.Stamp{At: cmp.Or(revertedAt, v.W.Now), Counter: s.Applied.Counter}
			fate = string(history.Reverted)
		case isChange:
			if branch := v.branchWith(s.Commit); branch != "" {
				held = pass(Covered, "rule %s was approved on the branch %s, which is not merged here", s.ID, branch)
			}
		case record.Rejected != nil:
			ended = record.Rejected.Stamp
			fate = "rejected"
		}
		if !ended.At.IsZero() {
			tried = append(tried, attempt{record.ID, fate, unscoped(record.Text, record.Project)})
			spentCounter = max(spentCounter, ended.Counter)
			if ended.At.After(spentUntil) {
				spentUntil = ended.At
			}
		}
	}
	if outlived >= 2 {
		held = pass(Systemic, "it has outlived %d rules, so it needs a systemic fix (a script, a check, a change to the project), not another rule", outlived)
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
func (wish *RuleRequest) word(tried []attempt) SkipReason {
	candidates := slices.DeleteFunc(lesson.Candidates(wish.Pattern.Plain()), func(l lesson.Lesson) bool {
		return l.Origin == entry.FromImport && l.Quality < leastQuality
	})
	if len(candidates) == 0 {
		return pass(NeedsLesson, "it needs a lesson: no entry states a fix or a correction; word one with `hone promote %s --text`", wish.Pattern.ID)
	}
	wish.Lesson = candidates[0]
	for _, candidate := range candidates {
		if !slices.ContainsFunc(tried, func(a attempt) bool { return a.text == candidate.Text }) {
			wish.Lesson = candidate
			break
		}
	}
	if len(tried) > 0 {
		wish.Warnings = []string{tried[len(tried)-1].String() + "; this rests on new evidence"}
	}
	return SkipReason{}
}

func (v *View) heldByGuidance(wish *RuleRequest) SkipReason {
	wish.Fleeting = slices.ContainsFunc(wish.Pattern.Entries, func(r *entry.Record) bool { return folderOf(r) != "." })
	for _, candidate := range lesson.Candidates(wish.Pattern.Plain()) {
		at := slices.IndexFunc(wish.Pattern.Entries, func(r *entry.Record) bool { return r.ID == candidate.Entry })
		if place := v.proseAbout(wish.Pattern.Entries[at]).states(candidate.Text); place != "" {
			return pass(Covered, "%s says it already", place)
		}
	}
	// The newest entries stand for the rest, which mostly repeat them.
	for _, record := range wish.Pattern.Entries[max(len(wish.Pattern.Entries)-evidenceCited, 0):] {
		if place := v.proseAbout(record).covers(record); place != "" {
			return pass(Covered, "%s says it already", place)
		}
	}
	project := ""
	if v.W.Config.Kind == config.Personal {
		project = wish.Pattern.Scope()
	}
	if open, how := v.waitingRival(wish.Lesson.Text, project, wish.Pattern); how == repeats {
		return pass(Covered, "proposal %s says the same", v.Name(open))
	}
	old, found := v.rivalOf(wish.Lesson.Text, project)
	wish.Fleeting = wish.Fleeting || old.relation == contradicts
	switch {
	case found && old.relation == repeats:
		return pass(Covered, "it repeats rule %s in %s; `hone promote %s` offers it as a replacement", old.ID, old.Target, wish.Pattern.ID)
	case found && v.Score(old.ChangeState) > wish.Pattern.Score(v.W.Now):
		return pass(Blocked, "it contradicts rule %s, whose priority score is higher (%d against %d); `hone promote %s` offers it as a replacement",
			old.ID, v.Score(old.ChangeState), wish.Pattern.Score(v.W.Now), wish.Pattern.ID)
	}
	return SkipReason{}
}

// ProposeOrSwap opens a considered wish, as a swap if the block is full. A refusal comes back as a Pass.
func (tx *Tx) ProposeOrSwap(wish RuleRequest) (*change.Record, SkipReason, error) {
	record, err := tx.Propose(wish)
	if errors.Is(err, guidance.ErrOverBudget) {
		if swap, found := tx.swapFor(wish, true); found {
			record, err = tx.Propose(swap)
		}
	}
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		return nil, pass(Blocked, "%s", problem.Explain(err)), nil
	}
	return record, SkipReason{}, err
}
