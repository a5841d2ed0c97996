package cursor

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"hone/internal/external/hookio"
	"hone/internal/model/step"
)

type payload struct {
	Name         string   `json:"hook_event_name"`
	Conversation string   `json:"conversation_id"`
	Session      string   `json:"session_id"`
	Roots        []string `json:"workspace_roots"`
	Dir          string   `json:"cwd"`

	Prompt string `json:"prompt"`
	Reason string `json:"reason"`

	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	Call  string          `json:"tool_use_id"`
	// Output is JSON in a string.
	Output      string `json:"tool_output"`
	Error       string `json:"error_message"`
	FailureType string `json:"failure_type"`
	Interrupted bool   `json:"is_interrupt"`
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
	e := hookio.Event{Name: p.Name, Audience: hookio.Owner, Step: step.Step{Session: cmp.Or(p.Conversation, p.Session), Dir: p.folder()}}
	switch p.Name {
	case "sessionStart":
		e.Moment = hookio.Start
		e.Answerable = true
	case "beforeSubmitPrompt":
		e.SetPrompt(p.Prompt)
		e.Answerable = false
	case "preToolUse":
		e.SetCall(hookio.BeforeCall, p.Call, step.ActionOf(p.Tool, p.Input))
	case "postToolUse":
		e.SetCall(hookio.AfterCall, p.Call, step.ActionOf(p.Tool, p.Input))
		p.setOutcome(&e)
	case "postToolUseFailure":
		e.SetCall(hookio.AfterCall, p.Call, step.ActionOf(p.Tool, p.Input))
		e.Answerable = false
		e.Step.Output = p.Error
		e.Step.Exit = cmp.Or(hookio.StatedExit(p.Error), 1)
		e.Step.Declined = p.Interrupted || p.FailureType == "permission_denied"
	case "stop":
		e.Moment = hookio.TurnEnd
	case "sessionEnd":
		e.Moment = hookio.End
		e.Reason = p.Reason
	}
	return e
}

// folder is where the agent works. The hook itself runs in Cursor's own folder.
func (p *payload) folder() string {
	dir := p.Dir
	if dir == "" && len(p.Roots) > 0 {
		dir = p.Roots[0]
	}
	if isDrivePath := strings.Index(dir, ":/") == len("/c"); isDrivePath { // Windows has /c:/shop.
		return dir[1:]
	}
	return dir
}

func (p *payload) setOutcome(e *hookio.Event) {
	if e.Step.Command == "" {
		return
	}
	var result struct {
		ExitCode               *int
		Output, Stdout, Stderr string
	}
	_ = json.Unmarshal([]byte(p.Output), &result) // A result with no status is not counted.
	e.Unfinished = result.ExitCode == nil
	e.Step.Exit = *cmp.Or(result.ExitCode, new(0))
	e.Step.Output = cmp.Or(result.Output, strings.TrimSpace(result.Stdout+"\n"+result.Stderr))
}

type answer struct {
	Context    string `json:"additional_context,omitempty"`
	Permission string `json:"permission,omitempty"`
	Reason     string `json:"agent_message,omitempty"`
}

func answerOf(_ hookio.Event, a hookio.Answer) any {
	if a.Stop {
		return answer{Permission: "deny", Reason: a.Text}
	}
	return answer{Context: a.Text}
}
