package legacy

import (
	"cmp"
	"encoding/json"
	"slices"

	"hone/internal/model/entry"
)

// exportedEntry reads a row that hone itself wrote, and reports whether it was one.
func exportedEntry(r *row) bool {
	own := r
	if nested := r.child("hone"); nested.fields != nil {
		own = nested
	}
	key := own.text("hone_ref")
	if key == "" {
		return false
	}
	var e entry.Entry
	err := json.Unmarshal([]byte(compact(own.fields)), &e)
	if err != nil || e.Text == "" || e.At.IsZero() || !slices.Contains(entry.Kinds, e.Kind) ||
		!slices.Contains(entry.Statuses, e.Status) || !slices.Contains(entry.Priorities, e.Priority) {
		r.contents.fail(r.line, "an exported entry that lacks a valid text, time, kind, status or priority")
		return true
	}
	delete(own.fields, "imported")
	e.Imported = &entry.Imported{
		Line:  r.line,
		Raw:   compact(own.fields),
		Key:   key,
		Extra: cmp.Or(e.Imported, &entry.Imported{}).Extra,
	}
	e.Origin = entry.FromImport
	e.Aliases = append([]string{e.ID}, e.Aliases...)
	e.ID = ""
	r.contents.Entries = append(r.contents.Entries, e)
	return true
}
