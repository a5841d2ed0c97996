package change

// ByImport marks a change that an older system made before hone came.
const ByImport Via = "import"

// IsMention reports whether the record only tells of an imported change, whose text the workspace did not have.
func (r *Record) IsMention() bool {
	return r.Applied != nil && r.Applied.Via == ByImport && len(r.Edits) == 1 && len(r.Edits[0].Hunks) == 0
}
