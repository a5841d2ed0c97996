// Package step describes what happens in a conversation in the same way for every host,
// so that a hook and a transcript that saw one thing report one thing.
package step

import (
	"strings"
	"time"
	"unicode"

	"hone/internal/model/event"
)

// Kind says what sort of step it is.
type Kind string

// The kinds of step.
const (
	Call  Kind = "call"  // a tool call that has finished
	Turn  Kind = "turn"  // something that a person typed
	Reset Kind = "reset" // the conversation started afresh under the same id
)

// Step is one thing that happened in a conversation.
type Step struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	// Session is the host's own id of the conversation, unchanged.
	Session string `json:"session,omitempty"`
	// Parent is the conversation that this one was forked from, where the host names it. It is not stored.
	Parent string `json:"-"`
	// ID is the host's own id of the call or message, where it gives one.
	ID      string `json:"id,omitempty"`
	Project string `json:"project,omitempty"`
	// Folder is where in the project the agent was working; "" is its top.
	Folder string `json:"folder,omitempty"`
	// Dir is where the agent was working. It is not stored.
	Dir string `json:"dir,omitempty"`

	Action
	// Exit is a command's status. Any other tool has 1 for a failure.
	Exit   int    `json:"exit,omitempty"`
	Output string `json:"output,omitempty"`
	// Unwrapped means that Output is the call's own, with nothing of the host's around it.
	Unwrapped bool `json:"unwrapped,omitempty"`
	// Declined marks a call that the user or a hook stopped.
	Declined bool `json:"declined,omitempty"`

	Text string `json:"text,omitempty"`
	// Before is what the agent last said or did before the turn.
	Before string `json:"before,omitempty"`
	// Nth is how often the conversation has now had these very words, or 0 if the reader cannot know.
	Nth int `json:"nth,omitempty"`
}

// Ids this long are random. Some providers number their calls from zero in each reply.
const uniqueIDLength = 20

// EventID is the step's id in the ledger. Take it after redaction.
func (s Step) EventID() string {
	id := s.plainID()
	switch {
	case s.HasUniqueID(): // The same in a conversation that was resumed or forked under a new id.
		return event.SourceID("step", string(s.Kind), id)
	case id != "":
		return event.SourceID("step", string(s.Kind), s.Session, id, s.Command, s.Tool, s.Input)
	}
	return event.SourceID("step", string(s.Kind), s.Session, s.At.UTC().Format(time.RFC3339Nano), s.Command, s.Tool, s.Input, s.Text)
}

// KeepsOutput reports whether a call's output is of use: it failed, or its exit code could hide a failure.
func (s Step) KeepsOutput() bool { return s.Exit != 0 || s.Masked() }

// HasUniqueID reports whether the host's id alone tells the step from those of other conversations.
func (s Step) HasUniqueID() bool { return len(s.plainID()) >= uniqueIDLength }

// plainID drops the punctuation of the host's id, as hosts do in some of its copies.
func (s Step) plainID() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s.ID)
}

// ScheduledSession is the session of the calls that a cron job or a heartbeat makes in a conversation.
// They are kept apart, or a heartbeat that fails every hour would never let the owner's session end.
func ScheduledSession(conversation string) string { return conversation + ":scheduled" }

// Likeness is equal for turns of one conversation that have the same words, and for its resets.
// Hooks are given no id for those, so they are matched with a transcript's by likeness and time.
func (s Step) Likeness() string {
	return event.SourceID("like", string(s.Kind), s.Session, strings.Join(strings.Fields(s.Text), " "))
}
