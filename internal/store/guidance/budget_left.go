package guidance

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"hone/internal/model/slot"
)

// Room is what is left of a block's budget.
type Room struct {
	// Free is in characters, and is negative if the block is over its budget already.
	Free int
	// lineEnd is how much longer than LF the file's line endings are.
	lineEnd int
}

// Body is what a one-line rule takes between its markers.
func (r Room) Body(body string) int { return utf8.RuneCountInString(body) + 1 + r.lineEnd }

// Cost is what a new one-line rule takes, with its markers.
func (r Room) Cost(body string) int { return r.Body(body) + slot.PairSize + 2*r.lineEnd }

// Room measures what is left in a file's block, not counting the empty markers of the slots in prune.
func (e *Editor) Room(name string, prune []string) (room Room, err error) {
	const probe = "000000"
	disk, err := e.OnDisk(name)
	if err != nil {
		return room, err
	}
	if v := e.pretended[name]; v != nil {
		disk = v.disk
	}
	if bytes.Contains(disk, []byte("\r\n")) {
		room.lineEnd = 1
	}
	var plan Plan
	op := operation{
		Path:   e.RepoPath(name),
		Slots:  []slot.Edit{{ID: probe, To: probe}},
		Layout: slot.Layout{Reserve: []string{probe}, Prune: prune},
	}
	if err := e.fitBudget(&plan, name, disk, &op); err != nil && !errors.Is(err, ErrOverBudget) {
		return room, err
	}
	room.Free = plan.Budget.Limit - plan.Budget.After + room.Cost(probe)
	return room, nil
}
