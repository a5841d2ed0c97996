package review

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/store/workspace"
	"hone/internal/text/similarity"
)

// promoted is a rule with what it takes to compare it with the others.
type promoted struct {
	*change.Record
	body     string
	words    similarity.Profile
	patterns []string
}

func profile(w *workspace.Workspace, r *change.Record, body string) promoted {
	patterns, _ := w.Index.PatternsHolding(r.Evidence) // Without them, the wording decides.
	return promoted{r, body, similarity.Of(unscoped(r.Text, r.Project)), patterns}
}

func (a promoted) saysTheSame(b promoted) bool {
	return a.Project == b.Project && !similarity.Contradicts(a.words, b.words) &&
		(strings.EqualFold(a.Text, b.Text) || similarity.Similarity(a.words, b.words) >= similarity.Same)
}

func (a promoted) sameLesson(b promoted) bool {
	return a.saysTheSame(b) || (a.Project == b.Project && !similarity.Contradicts(a.words, b.words) &&
		slices.ContainsFunc(a.patterns, func(id string) bool { return slices.Contains(b.patterns, id) }))
}

// warnedOf reports whether a rule was proposed with a warning that names another, and so was meant to stand beside it.
func (a promoted) warnedOf(b promoted) bool {
	return slices.ContainsFunc(a.Warnings, func(warning string) bool { return strings.Contains(warning, b.ID) })
}

// twins keeps the earlier of two rules for one lesson, and neither if one was reverted before they met.
func (m MergeState) twins(ruled map[string]bool) (rulings []Resolution) {
	var rules []promoted
	for _, r := range slices.SortedFunc(slices.Values(m.Records.Where((*change.Record).IsChange)), byCommitTime) {
		if r.IsRule() && r.Rejected == nil && !ruled[r.ID] {
			rules = append(rules, profile(m.W, r, m.body(r)))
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
			if ruling, found := m.between(*rule, other, j < i); found {
				rule.body = ""
				rulings = append(rulings, ruling)
				break
			}
		}
	}
	return rulings
}

func (m MergeState) between(rule, other promoted, otherIsEarlier bool) (ruling Resolution, found bool) {
	if other.body != "" {
		wanted := other.Pinned || other.body != change.Bullet(other.Text)
		found = (otherIsEarlier || wanted) && rule.sameLesson(other) && m.strangers(rule.Record, other.Record)
		reason := fmt.Sprintf("two clones promoted one lesson, so %s (%q) stays and %q goes", other.ID, other.Text, rule.Text)
		return Resolution{Change: rule.ID, Remedy: Supersede, Winner: other.ID, Reason: reason}, found
	}
	revert, _ := other.LedgerRevert(m.Records)
	bySync := func(r *change.Record) bool { return r.Trigger == Merged }
	found = revert != "" && rule.saysTheSame(other) && !m.reverted(rule.Record) && !slices.ContainsFunc(m.Records.RevertsOf(other.ID), bySync) &&
		m.unaware(rule.Applied.Commit, other.Record) && m.unaware(revert, rule.Record)
	reason := fmt.Sprintf("it says what %s said, and that was reverted on a clone that did not have this one", other.ID)
	return Resolution{Change: rule.ID, Remedy: TakeOut, Reason: reason}, found
}
