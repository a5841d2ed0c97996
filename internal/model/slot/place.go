package slot

import (
	"hash/crc32"
	"slices"
)

// Writer is the clone that adds a rule. Git reports a conflict when two clones add lines at one place,
// so each clone adds its rules at a place of its own. The zero value adds them at the end.
type Writer struct {
	// Clone picks the place for the first rule that the clone adds to a block.
	Clone string `json:"clone,omitempty"`
	// Slots are those that it has added before.
	Slots []string `json:"slots,omitempty"`
}

// placeFor returns the index of the line before which a writer's new slots go: after its own last one,
// or else before some other. The end of the block belongs to whoever wrote the last slot.
func (f *File) placeFor(writer Writer, b block) int {
	from, to := f.inside(b)
	slots := slices.DeleteFunc(slices.Clone(f.Slots), func(s Slot) bool { return s.Open <= from || s.Close > to })
	if writer.Clone == "" || len(slots) == 0 {
		return to
	}
	for _, slot := range slices.Backward(slots) {
		if slices.Contains(writer.Slots, slot.ID) {
			return slot.Close
		}
	}
	chosen := crc32.ChecksumIEEE([]byte(writer.Clone)) % uint32(len(slots))
	return slots[chosen].Open - 1
}
