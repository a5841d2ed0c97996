package capture

import (
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/workspace"
)

// Tombstones are the hashes that outlast a purged entry. By them an import knows
// the entry again, even after its source was edited, and doctor sees it come back.
func Tombstones(record *entry.Record) []string {
	tombstones := []string{purgeMark(record.Event)}
	if record.Imported != nil {
		tombstones = append(tombstones, importMarks(&record.Entry)...)
	}
	return tombstones
}

func purgeMark(entryEvent string) string { return event.SourceID("purged", entryEvent) }

// importMarks leaves out the weakest identity, which a different entry may share.
func importMarks(e *entry.Entry) []string {
	marks := []string{contentID(e)}
	keys := identities(e)
	for _, key := range keys[:len(keys)-1] {
		if key != "" {
			marks = append(marks, key)
		}
	}
	return marks
}

// WasPurged reports whether an entry that is in the ledger had been purged from it, as after a fetch of the old history.
func WasPurged(w *workspace.Workspace, record *entry.Record) (bool, error) {
	if !record.Forgotten {
		return false, nil
	}
	return w.Index.Knows(purgeMark(record.Event))
}
