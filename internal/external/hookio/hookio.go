// Package hookio describes a hook's call and its answer in the same terms for every host.
package hookio

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// MaxBytes bounds one payload.
const MaxBytes = 16 << 20

// Moment is the point of a conversation at which a hook is called.
type Moment string

// The moments. An event that hone has no use for has none.
const (
	Start         Moment = "start"
	SubagentStart Moment = "start of a subagent"
	Prompt        Moment = "prompt"
	BeforeCall    Moment = "before a call"
	AfterCall     Moment = "after a call"
	Remark        Moment = "remark" // The user typed something with a refusal, or in answer to a question.
	TurnEnd       Moment = "end of a turn"
	Reset         Moment = "reset"
	End           Moment = "end"
)

// Audience is who reads a conversation.
type Audience string

// The audiences. An event that does not tell has none.
const (
	Owner  Audience = "owner"  // the user, alone
	Shared Audience = "shared" // a group, or someone else's chat
)

// Event is one call of a hook, in the same terms for every host.
type Event struct {
	// Name is the host's own word for it.
	Name   string
	Moment Moment
	// Step has the session and the folder, and the call or the prompt if there is one.
	Step step.Step
	// Home is the agent's own workspace, where the host names it.
	Home string
	// Agent tells a sub-agent, which has a context of its own, from the rest of its session.
	Agent string
	// Run names the turn that the event is part of.
	Run string

	Audience Audience
	// FromOwner marks a prompt that the host says the owner sent, whoever else reads it.
	FromOwner bool
	// Unattended marks a prompt that no person typed, and Scheduled a turn that cron or a heartbeat began.
	Unattended, Scheduled bool

	// Scripted marks a prompt that a program gave, and ScriptedIfFirst one that it gave if the conversation starts with it.
	Scripted, ScriptedIfFirst bool
	// Transcript is the conversation's file, where the host names it.
	Transcript string

	// Answerable means that the host passes an answer on to the model.
	Answerable bool
	// Chat means that the host has no opening of its own, and shows an answer to a prompt for one turn only.
	Chat bool
	// Forgets means that the model has lost what it was told before.
	Forgets bool
	// Unfinished marks a call that has no outcome yet.
	Unfinished bool
	// Process is the host's name for an unfinished command, by which a later event gives one of its Outcomes.
	Process string
	// Outcomes are those of commands that earlier calls left running.
	Outcomes []transcript.Outcome
	// Rollout is the file that will have the exit status of a call, if the event does not.
	Rollout string
	// Unnamed marks a call whose id only Transcript has. Its host must have CatchUp.
	Unnamed bool
	// Said is the agent's last message.
	Said string
	// Reason is why the session ended.
	Reason string
}

// SetPrompt makes the event a prompt, with which the host passes an answer on.
func (e *Event) SetPrompt(text string) {
	e.Moment = Prompt
	e.Answerable = true
	e.Step.Kind = step.Turn
	e.Step.Text = text
}

// SetCall makes the event a call, in a host that takes advice only with a call's result.
func (e *Event) SetCall(moment Moment, id string, action step.Action) {
	e.Moment = moment
	e.Answerable = moment == AfterCall
	e.Step.Kind = step.Call
	e.Step.ID = id
	e.Step.Action = action
}

// Answer is what hone has to say. No answer can grant a permission.
type Answer struct {
	Text string
	// Stop keeps a call from running, with Text as the reason.
	Stop bool
}

const reinstall = "a host calls this with JSON on standard input; `hone install HOST` sets that up"

// MissingField is the error for a payload that lacks a field which every one must have.
func MissingField(field string) error {
	return problem.Usage("the payload has no %q", field).Next(reinstall)
}

// Decode reads one payload. It does not wait for the input to close.
func Decode(input io.Reader, into any) error {
	limited := &io.LimitedReader{R: input, N: MaxBytes}
	err := json.NewDecoder(textfile.NewReader(limited)).Decode(into)
	// A host may give one field a new type in any release; the others are still read.
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || (ok && wrong.Field != "") {
		return nil
	}
	switch {
	case limited.N == 0:
		return problem.Refused("the payload is over the limit of %d MB", MaxBytes>>20).Next("`hone ingest --host HOST` reads the step from the transcript")
	case errors.Is(err, io.EOF):
		return problem.Usage("there is no payload").Next(reinstall)
	}
	return problem.Usage("the payload is not a JSON object: %w", err).Next(reinstall)
}

// Write prints an answer that a host has put in its own layout.
func Write(output io.Writer, answer any) error {
	encoder := json.NewEncoder(output)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

// Text is a message's text, which hosts give as a string or as a list of blocks.
type Text string

// UnmarshalJSON reads anything else as no text.
func (c *Text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct{ Text string }
	_ = json.Unmarshal(data, &blocks)
	var texts []string
	for _, block := range blocks {
		if block.Text != "" {
			texts = append(texts, block.Text)
		}
	}
	*c = Text(strings.Join(texts, "\n"))
	return nil
}
