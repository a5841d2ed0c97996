package pi

import (
	"encoding/json"
	"io"

	"hone/internal/external/hookio"
	"hone/internal/external/host/openclaw"
	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

// payload is one event of pi's extension API, as hone's extension passes it on.
type payload struct {
	Event struct {
		Type, Reason, Prompt, MessageType string

		ToolName, ToolCallID string
		Input                json.RawMessage
		Content              hookio.Text
		IsError              bool

		Messages []struct {
			Role    string
			Content hookio.Text
		}
	}
	Ctx struct{ Cwd, SessionID, SessionFile string }
}

func readEvent(input io.Reader) (hookio.Event, error) {
	var p payload
	err := hookio.Decode(input, &p)
	if err == nil && p.Event.Type == "" {
		err = hookio.MissingField("event")
	}
	return p.event(), err
}

func (p *payload) event() hookio.Event {
	given := p.Event
	e := hookio.Event{
		Name: given.Type, Audience: hookio.Owner, Transcript: p.Ctx.SessionFile,
		Step: step.Step{Session: p.Ctx.SessionID, Dir: p.Ctx.Cwd},
	}
	switch given.Type {
	case "session_start", "session_compact":
		e.Moment = hookio.Start
		e.Answerable = true
		e.Forgets = given.Type == "session_compact"
	case "before_agent_start":
		e.SetPrompt(given.Prompt)
		e.Unattended = given.MessageType != "" && given.MessageType != "user"
	case "tool_call":
		e.SetCall(hookio.BeforeCall, given.ToolCallID, step.ActionOf(given.ToolName, given.Input))
	case "tool_result":
		e.SetCall(hookio.AfterCall, given.ToolCallID, step.ActionOf(given.ToolName, given.Input))
		e.Step.Output = string(given.Content) // Its last line has the exit status.
		e.Step.Exit = transcript.ExitOf(given.IsError)
		e.Step.Declined = given.IsError && openclaw.NeverRan(given.ToolName, e.Step.Output)
	case "agent_end":
		e.Moment = hookio.TurnEnd
		for _, message := range given.Messages {
			if message.Role == "assistant" {
				e.Said = string(message.Content)
			}
		}
	case "session_shutdown":
		e.Moment = hookio.End
		e.Reason = given.Reason
	}
	return e
}
