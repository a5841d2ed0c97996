package slot

import (
	"bytes"
	"slices"
)

// KeepBothSides resolves the conflict that git leaves when two clones each add
// rules at the same place. It declines if anything else is in conflict.
func KeepBothSides(content []byte) ([]byte, bool) {
	var kept []byte
	var inConflict []int // line numbers in kept
	inside := false
	inBase := false
	lines := 0
	for line := range bytes.Lines(content) {
		switch {
		case bytes.HasPrefix(line, []byte("<<<<<<<")):
			inside = true
		case inside && bytes.HasPrefix(line, []byte("|||||||")):
			inBase = true
		case inside && bytes.HasPrefix(line, []byte("=======")):
			inBase = false
		case inside && bytes.HasPrefix(line, []byte(">>>>>>>")):
			inside = false
		case inBase:
			return nil, false // Something was there before, so this is more than two additions.
		default:
			kept = append(kept, line...)
			lines++
			if inside {
				inConflict = append(inConflict, lines)
			}
		}
	}
	file, err := Parse(kept)
	if err != nil || inside || len(inConflict) == 0 {
		return nil, false
	}
	// Each side must consist of whole slots or blocks, or two wordings of one rule would be run together.
	spans := slices.Clone(file.blocks)
	for _, slot := range file.Slots {
		spans = append(spans, block{slot.Open, slot.Close})
	}
	spans = slices.DeleteFunc(spans, func(span block) bool {
		return !slices.Contains(inConflict, span.begin) || !slices.Contains(inConflict, span.end)
	})
	for _, line := range inConflict {
		inSpan := slices.ContainsFunc(spans, func(span block) bool { return span.begin <= line && line <= span.end })
		if file.text(line-1) != "" && !inSpan {
			return nil, false
		}
	}
	return kept, len(spans) > 0
}
