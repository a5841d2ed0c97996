// Package audit reads the instruction files that a host loads against the history of the agent's calls.
// It changes nothing, and accuses only where a check or git leaves no doubt.
package audit

import (
	"fmt"
	"strings"
	"time"

	"hone/internal/loop/guards"
	"hone/internal/model/guard"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Request says what to audit.
type Request struct {
	// Dir is the folder whose instructions are read. It defaults to the workspace's.
	Dir string
	// Files are read in place of those that the host loads.
	Files []string
	// Days limits the history to the last so many days. 0 reads all of it.
	Days int
}

// Report is the result of an audit.
type Report struct {
	Files        []File
	Instructions []*Instruction
	// Conversations is how many had a command or an edit to which any of the files applied.
	Conversations int
}

// File is an instruction file, and what it costs.
type File struct {
	Path       string `json:"path"`
	Characters int    `json:"characters"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
	// Always means that it is in every prompt, and not only when the agent works on certain paths.
	Always bool `json:"always"`
}

// Instruction is a paragraph or a list item of a file, with what the history says of it.
type Instruction struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Heading is that of its section.
	Heading string `json:"heading,omitempty"`
	// Check is nil if hone cannot judge the instruction.
	Check *guard.Check `json:"check"`
	// Since is when the instruction was written. It is given only beside a check.
	Since time.Time `json:"since,omitzero"`
	// Relevant and Broken count conversations since then. Broken is nil as well for a rule with an exception.
	Relevant *int `json:"relevant"`
	Broken   *int `json:"broken"`
	// Matched counts the conversations with a call that the check stops, whether or not an exception allowed it.
	Matched int `json:"matched,omitempty"`
	// Earlier counts those with such a call before the instruction was written.
	Earlier int `json:"earlier,omitempty"`
	// Examples are the latest calls that the check stops, one from each conversation.
	Examples []Example `json:"examples"`
	// Guard is the command that proposes a guard for the instruction.
	Guard string `json:"guard,omitempty"`
	// GuardedBy is the id of the guard that it has already. Check is then that guard's.
	GuardedBy string `json:"guarded_by,omitempty"`
	// Failing lists the commands that it names and that keep failing.
	Failing []Failure `json:"failing"`
	// Stale lists the paths that it names and that are gone.
	Stale []StalePath `json:"stale"`

	// commands are patterns for what it tells the agent to run.
	commands []string
	source   *source
}

// Example is a call from the history.
type Example struct {
	At      time.Time `json:"at"`
	Session string    `json:"session"`
	// Call is the command or the path at fault.
	Call string `json:"call"`
	// Lacks lists the commands that should have succeeded before it.
	Lacks []string `json:"lacks,omitempty"`
}

// String is the call, after what it lacked.
func (e Example) String() string {
	if len(e.Lacks) == 0 {
		return e.Call
	}
	return "without " + strings.Join(e.Lacks, ", ") + ": " + e.Call
}

// Place is where the instruction stands, as FILE:LINE.
func (i *Instruction) Place() string { return fmt.Sprintf("%s:%d", i.Path, i.Line) }

// Run audits the instructions. The workspace's index must have been read.
func Run(w *workspace.Workspace, request Request) (*Report, error) {
	if request.Days < 0 {
		return nil, problem.Usage("the number of days cannot be negative").Next("give a number of days, or 0 for everything")
	}
	sources, err := findSources(w, request)
	if err != nil {
		return nil, err
	}
	guarded := guards.Load(w)
	report := &Report{Files: []File{}, Instructions: []*Instruction{}}
	for _, s := range sources {
		report.Files = append(report.Files, s.cost())
		report.Instructions = append(report.Instructions, s.instructions(w, guarded)...)
	}
	var from time.Time
	if request.Days > 0 {
		from = w.Now.AddDate(0, 0, -request.Days)
	}
	return report, report.readHistory(w, sources, from)
}

// Checked returns the instructions that hone can judge.
func (r *Report) Checked() (checked []*Instruction) {
	for _, instruction := range r.Instructions {
		if instruction.Check != nil {
			checked = append(checked, instruction)
		}
	}
	return checked
}

// TokensPerPrompt estimates what the files that are always loaded cost.
func (r *Report) TokensPerPrompt() (tokens int) {
	for _, file := range r.Files {
		if file.Always {
			tokens += file.Tokens
		}
	}
	return tokens
}
