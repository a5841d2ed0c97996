package review

import (
	"cmp"
	"fmt"
	"maps"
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

// expendableFor returns the rules in a proposal's file that may make way for it, the lowest-scoring first.
func (v *View) expendableFor(p *change.Proposal) []history.ChangeState {
	rules := slices.DeleteFunc(v.Rules(), func(s history.ChangeState) bool {
		path, _, _ := s.Rule()
		isElsewhere := path != p.Edits[0].Path || !sameRepository(p, &s.Proposal)
		return isElsewhere || v.Protected(s) != "" || v.beingReplaced(s.ID)
	})
	scores := map[string]int{}
	for _, s := range rules {
		scores[s.ID] = v.Score(s)
	}
	slices.SortStableFunc(rules, func(a, b history.ChangeState) int { return scores[a.ID] - scores[b.ID] })
	return rules
}

// swapFor finds the lowest-scoring rule whose removal makes room for a requested one, in the same file.
func (v *View) swapFor(request RuleRequest, mustOutscore bool) (RuleRequest, bool) {
	unfitting, _ := v.draft(request)
	if unfitting == nil {
		return request, false
	}
	ours := request.Pattern.Score(v.W.Now)
	for _, s := range v.expendableFor(unfitting) {
		theirs := v.Score(s)
		if mustOutscore && theirs >= ours {
			break
		}
		swap := request
		swap.Replace = s.ID
		swap.Warnings = append(slices.Clone(request.Warnings),
			fmt.Sprintf("the block is full, so this takes the place of rule %s; priority score %d against %d", s.ID, ours, theirs))
		if _, err := v.draft(swap); err == nil {
			return swap, true
		}
	}
	return request, false
}

// Swap is a rule in force whose removal would make room for a proposal.
type Swap struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// swapForWaiting is swapFor for an open rule whose block has filled up since. It is nil if no one rule makes room.
func (v *View) swapForWaiting(r *change.Record) *Swap {
	if !r.IsRule() || r.Replaces != "" {
		return nil
	}
	for _, s := range v.expendableFor(&r.Proposal) {
		trial := r.Proposal
		trial.Edits = []change.Edit{{Path: r.Edits[0].Path, Slots: slices.Clone(r.Edits[0].Slots)}}
		if replace(&trial, s) == nil && v.complete(&trial) == nil {
			return &Swap{s.ID, cmp.Or(editedText(s), s.Text)}
		}
	}
	return nil
}

// Crowding warns of each file whose budget cannot take all the rules that wait for it.
func (v *View) Crowding() (warnings []string) {
	waiting := map[string]change.Records{}
	for _, r := range v.Waiting() {
		if r.IsRule() && r.Replaces == "" && !r.Shared {
			waiting[r.Edits[0].Path] = append(waiting[r.Edits[0].Path], r)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(waiting)) {
		rules := waiting[path]
		room, err := v.Room(path, &rules[0].Proposal)
		fitting := 0
		for _, r := range rules {
			if cost := room.Cost(change.Bullet(r.Text)); cost <= room.Free {
				room.Free -= cost
				fitting++
			}
		}
		// A file that cannot be read, or is full already, is reported with each of its proposals.
		if err == nil && fitting > 0 && fitting < len(rules) {
			warnings = append(warnings, fmt.Sprintf("%s has room for about %d of the %d rules that wait for it, so approve those that matter most",
				rules[0].Target, fitting, len(rules)))
		}
	}
	return warnings
}

func (v *View) beingReplaced(id string) bool {
	return slices.ContainsFunc(v.Records, func(r *change.Record) bool { return r.Open() && r.Displaces(id) })
}
