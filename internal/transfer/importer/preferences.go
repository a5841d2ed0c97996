package importer

import (
	"path/filepath"

	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
)

func (run *importRun) proposePreferences(tx *review.Tx) {
	for _, r := range run.parsed {
		// hone mirrors its own preferences in the workspace's file of that name.
		isMirror := run.source.place(r.path) == filepath.Join(run.w.Dir, "memory", "preferences.json")
		for _, old := range r.Preferences {
			run.proposeOnce(tx, r.name+": "+old.Key, &run.report.Preferences, event.SourceID("preference", old.Key, old.Value),
				func() (*change.Record, error) {
					if isMirror && len(preference.History(tx.View, old.Key, "")) > 0 {
						return nil, nil
					}
					request := preference.Request{
						Key:        old.Key,
						Value:      old.Value,
						Origin:     entry.FromImport,
						Motivation: "Imported from preferences.json.",
					}
					record, _, err := preference.Propose(tx, request)
					return record, err
				})
		}
	}
}
