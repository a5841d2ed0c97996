package textdiff

// Apply makes the hunks in the version that they were taken from. It reports
// false if the lines that they remove, or those around them, are not in place.
func Apply(content []byte, hunks []Hunk) ([]byte, bool) {
	lines := split(content)
	var result []string
	for _, h := range hunks {
		kept := h.Line - 1 - len(result)
		removed := split(h.Removed)
		if kept < 0 || kept > len(lines) || !holds(lines, kept, removed) {
			return nil, false
		}
		result = append(append(result, lines[:kept]...), split(h.Added)...)
		lines = lines[kept+len(removed):]
	}
	result = append(result, lines...)
	if _, inPlace := undoInPlace(result, hunks); !inPlace {
		return nil, false
	}
	return join(result), true
}
