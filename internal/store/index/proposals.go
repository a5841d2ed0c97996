package index

import (
	"maps"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/fold"
	"hone/internal/store/index/packed"
)

// Records returns every proposal with the decisions made about it. The records are the caller's own.
func (x *Index) Records() (change.Records, error) {
	return ask(x, scanPacked[*change.Record],
		`SELECT CAST(record AS TEXT) FROM proposals INDEXED BY proposals_in_order ORDER BY counter, opened, id`)
}

// foldProposals folds the proposals that new events are about. A dream's items have
// events of their own, which do not name the dream, so for those all proposals are folded again.
func (u *update) foldProposals() {
	const decisions = eventColumn + ` INDEXED BY events_by_subject WHERE family IN ('proposal', 'change')`
	if len(u.proposals) == 0 {
		return
	}
	var records change.Records
	if !u.building {
		subjects := string(encode(slices.Collect(maps.Keys(u.proposals))))
		records = fold.Changes(rowsOf(u, scanEvent, decisions+` AND subject IN (SELECT value FROM json_each(?))`, subjects))
	}
	if len(records) != len(u.proposals) || slices.ContainsFunc(records, func(r *change.Record) bool { return len(r.Items) > 0 }) {
		u.exec(`DELETE FROM proposals`)
		records = fold.Changes(rowsOf(u, scanEvent, decisions))
	}
	for _, r := range records {
		u.exec(`INSERT OR REPLACE INTO proposals VALUES (?, ?, ?, ?)`,
			r.ID, r.Opened.Counter, r.Opened.At.UnixMicro(), packed.Encode(r))
	}
}
