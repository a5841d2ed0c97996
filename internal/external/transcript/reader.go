package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hone/internal/model/step"
	"hone/internal/text/textfile"
)

// mostPending bounds the calls that wait for a result, since an interrupted one never gets it.
const mostPending = 256

// Reader follows one conversation. Its exported fields are all that it takes to resume.
type Reader struct {
	Session string
	// Parent is the conversation that this one was forked from. While Copying, the lines are the parent's history.
	Parent  string
	Copying bool
	// Dir is where the conversation started.
	Dir string
	// Remote and Branch are those of the repository there, if the host recorded them.
	Remote, Branch string
	// At is the time of the last line that gave one.
	At time.Time
	// Before is what the agent last said or did.
	Before  string
	Pending []Pending
	// Queued holds what the user typed while the agent was at work, until the agent is given it.
	Queued []step.Step
	// Dequeued holds the queued turns that were recorded, since a later line may repeat them.
	Dequeued []step.Step
	// Prompted means that the conversation has had a prompt.
	Prompted bool
	// OwnCall means that the conversation is hone's own call of a model.
	OwnCall bool
	// Scripted means that a program started the conversation and gives its prompts.
	Scripted bool
	// Itemised means that the calls made by the agent's scripts have lines of their own.
	Itemised bool
	// Scheduled means that the current turn was started by a cron job or a heartbeat. Failed means that a call failed in such a turn.
	Scheduled, Failed bool
	// Delegated means that the prompts come from another agent, Unattended from a schedule, and Group from anyone in a chat.
	Delegated, Unattended, Group bool
	// Main means that the conversation is the owner's own, whether or not OpenClaw marks them as such.
	Main bool

	// said counts like turns. It is nil in a reader that was resumed.
	said  map[string]int
	found Found
}

// Pending is a call that has no result yet.
type Pending struct {
	Call step.Step
	// Process is the host's number for a command that it left running.
	Process string
	// Script names the script that made the call, and whose output will report it.
	Script string
}

// Found is what one line holds.
type Found struct {
	Steps []step.Step
	// Foreign counts the prompts of other agents and of other people in a group chat.
	Foreign int
	// Scheduled counts the steps of cron jobs and heartbeats that were left out.
	Scheduled int
	// Scripted counts the prompts that a script gave.
	Scripted int
	// OwnCall counts the steps of hone's own call of a model.
	OwnCall int
}

// NewReader starts at the top of a transcript. The session is used until a line names one.
func NewReader(session string) *Reader {
	return &Reader{Session: session, said: map[string]int{}}
}

// Read takes the next line. Types of line that it does not know hold nothing.
func (r *Reader) Read(line []byte, readLine LineReader) (found Found, err error) {
	r.found = Found{}
	if !utf8.Valid(line) {
		line = []byte(textfile.Repair(string(line)))
	}
	err = readLine(r, line)
	return r.found, err
}

// Emit records a finished step. Of a scheduled turn it records only the calls from the first failure on.
func (r *Reader) Emit(s step.Step) {
	if r.OwnCall {
		r.found.OwnCall++
		return
	}
	s.At = r.At
	s.Dir = r.Dir
	s.Session = r.currentSession()
	s.Parent = r.Parent
	if r.Scheduled || r.Unattended {
		r.Failed = s.Kind == step.Call && (r.Failed || s.Exit != 0)
		if !r.Failed {
			r.found.Scheduled++
			return
		}
		s.Session = step.ScheduledSession(s.Session)
	}
	r.found.Steps = append(r.found.Steps, s)
}

// currentSession is the conversation in which the current line first happened.
func (r *Reader) currentSession() string {
	if r.Copying {
		return r.Parent
	}
	return r.Session
}

// Sender says who sent a prompt.
type Sender int

// The senders.
const (
	User   Sender = iota // the user, or the host in the user's name
	Other                // another agent, or another person in a group chat
	Script               // a program that started the agent with no person present
)

// Prompt takes a message in the user's name.
func (r *Reader) Prompt(id, text string, sender Sender) {
	typed := step.Typed(text)
	r.OwnCall = r.OwnCall || (!r.Prompted && step.IsBrief(text))
	r.Prompted = r.Prompted || typed != ""
	r.Scheduled = step.Scheduled(text) || (r.Scheduled && typed == "")
	switch {
	case r.Scheduled || r.OwnCall:
		r.Emit(step.Step{Kind: step.Turn})
	case sender == Other || r.Delegated:
		r.found.Foreign++
	case sender == Script || r.Scripted:
		r.found.Scripted++
	default:
		r.emitTurn(id, typed)
	}
}

func (r *Reader) emitTurn(id, typed string) {
	turn := step.Step{Kind: step.Turn, ID: id, Session: r.currentSession(), Text: typed, Before: r.Before}
	if r.said != nil && typed != "" {
		r.said[turn.Likeness()]++
		turn.Nth = r.said[turn.Likeness()]
	}
	r.Emit(turn)
}

// Reply takes a message of the agent's.
func (r *Reader) Reply(message Content) {
	r.Before = cmp.Or(strings.TrimSpace(message.Text()), r.Before)
	for _, b := range message {
		switch b.Type {
		case "tool_use":
			r.Start(b.ID, step.ActionOf(b.Name, b.Input))
		case "toolCall":
			r.Start(b.ID, step.ActionOf(b.Name, b.Arguments))
		}
	}
}

// Start notes a call that waits for its result.
func (r *Reader) Start(id string, action step.Action) {
	r.Finish(id)
	oldest := max(len(r.Pending)+1-mostPending, 0)
	r.Pending = append(r.Pending[oldest:], Pending{Call: step.Step{Kind: step.Call, ID: id, Action: action}})
	r.Before = action.String()
}

// Finish stops waiting for a call, and returns it.
func (r *Reader) Finish(id string) (call step.Step, found bool) {
	at := slices.IndexFunc(r.Pending, func(p Pending) bool { return p.Call.ID == id })
	if at < 0 {
		return step.Step{Kind: step.Call, ID: id}, false
	}
	call = r.Pending[at].Call
	r.Pending = slices.Delete(r.Pending, at, at+1)
	return call, true
}

// LeaveRunning waits on for a call whose result says only that it has started.
func (r *Reader) LeaveRunning(call step.Step, process string) {
	r.Pending = append(r.Pending, Pending{Call: call, Process: process})
}

// FinishProcess stops waiting for a command that was left running, and returns it.
func (r *Reader) FinishProcess(process string) (call step.Step, found bool) {
	for _, p := range r.Pending {
		if p.Process == process && process != "" {
			return r.Finish(p.Call.ID)
		}
	}
	return call, false
}

// ExitOf is the status of a call that is only known to have failed or not.
func ExitOf(failed bool) int {
	if failed {
		return 1
	}
	return 0
}
