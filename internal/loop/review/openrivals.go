package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
)

// approveOnlyOne ends a warning about another open proposal.
const approveOnlyOne = "; approve only one of them"

// Rival is another proposal, or a rule approved in the meantime, that an open rule repeats or contradicts.
type Rival struct {
	ID       string `json:"id"`
	Number   int    `json:"number"`
	Target   string `json:"target"`
	Text     string `json:"text"`
	Relation string `json:"relation"` // repeats or contradicts
	InForce  bool   `json:"in_force"`
}

// String is the warning about it.
func (r Rival) String() string {
	if r.InForce {
		return fmt.Sprintf("it %s rule %s in %s, which was approved after it was proposed: “%s”; keep only one of them", r.Relation, r.ID, r.Target, r.Text)
	}
	return fmt.Sprintf("it %s proposal %s (#%d): “%s”%s", r.Relation, r.ID, r.Number, r.Text, approveOnlyOne)
}

func warnsOfWaitingRival(warning string) bool { return strings.HasSuffix(warning, approveOnlyOne) }

// rivalsOf returns what an open proposal runs into now.
func (v *View) rivalsOf(r *change.Record) (rivals []Rival) {
	if late, found := v.rivalApprovedSince(r); found {
		rivals = append(rivals, late)
	}
	for _, other := range v.Records.Where((*change.Record).Open) {
		if how := v.relateProposals(r, other); how != unrelated {
			rivals = append(rivals, Rival{other.ID, v.Number(other), other.Target, other.Text, string(how), false})
		}
	}
	return rivals
}

// relateProposals compares two rules, and gives the same answer whichever comes first.
func (v *View) relateProposals(a, b *change.Record) relation {
	if a.ID == b.ID || !a.IsRule() || !b.IsRule() {
		return unrelated
	}
	if a.ID > b.ID {
		a, b = b, a
	}
	how := v.relate(a.Lesson(), a.Scope(), b.Text, b.Scope())
	if how == unrelated && a.Scope() != b.Scope() {
		return v.relate(b.Lesson(), b.Scope(), a.Text, a.Scope())
	}
	return how
}

// rivalApprovedSince finds a rule that an open proposal runs into, and did not when it was opened.
func (v *View) rivalApprovedSince(r *change.Record) (Rival, bool) {
	if !r.IsRule() || len(r.Evidence) == 0 {
		return Rival{}, false
	}
	old, found := v.rivalOf(r.Lesson(), r.Scope())
	namesIt := func(warning string) bool { return strings.Contains(warning, "rule "+old.ID) }
	if !found || old.ID == r.Replaces || slices.ContainsFunc(r.Warnings, namesIt) {
		return Rival{}, false
	}
	return Rival{old.ID, v.Number(old.Record), old.Target, cmp.Or(editedText(old.ChangeState), old.Text), string(old.relation), true}, true
}

// lateRival warns of the rule that rivalApprovedSince finds, or is "".
func (v *View) lateRival(r *change.Record) string {
	late, found := v.rivalApprovedSince(r)
	if !found {
		return ""
	}
	return r.ID + strings.TrimPrefix(late.String(), "it")
}
