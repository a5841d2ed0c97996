package history

import (
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
)

// unsetState returns the state of a change that unsets a preference. It adds no text, so only commits show whether it holds.
func (r *Reader) unsetState(record *change.Record) (s ChangeState, err error) {
	s = ChangeState{Record: record, Status: Active}
	if s.Commit, err = r.makingCommit(record, false); err != nil {
		return s, err
	}
	if s.Commit == "" && record.Applied != nil && r.w.Repo.Shallow() {
		s.Commit = gitrepo.Hash(record.Applied.Commit)
	}
	if undone := r.revertOf(record, s.Commit); undone.Hash != "" {
		s.Status = Reverted
		s.Removal = undone.Hash
		s.RemovedAt = undone.When
	} else if s.Commit == "" {
		s.Status = Absent
		if record.Applied != nil {
			s.Commit = gitrepo.Hash(record.Applied.Commit)
		}
	} else if s.SupersededBy, err = r.successor(record); s.SupersededBy != "" {
		s.Status = Superseded
	}
	return s, err
}

// successor returns the change or item on this branch that took the place of another and has not given it back, or "".
func (r *Reader) successor(record *change.Record) (string, error) {
	id := record.ID
	for _, later := range slices.Backward(r.records) {
		if later.Applied == nil || !later.Displaces(id) {
			continue
		}
		if at := slices.IndexFunc(later.Parts, func(part *change.Record) bool { return part.Displaces(id) }); at >= 0 {
			later = later.Parts[at]
		}
		makingCommit, err := r.makingCommit(later, true)
		if err != nil {
			return "", err
		}
		if makingCommit == "" {
			continue
		}
		// A revert that was itself reverted leaves the change in force.
		present := false
		if path, rule, isRule := later.Rule(); isRule {
			body, _ := r.body(path, rule)
			present = body != ""
		}
		if present || r.revertOf(later, makingCommit).Hash == "" || r.revertedWithoutRestoring(later, id) {
			return later.ID, nil
		}
	}
	return record.Displaced, nil
}

// revertedWithoutRestoring reports whether hone reverted a change without bringing back the one that it had replaced.
func (r *Reader) revertedWithoutRestoring(later *change.Record, replaced string) bool {
	for _, revert := range slices.Backward(r.records) {
		revertsLater := revert.Reverts == later.ID || revert.Reverts == later.PartOf
		if revert.Kind != change.Revert || revert.Applied == nil || !revertsLater {
			continue
		}
		restored := slices.ContainsFunc(revert.Edits, func(edit change.Edit) bool {
			return slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.ID == replaced })
		})
		return later.Setting == nil && !restored
	}
	return false
}
