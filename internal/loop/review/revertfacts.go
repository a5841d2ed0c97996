package review

import (
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/store/history"
)

// NeedsPerson says why hone must not revert a change by itself, or "".
func NeedsPerson(s history.ChangeState) string {
	switch {
	case s.Shared:
		return "it is in the project's own repository"
	case s.Edited || s.OnDisk == history.EditedOnDisk:
		return "it was edited by hand since its commit"
	case slices.ContainsFunc(s.Edits, func(e change.Edit) bool { return e.Creates }):
		return "reverting it would delete a whole file"
	}
	return ""
}

// RevertWaits says why a revert that was opened to apply by itself no longer will, or "".
func (v *View) RevertWaits(revert *change.Record) string {
	s, found := v.ChangeState(revert.Reverts)
	if !found || revert.GraceDays == nil {
		return ""
	}
	if why := NeedsPerson(s); why != "" {
		return why
	}
	if _, err := v.plan(revert); err != nil {
		return "it no longer applies to the file as it is"
	}
	return ""
}

// FailuresOf returns every occurrence, within a rule's project, of what the rule should stop.
func (v *View) FailuresOf(rule *change.Record) (pattern.Pattern, error) {
	ids, err := v.PatternsOf(rule)
	if err != nil {
		return pattern.Pattern{}, err
	}
	patterns, err := v.W.Index.Patterns(ids...)
	return pattern.Join(patterns).Where(func(r *entry.Record) bool {
		inScope := rule.Project == "" || r.Project == "" || r.Project == rule.Project
		return inScope && !r.At.After(v.W.Now)
	}), err
}

// evidenceOf returns the entries that speak for a proposal. For the revert of a rule, they are the failures under it.
// The ledger has the rule's own evidence there, since that is what the revert reopens.
func (v *View) evidenceOf(record *change.Record) []string {
	s, found := v.ChangeState(record.Reverts)
	if !found || !s.Measured() {
		return slices.Clone(record.Evidence)
	}
	all, err := v.FailuresOf(s.Record)
	if err != nil {
		v.W.Warn("could not read the failures under " + s.ID + ": " + err.Error())
	}
	return all.Where(func(r *entry.Record) bool {
		began := all.Sessions[r.Event].Start
		afterRevert := record.Applied != nil && began.After(record.Applied.Committed)
		return began.After(s.Applied.Committed) && !afterRevert
	}).IDs()
}
