package slot

import (
	"bytes"
	"slices"
)

// Loose is a slot that was taken out of its file, and where it stood.
type Loose struct {
	ID, Body string
	// Block counts the blocks before its own, and Line the lines of that block above it that are neither slots nor directives.
	Block, Line int
}

// Detach takes every slot out of a file, so that the rules and the text around them can be merged apart.
func Detach(content []byte) (rest []byte, slots []Loose, err error) {
	file, err := Parse(content)
	if err != nil {
		return nil, nil, err
	}
	for number, b := range file.blocks {
		from, _ := file.inside(b)
		taken := 0
		for _, slot := range file.Slots {
			if b.begin < slot.Open && slot.Close < b.end {
				slots = append(slots, Loose{slot.ID, slot.Body, number, max(slot.Open-from-1-taken, 0)})
				taken += slot.Close - slot.Open + 1
			}
		}
	}
	for _, slot := range slices.Backward(file.Slots) {
		file.lines = slices.Delete(file.lines, slot.Open-1, slot.Close)
	}
	return file.bytes(), slots, nil
}

// HasBlock reports whether content holds a block, or the damaged remains of one.
func HasBlock(content []byte) bool {
	if !bytes.Contains(content, []byte(BeginMarker)) {
		return false
	}
	file, err := Parse(content)
	return err != nil || len(file.blocks) > 0
}

// WithBlock gives a file that has no block an empty one, where its first rule would go.
func WithBlock(content []byte) ([]byte, error) {
	file, err := Parse(content)
	if err != nil || len(file.blocks) > 0 {
		return content, err
	}
	return file.withPairs(nil, Layout{}), nil
}

// Attach puts slots back, in the order given, as near as it can to where they stood.
func Attach(rest []byte, slots []Loose) (content []byte, err error) {
	if len(slots) == 0 {
		return rest, nil
	}
	if content, err = WithBlock(rest); err != nil {
		return nil, err
	}
	file, err := Parse(content)
	if err != nil {
		return nil, err
	}
	pairs := map[int][]string{} // by the index of the line that they go before
	edits := make([]Edit, len(slots))
	for i, slot := range slots {
		from, to := file.inside(file.blocks[min(slot.Block, len(file.blocks)-1)])
		at := min(from+slot.Line, to)
		pairs[at] = append(pairs[at], openMarker(slot.ID), closeMarker(slot.ID))
		edits[i] = Edit{ID: slot.ID, To: slot.Body}
	}
	for at := len(file.lines) - 1; at > 0; at-- {
		if len(pairs[at]) > 0 {
			content = file.splice(at, at, pairs[at], ending(file.lines[at-1]))
		}
	}
	return Fill(content, edits)
}
