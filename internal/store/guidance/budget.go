package guidance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"hone/internal/model/change"
	"hone/internal/model/config"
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

// ProjectFileCap is how many characters of a project's rules a hook delivers. Claude Code cuts a hook's answer at 10,000.
const ProjectFileCap = 8000

// KeepsProjectFiles reports whether each project's rules have a file of their own. That takes a
// coding agent's hook to deliver it; any other host loads only the usual files.
func (e *Editor) KeepsProjectFiles() bool {
	return e.Config.Kind == config.Personal && e.Host.Setup != nil
}

// IsProjectFile reports whether a file holds the rules of one project.
func (e *Editor) IsProjectFile(name string) bool {
	return e.KeepsProjectFiles() && change.IsProjectFile(name)
}

// ProjectFiles lists the files of projects' rules that are on disk.
func (e *Editor) ProjectFiles() []string {
	if !e.KeepsProjectFiles() {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(e.Dir), change.ProjectsFolder+"/*.md") // It fails only on a malformed pattern.
	return names
}

// Cap is how many characters of a file reach the agent, by the settings. CapOf also allows for hosts that count bytes.
func (e *Editor) Cap(name string) int {
	if e.IsProjectFile(name) {
		return ProjectFileCap
	}
	return e.Config.Cap(name)
}

// BlockBudget returns the characters that hone's block may take in a file, and the setting that says so.
func (e *Editor) BlockBudget(name string) (characters int, setting string) {
	if e.IsProjectFile(name) {
		return e.Config.ProjectBudget, "budget.project"
	}
	return e.Config.BlockBudget, "budget.block"
}

// fitBudget decides where the block goes, and refuses a change that grows it
// past its limit. It measures the file on disk, which is what the host reads.
func (e *Editor) fitBudget(plan *Plan, name string, disk []byte, op *operation) error {
	before, err := slot.Parse(disk)
	if err != nil {
		return op.explain(err)
	}
	fileCap := e.CapOf(name, disk)
	hostCap := fileCap.Characters
	budget, setting := e.BlockBudget(name)
	others := before.Size() - before.BlockSize()
	limit := min(budget, hostCap-others)
	measure := (*slot.File).BlockSize
	overCap := others >= hostCap
	if overCap {
		op.Layout.Within, _ = e.LoadedPart(name, fileCap)
		limit = min(budget, e.Config.OverCapBudget, op.Layout.Within/2)
		measure = (*slot.File).FirstBlockSize
		if e.Config.OverCapBudget < budget {
			setting = "budget.over_cap"
		}
	}
	result, err := op.apply(disk)
	if err != nil {
		return err
	}
	after, err := slot.Parse(result)
	if err != nil {
		return op.explain(err)
	}
	if !overCap {
		others += after.DirectiveSize() - before.DirectiveSize()
		hostCap = e.CapOf(name, result).Characters
		limit = min(limit, hostCap-others)
	}
	plan.Budget = Budget{measure(before), measure(after), limit}
	if len(op.Layout.Reserve) == 0 {
		return nil
	}
	if overCap {
		plan.Notes = append(plan.Notes, fmt.Sprintf(
			"%s has %s, so the rule goes in a small block near the top, where the host still reads",
			name, fileCap.Excess()))
	}
	if plan.Budget.After > limit && !isEvenSwap(op.Slots) {
		return problem.Refused("%w: hone's block in %s would take %d characters, and its budget is %d (the host loads %d, and other text takes %d)",
			ErrOverBudget, name, plan.Budget.After, limit, hostCap, others).
			Next("shorten the rule or the file, choose another --target, or raise %s", setting)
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
