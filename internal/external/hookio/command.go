package hookio

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"hone/internal/model/step"
)

// commandPayload is what Claude Code and Codex send. They share its layout, and differ in how a failure shows.
type commandPayload struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Agent      string `json:"agent_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`

	Source string `json:"source"`
	Prompt Text   `json:"prompt"`
	Said   Text   `json:"last_assistant_message"`
	Reason string `json:"reason"`

	commandCall
	Batch []commandCall `json:"tool_calls"`
}

// commandCall is a tool call and what came of it.
type commandCall struct {
	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"tool_input"`
	Call        string          `json:"tool_use_id"`
	Response    response        `json:"tool_response"`
	Error       Text            `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
}

// response is what a tool returned: bare text, or an object.
type response struct {
	step.Answers
	Stdout, Stderr, Content Text
	Interrupted, IsError    bool
	Exit                    *int   `json:"exit_code"`
	BackgroundTask          string `json:"backgroundTaskId"`
}

// UnmarshalJSON takes what it knows from any value, since each tool has a shape of its own.
func (r *response) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return r.Content.UnmarshalJSON(data)
	}
	type fields response
	_ = json.Unmarshal(data, (*fields)(r))
	return nil
}

func (r response) text() string {
	return cmp.Or(string(r.Content), strings.TrimSpace(string(r.Stdout+"\n"+r.Stderr)))
}

// ExitFinder sets the outcome of a finished call whose payload gives none. transcript is the conversation's file.
type ExitFinder func(e *Event, transcript string)

// ReadCommandHook reads a payload in the layout that Claude Code began and other hosts copied.
// With no findExit, a call that shows no failure succeeded.
func ReadCommandHook(input io.Reader, findExit ExitFinder) (Event, error) {
	var p commandPayload
	err := Decode(input, &p)
	if err == nil && p.Name == "" {
		err = MissingField("hook_event_name")
	}
	return p.event(findExit), err
}

func (p commandPayload) event(findExit ExitFinder) Event {
	e := Event{Name: p.Name, Agent: p.Agent, Audience: Owner, Transcript: p.Transcript, Step: step.Step{Session: p.Session, Dir: p.Dir}}
	switch p.Name {
	case "SessionStart":
		e.Moment = Start
		e.Answerable = true
		e.Forgets = p.Source == "compact" || p.Source == "clear"
	case "SubagentStart":
		e.Moment = SubagentStart
		e.Answerable = true
	case "UserPromptSubmit":
		e.Moment = Prompt
		e.Answerable = true
		e.Unattended = p.Agent != ""
		e.Step.Kind = step.Turn
		e.Step.Text = string(p.Prompt)
	case "PreToolUse":
		e.Moment = BeforeCall
		e.Answerable = true
		p.call(&e.Step)
	case "PostToolUse":
		e.Moment = AfterCall
		e.Answerable = true
		p.call(&e.Step)
		p.outcome(&e, findExit)
		if words, question := p.Response.Typed(); words != "" {
			e.SetRemark(p.Call, words, question)
		}
	case "PostToolUseFailure":
		e.Moment = AfterCall
		e.Answerable = true
		p.call(&e.Step)
		e.Step.Output = cmp.Or(string(p.Error), p.Response.text())
		e.Step.Declined = p.Interrupted
		e.Step.Exit = cmp.Or(StatedExit(e.Step.Output), 1)
	case "PostToolBatch": // The only event that holds the words typed with a refusal.
		p.refusal(&e)
	case "Stop": // An answer here would make the agent carry on.
		e.Moment = TurnEnd
		e.Said = string(p.Said)
	case "SessionEnd":
		e.Moment = End
		e.Reason = p.Reason
	}
	return e
}

// refusal finds the words that were typed with a refused call.
func (p commandPayload) refusal(e *Event) {
	for _, call := range p.Batch {
		if words := step.RefusalWords(call.Response.text()); words != "" {
			e.SetRemark(call.Call, words, step.ActionOf(call.Tool, call.Input).String())
			return
		}
	}
}

// SetRemark gives the turn the id of the call that it answers, as the reader of transcripts does.
func (e *Event) SetRemark(call, words, before string) {
	e.Moment = Remark
	e.Answerable = false
	e.Step = step.Step{Kind: step.Turn, Session: e.Step.Session, Dir: e.Step.Dir, ID: call, Text: words, Before: before}
}

func (p commandPayload) call(s *step.Step) {
	s.Kind = step.Call
	s.ID = p.Call
	s.Action = step.ActionOf(p.Tool, p.Input)
}

func (p commandPayload) outcome(e *Event, findExit ExitFinder) {
	s := &e.Step
	r := p.Response
	s.Output = r.text()
	s.Declined = r.Interrupted
	e.Unfinished = r.BackgroundTask != ""
	e.Process = r.BackgroundTask
	switch {
	case r.Exit != nil:
		s.Exit = *r.Exit
	case r.IsError:
		s.Exit = 1
	case findExit != nil:
		findExit(e, p.Transcript)
	}
}

// StatedExit reads the status that a host put at the start of an output, or is 0.
func StatedExit(output string) (exit int) {
	const openingBytes = 60
	for _, format := range []string{"Exit code %d", "Exit code: %d", "Error: Exit code %d", "Command failed with exit code %d"} {
		if _, err := fmt.Sscanf(output[:min(len(output), openingBytes)], format, &exit); err == nil {
			break
		}
	}
	return exit
}

type commandAnswer struct {
	Output struct {
		Event    string `json:"hookEventName"`
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
	} `json:"hookSpecificOutput"`
}

// CommandAnswer lays an answer out for the hosts that ReadCommandHook reads.
func CommandAnswer(e Event, a Answer) any {
	var answer commandAnswer
	answer.Output.Event = e.Name
	if a.Stop {
		answer.Output.Decision = "deny"
		answer.Output.Reason = a.Text
	} else {
		answer.Output.Context = a.Text
	}
	return answer
}
