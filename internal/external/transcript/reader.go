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
	// Dir is where the conversation started.
	Dir string
	// Remote and Branch are those of the repository there, if the host recorded them.
	Remote, Branch string
	// At is the time of the last line that gave one.
	At time.Time
	// Before is what the agent last said or did.
	Before  string
	Pending []Pending
	// Scheduled means that the current turn was started by a cron job or a heartbeat.
	Scheduled bool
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
}

// Found is what one line holds.
type Found struct {
	Steps []step.Step
	// Foreign counts the prompts of other agents and of other people in a group chat, and Scheduled the steps of cron jobs and heartbeats.
	Foreign, Scheduled int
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

// Emit records a finished step.
func (r *Reader) Emit(s step.Step) {
	if r.Scheduled || r.Unattended {
		r.found.Scheduled++
		return
	}
	s.At = r.At
	s.Session = r.Session
	s.Dir = r.Dir
	r.found.Steps = append(r.found.Steps, s)
}

// Prompt takes a message in the user's name.
func (r *Reader) Prompt(id, text string, foreign bool) {
	typed := step.Typed(text)
	r.Scheduled = step.Scheduled(text) || (r.Scheduled && typed == "")
	if !r.Scheduled && (foreign || r.Delegated) {
		r.found.Foreign++
		return
	}
	turn := step.Step{Kind: step.Turn, ID: id, Session: r.Session, Text: typed, Before: r.Before}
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
	r.Pending = append(r.Pending[max(len(r.Pending)+1-mostPending, 0):], Pending{Call: step.Step{Kind: step.Call, ID: id, Action: action}})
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
	r.Pending = append(r.Pending, Pending{call, process})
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
