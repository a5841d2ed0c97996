package history

import (
	"slices"

	"hone/internal/model/change"
	"hone/internal/store/gitrepo"
)

// dreamState returns the state of a dream, which is in force while any of its items is.
func (r *Reader) dreamState(record *change.Record) (s ChangeState, err error) {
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
// Two dreams give the same line the same slot id, so a line that a committed dream also has is no proof of a merge.
func (r *Reader) squashedDream(record *change.Record) (gitrepo.Hash, error) {
	asIfApproved := change.Record{Proposal: record.Proposal, Applied: &change.Approval{}}
	asIfApproved.Split()
	for _, part := range asIfApproved.Parts {
		path, rule, _ := part.Rule()
		if body, err := r.body(path, rule); body == "" || err != nil || r.records.Find(part.ID) != nil {
			return "", err
		}
	}
	if len(asIfApproved.Parts) == 0 {
		return "", nil
	}
	return r.makingCommit(asIfApproved.Parts[0], true)
}
