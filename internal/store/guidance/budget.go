package guidance

import (
	"errors"
	"fmt"

	"hone/internal/model/slot"
	"hone/internal/problem"
)

// ErrOverBudget marks a refusal because hone's block would grow too long.
var ErrOverBudget = errors.New("over budget")

// Budget is the size of hone's block before and after a change, in characters.
type Budget struct {
	Before int `json:"before"`
	After  int `json:"after"`
	Limit  int `json:"limit"`
}

// fitBudget decides where the block goes, and refuses a change that grows it
// past its limit. It measures the file on disk, which is what the host reads.
func (e *Editor) fitBudget(plan *Plan, name string, disk []byte, op *operation) error {
	before, err := slot.Parse(disk)
	if err != nil {
		return op.explain(err)
	}
	hostCap := e.Config.Cap(name)
	others := before.Size() - before.BlockSize()
	limit := min(e.Config.BlockBudget, hostCap-others)
	measure := (*slot.File).BlockSize
	if others >= hostCap {
		op.Layout.Within, _ = e.Host.LoadedPart(name, e.Config.Cap(name))
		limit = min(e.Config.BlockBudget, e.Config.OverCapBudget, op.Layout.Within/2)
		measure = (*slot.File).FirstBlockSize
	}
	result, err := op.apply(disk)
	if err != nil {
		return err
	}
	after, err := slot.Parse(result)
	if err != nil {
		return op.explain(err)
	}
	plan.Budget = Budget{measure(before), measure(after), limit}
	if len(op.Layout.Reserve) == 0 {
		return nil
	}
	if others >= hostCap {
		plan.Notes = append(plan.Notes, fmt.Sprintf(
			"%s has %d characters, over the host's cap of %d, so the rule goes in a small block near the top, where the host still reads",
			name, others, hostCap))
	}
	if plan.Budget.After > limit && !isEvenSwap(op.Slots) {
		return problem.Refused("%w: hone's block in %s would take %d characters, and its budget is %d (the host loads %d, and other text takes %d)",
			ErrOverBudget, name, plan.Budget.After, limit, hostCap, others).
			Next("shorten the rule or the file, choose another --target, or raise budget.block")
	}
	return nil
}

// isEvenSwap reports whether edits take out at least as much text as they put in, markers counted.
func isEvenSwap(edits []slot.Edit) bool {
	growth := 0
	for _, edit := range edits {
		growth += len([]rune(edit.To)) - len([]rune(edit.From))
	}
	return growth+slot.PairSize <= 0
}
