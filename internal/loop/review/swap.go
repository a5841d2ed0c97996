package review

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/store/history"
)

// Protected says why a rule is never given up for want of room or evidence, or "".
func (v *View) Protected(s history.ChangeState) string {
	switch behind := v.backingOf(s); {
	case s.Pinned:
		return "it is pinned"
	case s.Kind.Traits().KeptForever != "":
		return s.Kind.Traits().KeptForever
	case s.Target == change.User:
		return "it is a preference"
	case strings.HasPrefix(s.Target, "skills/"):
		return "it is a skill"
	case behind.Critical:
		return "it is critical"
	case behind.Security:
		return "it is a security rule"
	}
	return ""
}

// swapFor finds the lowest-scoring rule whose removal makes room for a requested one, in the same file.
func (v *View) swapFor(wish RuleRequest, mustOutscore bool) (RuleRequest, bool) {
	unfitting, _ := v.draft(wish)
	if unfitting == nil {
		return wish, false
	}
	rules := slices.DeleteFunc(v.Rules(), func(s history.ChangeState) bool {
		path, _, _ := s.Rule()
		return path != unfitting.Edits[0].Path || !sameRepository(unfitting, &s.Proposal)
	})
	scores := map[string]int{}
	for _, s := range rules {
		scores[s.ID] = v.Score(s)
	}
	slices.SortStableFunc(rules, func(a, b history.ChangeState) int { return scores[a.ID] - scores[b.ID] })
	ours := wish.Pattern.Score(v.W.Now)
	for _, s := range rules {
		worthMore := mustOutscore && scores[s.ID] >= ours
		if worthMore || v.Protected(s) != "" || v.beingReplaced(s.ID) {
			continue
		}
		swap := wish
		swap.Replace = s.ID
		swap.Warnings = append(slices.Clone(wish.Warnings),
			fmt.Sprintf("the block is full, so this takes the place of rule %s; priority score %d against %d", s.ID, ours, scores[s.ID]))
		if _, err := v.draft(swap); err == nil {
			return swap, true
		}
	}
	return wish, false
}

func (v *View) beingReplaced(id string) bool {
	return slices.ContainsFunc(v.Records, func(r *change.Record) bool { return r.Open() && r.Displaces(id) })
}
