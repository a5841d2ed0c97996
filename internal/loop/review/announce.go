package review

import (
	"slices"

	"hone/internal/loop/usercmd"
	"hone/internal/model/change"
	"hone/internal/store/history"
)

// announce tells the user's hooks of the proposals that opened, and the changes that were reverted, since an earlier book.
func (d *Desk) announce(earlier change.Records) {
	if usercmd.IsSet(d.W, usercmd.OnProposal) {
		for _, record := range d.Records.Where(func(r *change.Record) bool { return r.Open() && earlier.Find(r.ID) == nil }) {
			usercmd.Notify(d.W, usercmd.OnProposal, d.ViewProposal(record))
		}
	}
	if !usercmd.IsSet(d.W, usercmd.OnRevert) {
		return
	}
	for _, s := range slices.Concat(d.Changes, d.Items) {
		was := earlier.Find(s.ID)
		if now, _ := s.LedgerRevert(d.Records); s.Status == history.Reverted && was != nil && now != "" {
			if before, _ := was.LedgerRevert(earlier); before != now {
				usercmd.Notify(d.W, usercmd.OnRevert, ViewChange(s))
			}
		}
	}
}
