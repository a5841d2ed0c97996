package review

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/store/workspace"
	"hone/internal/text/similarity"
)

// comparedRule is a rule with what it takes to compare it with the others.
type comparedRule struct {
	*change.Record
	body     string
	words    similarity.Profile
	patterns []string
	// byModel means that a model worded its first draft.
	byModel bool
}

func profile(w *workspace.Workspace, records change.Records, r *change.Record, body string) comparedRule {
	patterns, _ := w.Index.PatternsHolding(r.Evidence) // Without them, the wording decides.
	byModel := slices.ContainsFunc(versionsOf(records, r), func(version *change.Record) bool { return version.Trigger == change.Reflection })
	return comparedRule{r, body, similarity.Of(r.Lesson()), patterns, byModel}
}

// agreesWith reports whether two rules hold in the same place and do not contradict each other.
func (a comparedRule) agreesWith(b comparedRule) bool {
	return a.Scope() == b.Scope() && !similarity.Contradicts(a.words, b.words)
}

func (a comparedRule) saysTheSame(b comparedRule) bool {
	return a.agreesWith(b) && (strings.EqualFold(a.Text, b.Text) || similarity.Similarity(a.words, b.words) >= similarity.Same)
}

// sameLesson goes by the words alone for a model's rule, since a model draws several lessons from one turn or failure.
func (a comparedRule) sameLesson(b comparedRule) bool {
	if a.byModel || b.byModel {
		return a.saysTheSame(b)
	}
	sharePattern := slices.ContainsFunc(a.patterns, func(id string) bool { return slices.Contains(b.patterns, id) })
	return a.saysTheSame(b) || (sharePattern && a.agreesWith(b))
}

// warnedOf reports whether a rule was proposed with a warning that names another, and so was meant to stand beside it.
func (a comparedRule) warnedOf(b comparedRule) bool {
	return slices.ContainsFunc(a.Warnings, func(warning string) bool { return strings.Contains(warning, b.ID) })
}

// twins keeps the earlier of two rules for one lesson, and neither if one was reverted before they met.
func (m MergeState) twins(resolved map[string]bool) (resolutions []Resolution) {
	var rules []comparedRule
	for _, r := range slices.SortedFunc(slices.Values(m.Records.Where((*change.Record).IsChange)), byCommitTime) {
		if r.IsRule() && r.Rejected == nil && !resolved[r.ID] {
			rules = append(rules, profile(m.W, m.Records, r, m.body(r)))
		}
	}
	for i := range rules {
		rule := &rules[i]
		// A rule that someone has pinned or reworded is one that they want.
		if rule.body != change.Bullet(rule.Text) || rule.Pinned {
			continue
		}
		for j, other := range rules {
			if i == j || rule.warnedOf(other) || other.warnedOf(*rule) {
				continue
			}
			if resolution, found := m.between(*rule, other, j < i); found {
				rule.body = ""
				resolutions = append(resolutions, resolution)
				break
			}
		}
	}
	return resolutions
}

func (m MergeState) between(rule, other comparedRule, otherIsEarlier bool) (resolution Resolution, found bool) {
	if other.body != "" {
		wanted := other.Pinned || other.body != change.Bullet(other.Text)
		found = (otherIsEarlier || wanted) && rule.sameLesson(other) && m.strangers(rule.Record, other.Record)
		reason := fmt.Sprintf("two clones promoted one lesson, so %s (%q) stays and %q goes", other.ID, other.Text, rule.Text)
		return Resolution{Change: rule.ID, Remedy: Supersede, Winner: other.ID, Reason: reason}, found
	}
	revert, _ := other.LedgerRevert(m.Records)
	bySync := slices.ContainsFunc(m.Records.RevertsOf(other.ID), func(r *change.Record) bool { return r.Trigger == Merged })
	if revert == "" || bySync || m.reverted(rule.Record) || !rule.saysTheSame(other) {
		return resolution, false
	}
	found = m.unaware(rule.Applied.Commit, other.Record) && m.unaware(revert, rule.Record)
	reason := fmt.Sprintf("it says what %s said, and that was reverted on a clone that did not have this one", other.ID)
	return Resolution{Change: rule.ID, Remedy: TakeOut, Reason: reason}, found
}
