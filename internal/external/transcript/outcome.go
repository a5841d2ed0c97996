package transcript

import (
	"slices"
	"strings"

	"hone/internal/model/step"
)

// Outcome is how a command ended that its host had left running.
type Outcome struct {
	// Process is the host's name for the command, or the start of that name if it is Shortened.
	Process   string
	Shortened bool
	Exit      int
	Output    string
	// Stopped means that the agent or the user ended it.
	Stopped bool
}

// Ends reports whether this is the outcome of a process.
func (o Outcome) Ends(process string) bool {
	if o.Process == "" {
		return false
	}
	return process == o.Process || (o.Shortened && strings.HasPrefix(process, o.Process))
}

// Complete returns the call that started the command, as if it had waited for the end.
func (o Outcome) Complete(call step.Step) step.Step {
	call.Exit = o.Exit
	call.Output = o.Output
	call.Unwrapped = false
	call.Declined = o.Stopped
	return call
}

// HasRunning reports whether any command was left running.
func (r *Reader) HasRunning() bool {
	return slices.ContainsFunc(r.Pending, func(p Pending) bool { return p.Process != "" })
}

// Conclude records the command that an outcome ends, and reports whether there was one.
func (r *Reader) Conclude(outcome Outcome) bool {
	at := slices.IndexFunc(r.Pending, func(p Pending) bool { return outcome.Ends(p.Process) })
	if at < 0 {
		return false
	}
	call, _ := r.Finish(r.Pending[at].Call.ID)
	r.Emit(outcome.Complete(call))
	return true
}
