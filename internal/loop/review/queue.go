package review

import (
	"cmp"
	"slices"

	"hone/internal/model/change"
)

// Waiting returns the proposals that wait for a decision, most worthwhile first.
// An edit has the place of the proposal that it began as.
func (v *View) Waiting() change.Records {
	firstVersion := make(map[string]int, len(v.Records)) // an index into Records
	for i, record := range v.Records {
		first, isEdit := firstVersion[record.Revises]
		if !isEdit {
			first = i
		}
		firstVersion[record.ID] = first
	}
	open := v.Records.Where((*change.Record).Open)
	slices.SortStableFunc(open, func(a, b *change.Record) int {
		i := firstVersion[a.ID]
		j := firstVersion[b.ID]
		return cmp.Or(change.ByWorth(v.Records[i], v.Records[j]), i-j)
	})
	return open
}

// Queue is Waiting with the reverts that apply by themselves first, since silence approves those.
func (v *View) Queue() change.Records {
	open := v.Waiting()
	return append(
		open.Where(func(r *change.Record) bool { return r.GraceDays != nil }),
		open.Where(func(r *change.Record) bool { return r.GraceDays == nil })...)
}

// versionsOf returns a proposal and those that it is an edit of, newest first.
func versionsOf(records change.Records, record *change.Record) change.Records {
	versions := change.Records{record}
	for record.Revises != "" {
		record = records.Find(record.Revises)
		if record == nil || slices.Contains(versions, record) {
			break
		}
		versions = append(versions, record)
	}
	return versions
}
