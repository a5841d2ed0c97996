package review

import (
	"slices"

	"hone/internal/loop/usercmd"
	"hone/internal/model/change"
	"hone/internal/store/history"
)

// announce tells the user's hooks of the proposals that opened, and the changes that were reverted, since an earlier state of the records.
func (v *View) announce(earlier change.Records) {
	if usercmd.IsSet(v.W, usercmd.OnProposal) {
		for _, record := range v.Records.Where(func(r *change.Record) bool { return r.Open() && earlier.Find(r.ID) == nil }) {
			usercmd.Notify(v.W, usercmd.OnProposal, v.ViewProposal(record))
		}
	}
	if !usercmd.IsSet(v.W, usercmd.OnRevert) {
		return
	}
	for _, s := range slices.Concat(v.Changes, v.Items) {
		was := earlier.Find(s.ID)
		if now, _ := s.LedgerRevert(v.Records); s.Status == history.Reverted && was != nil && now != "" {
			if before, _ := was.LedgerRevert(earlier); before != now {
				usercmd.Notify(v.W, usercmd.OnRevert, ViewChange(s))
			}
		}
	}
}
