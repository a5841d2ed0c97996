package review

import "hone/internal/model/change"

// Queue is Open with the reverts that apply by themselves first, since silence approves those.
func (v *View) Queue() change.Records {
	open := v.Waiting()
	return append(
		open.Where(func(r *change.Record) bool { return r.GraceDays != nil }),
		open.Where(func(r *change.Record) bool { return r.GraceDays == nil })...)
}
