// Package transcript reads the steps of a conversation from the records that hosts keep of it.
package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"hone/internal/step"
	"hone/internal/textfile"
)

// Format is a kind of transcript. Each is named after its host.
type Format string

// The formats.
const (
	ClaudeCode Format = "claude-code"
	Codex      Format = "codex"
	OpenClaw   Format = "openclaw"
	// Own is hone's own event lines, which are not read here.
	Own Format = "hone"
)

// Hosts lists the formats that a Reader reads.
func Hosts() []Format { return []Format{ClaudeCode, Codex, OpenClaw} }

// Sniff tells the format from one line, or returns "" if the line could be from any.
func Sniff(line []byte) Format {
	var has struct {
		Type                                           string
		Message, Payload, Event, TraceSchema, ParentID present
		SessionID, UUID, LeafUUID, MessageID, ID       present
	}
	if decode(line, &has) != nil {
		return ""
	}
	switch kind := strings.ToLower(strings.TrimSpace(has.Type)); {
	case kind == "run", kind == "log", kind == "user" && !bool(has.Message), kind == "reset" && !bool(has.ParentID):
		return Own
	case bool(has.Payload):
		return Codex
	case bool(has.TraceSchema), kind == "" && bool(has.Event), kind == "session" && bool(has.ID), kind == "message" && bool(has.Message), bool(has.ParentID):
		return OpenClaw
	case kind != "" && bool(has.SessionID || has.UUID || has.LeafUUID || has.MessageID || has.Message):
		return ClaudeCode
	}
	return ""
}

// IsRecord reports whether a line is a JSON object, of whatever type.
func IsRecord(line []byte) bool { return decode(line, new(struct{})) == nil }

// present notes that a field is there, and holds none of it.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// mostPending bounds the calls that wait for a result, since an interrupted one never gets it.
const mostPending = 256

// Reader follows one conversation. Its exported fields are all that it takes to resume.
type Reader struct {
	Format  Format
	Session string
	// Dir is where the conversation started.
	Dir string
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
func NewReader(format Format, session string) *Reader {
	return &Reader{Format: format, Session: session, said: map[string]int{}}
}

// Read takes the next line. Types of line that it does not know hold nothing.
func (r *Reader) Read(line []byte) (found Found, err error) {
	r.found = Found{}
	if !utf8.Valid(line) {
		line = []byte(textfile.Repair(string(line)))
	}
	switch r.Format {
	case ClaudeCode:
		err = r.claudeCode(line)
	case Codex:
		err = r.codex(line)
	default:
		err = r.openClaw(line)
	}
	return r.found, err
}

// decode passes over fields of an unexpected type, since hosts change their formats without notice.
func decode(line []byte, into any) error {
	if !bytes.HasPrefix(line, []byte("{")) {
		return errors.New("not a JSON object; a transcript has one on each line")
	}
	err := json.Unmarshal(line, into)
	if _, onlyType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !onlyType {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return nil
}

// stamp is a time as text or as milliseconds. One that cannot be read is zero.
type stamp struct{ time.Time }

func (s *stamp) UnmarshalJSON(data []byte) error {
	var text string
	var millis int64
	if json.Unmarshal(data, &text) == nil {
		s.Time, _ = textfile.ParseTime(text)
	} else if json.Unmarshal(data, &millis) == nil {
		s.Time = time.UnixMilli(millis).UTC()
	}
	if s.Year() < 2000 || s.Year() > 9999 {
		s.Time = time.Time{}
	}
	return nil
}

// status is an exit code, as a number or as text.
type status struct {
	code  int
	given bool
}

func (s *status) UnmarshalJSON(data []byte) error {
	number, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	s.code, s.given = int(number), err == nil
	return nil
}

// block is one part of a message, in any host's layout.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	Arguments json.RawMessage `json:"arguments"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   content         `json:"content"`
}

// content is a list of blocks, which hosts write as a string if it is only text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	// A part of another shape is passed over, as decode does.
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	} else {
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" && strings.HasSuffix(strings.ToLower(b.Type), "text") {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (r *Reader) emit(s step.Step) {
	if r.Scheduled || r.Unattended {
		r.found.Scheduled++
		return
	}
	s.At, s.Session, s.Dir = r.At, r.Session, r.Dir
	r.found.Steps = append(r.found.Steps, s)
}

// prompt takes a message in the user's name.
func (r *Reader) prompt(id, text string, foreign bool) {
	typed := step.Typed(text)
	r.Scheduled = step.Scheduled(text) || r.Scheduled && typed == ""
	if !r.Scheduled && (foreign || r.Delegated) {
		r.found.Foreign++
		return
	}
	turn := step.Step{Kind: step.Turn, ID: id, Session: r.Session, Text: typed, Before: r.Before}
	if r.said != nil && typed != "" {
		r.said[turn.Likeness()]++
		turn.Nth = r.said[turn.Likeness()]
	}
	r.emit(turn)
}

// reply takes a message of the agent's.
func (r *Reader) reply(message content) {
	r.Before = cmp.Or(strings.TrimSpace(message.text()), r.Before)
	for _, b := range message {
		switch b.Type {
		case "tool_use":
			r.start(b.ID, step.ActionOf(b.Name, b.Input))
		case "toolCall":
			r.start(b.ID, step.ActionOf(b.Name, b.Arguments))
		}
	}
}

func (r *Reader) start(id string, action step.Action) {
	r.finish(id)
	r.Pending = append(r.Pending[max(len(r.Pending)+1-mostPending, 0):], Pending{Call: step.Step{Kind: step.Call, ID: id, Action: action}})
	r.Before = action.String()
}

// finish stops waiting for a call, and returns it.
func (r *Reader) finish(id string) (call step.Step, found bool) {
	at := slices.IndexFunc(r.Pending, func(p Pending) bool { return p.Call.ID == id })
	if at < 0 {
		return step.Step{Kind: step.Call, ID: id}, false
	}
	call = r.Pending[at].Call
	r.Pending = slices.Delete(r.Pending, at, at+1)
	return call, true
}

// leaveRunning waits on for a call whose result says only that it has started.
func (r *Reader) leaveRunning(call step.Step, process string) {
	r.Pending = append(r.Pending, Pending{call, process})
}

// finishProcess stops waiting for a command that was left running, and returns it.
func (r *Reader) finishProcess(process string) (call step.Step, found bool) {
	for _, p := range r.Pending {
		if p.Process == process && process != "" {
			return r.finish(p.Call.ID)
		}
	}
	return call, false
}

func exitOf(failed bool) int {
	if failed {
		return 1
	}
	return 0
}
