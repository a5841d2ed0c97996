package gemini

import (
	"encoding/json"
	"io"

	"hone/internal/external/hookio"
	"hone/internal/model/step"
)

type payload struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`

	Source string `json:"source"`
	Prompt string `json:"prompt"`
	Said   string `json:"prompt_response"`
	Reason string `json:"reason"`

	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response struct {
		LLMContent hookio.Text
		Error      struct{ Message string }
	} `json:"tool_response"`
}

func readEvent(input io.Reader) (hookio.Event, error) {
	var p payload
	err := hookio.Decode(input, &p)
	if err == nil && p.Name == "" {
		err = hookio.MissingField("hook_event_name")
	}
	return p.event(), err
}

func (p *payload) event() hookio.Event {
	e := hookio.Event{Name: p.Name, Audience: hookio.Owner, Transcript: p.Transcript, Step: step.Step{Session: p.Session, Dir: p.Dir}}
	switch p.Name {
	case "SessionStart":
		e.Moment = hookio.Start
		e.Answerable = true
		e.Forgets = p.Source == "clear"
	case "BeforeAgent":
		e.SetPrompt(withoutAttachments(p.Prompt))
	case "BeforeTool":
		e.SetCall(hookio.BeforeCall, "", step.ActionOf(p.Tool, p.Input))
	case "AfterTool":
		e.SetCall(hookio.AfterCall, "", step.ActionOf(p.Tool, p.Input))
		e.Unnamed = true
		e.Unfinished = !setOutcome(&e.Step, string(p.Response.LLMContent), p.Response.Error.Message)
	case "AfterAgent":
		e.Moment = hookio.TurnEnd
		e.Said = p.Said
	case "SessionEnd":
		e.Moment = hookio.End
		e.Reason = p.Reason
	}
	return e
}

type denial struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

func answerOf(e hookio.Event, a hookio.Answer) any {
	if a.Stop {
		return denial{Decision: "deny", Reason: a.Text}
	}
	return hookio.CommandAnswer(e, a)
}
