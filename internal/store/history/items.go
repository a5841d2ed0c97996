package history

import (
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
)

// dream settles a dream, which is in force while any of its items is.
func (r *Reader) dream(record *change.Record) (s ChangeState, err error) {
	s = ChangeState{Record: record, Status: Absent, Commit: r.Maker(record.ID)}
	if record.Applied == nil {
		if s.Commit == "" && record.Open() {
			s.Commit, err = r.squashedDream(record)
		}
		return s, err
	}
	for _, part := range record.Parts {
		item, err := r.ChangeState(part)
		if err != nil {
			return s, err
		}
		s.Items = append(s.Items, item)
	}
	rank := func(item ChangeState) int {
		return slices.Index([]Status{Absent, Reverted, Superseded, Active}, item.Status)
	}
	if len(s.Items) == 0 {
		return s, nil
	}
	last := slices.MaxFunc(s.Items, func(a, b ChangeState) int {
		if a.Status == b.Status {
			return a.RemovedAt.Compare(b.RemovedAt)
		}
		return rank(a) - rank(b)
	})
	s.Status = last.Status
	s.Commit = last.Commit
	s.Removal = last.Removal
	s.RemovedAt = last.RemovedAt
	s.ByHand = last.ByHand
	s.SupersededBy = last.SupersededBy
	return s, nil
}

// squashedDream finds the commit of an open dream whose branch was merged without its message.
// Dreams that propose the same line agree on its slot, so one that a committed dream has proves nothing.
func (r *Reader) squashedDream(record *change.Record) (gitrepo.Hash, error) {
	supposed := change.Record{Proposal: record.Proposal, Applied: &change.Approval{}}
	supposed.Split()
	for _, part := range supposed.Parts {
		path, rule, _ := part.Rule()
		if body, err := r.body(path, rule); body == "" || err != nil || r.book.Find(part.ID) != nil {
			return "", err
		}
	}
	if len(supposed.Parts) == 0 {
		return "", nil
	}
	return r.maker(supposed.Parts[0], true)
}

// removal settles a change that only takes a preference out, and so leaves no text to be known by.
func (r *Reader) removal(record *change.Record) (s ChangeState, err error) {
	s = ChangeState{Record: record, Status: Active}
	if s.Commit, err = r.maker(record, false); err != nil {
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
	for _, later := range slices.Backward(r.book) {
		if later.Applied == nil || !later.Displaces(id) {
			continue
		}
		if at := slices.IndexFunc(later.Parts, func(part *change.Record) bool { return part.Displaces(id) }); at >= 0 {
			later = later.Parts[at]
		}
		maker, err := r.maker(later, true)
		if err != nil {
			return "", err
		}
		if maker == "" {
			continue
		}
		// A revert that was itself reverted leaves the change in force.
		present := false
		if path, rule, isRule := later.Rule(); isRule {
			body, _ := r.body(path, rule)
			present = body != ""
		}
		if present || r.revertOf(later, maker).Hash == "" || r.revertedAlone(later, id) {
			return later.ID, nil
		}
	}
	return record.Displaced, nil
}

// revertedAlone reports whether hone reverted a change without bringing back the one that it had replaced.
func (r *Reader) revertedAlone(later *change.Record, replaced string) bool {
	for _, revert := range slices.Backward(r.book) {
		if revert.Kind == change.Revert && revert.Applied != nil && (revert.Reverts == later.ID || revert.Reverts == later.PartOf) {
			return later.Setting == nil && !slices.ContainsFunc(revert.Edits, func(edit change.Edit) bool {
				return slices.ContainsFunc(edit.Slots, func(rule slot.Edit) bool { return rule.ID == replaced })
			})
		}
	}
	return false
}
