package copilot

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"hone/internal/external/hookio"
	"hone/internal/model/step"
	"hone/internal/text/jsonedit"
	"hone/internal/text/shell"
)

type handler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash"`
	PowerShell string `json:"powershell"`
	TimeoutSec int    `json:"timeoutSec"`
}

// hooksFile has each command exit 0 whatever happens, since Copilot CLI blocks a call whose hook fails.
func hooksFile(binary string) []byte {
	const arguments = " hook " + name
	call := []handler{{
		Type:       "command",
		Bash:       shell.Path(binary) + arguments + "; exit 0",
		PowerShell: "try { & '" + strings.ReplaceAll(binary, "'", "''") + "'" + arguments + " } catch {}; exit 0",
		TimeoutSec: 5,
	}}
	file := struct {
		Version int                  `json:"version"`
		Hooks   map[string][]handler `json:"hooks"`
	}{1, map[string][]handler{}}
	for _, event := range []string{"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure", "agentStop", "sessionEnd"} {
		file.Hooks[event] = call
	}
	content, _ := jsonedit.Encode(file, "  ") // These types can always be encoded.
	return append(content, '\n')
}

// payload does not name its event, which shows in the fields that it has.
type payload struct {
	SessionID, Cwd             string
	Source, StopReason, Reason string
	Prompt                     *string

	ToolName   string
	ToolArgs   json.RawMessage
	ToolResult *struct{ ResultType, TextResultForLLM string }
	Error      *hookio.Text
}

func readEvent(input io.Reader) (hookio.Event, error) {
	var p payload
	if err := hookio.Decode(input, &p); err != nil {
		return hookio.Event{}, err
	}
	if p.SessionID == "" {
		return hookio.Event{}, hookio.MissingField("sessionId")
	}
	return p.event(), nil
}

func (p *payload) event() hookio.Event {
	e := hookio.Event{
		Audience:   hookio.Owner,
		Transcript: filepath.Join(sessionsDir(home()), filepath.Base(p.SessionID), "events.jsonl"),
		Step:       step.Step{Session: p.SessionID, Dir: p.Cwd},
	}
	switch {
	case p.ToolName != "":
		p.call(&e)
	case p.Prompt != nil:
		e.Name = "userPromptSubmitted"
		e.SetPrompt(*p.Prompt)
	case p.Source != "":
		e.Name = "sessionStart"
		e.Moment = hookio.Start
		e.Answerable = true
	case p.StopReason != "":
		e.Name = "agentStop"
		e.Moment = hookio.TurnEnd
	case p.Reason != "":
		e.Name = "sessionEnd"
		e.Moment = hookio.End
		e.Reason = p.Reason
	}
	return e
}

func (p *payload) call(e *hookio.Event) {
	action := actionOf(p.ToolName, p.ToolArgs)
	if p.ToolResult == nil && p.Error == nil {
		e.Name = "preToolUse"
		e.SetCall(hookio.BeforeCall, "", action)
		return
	}
	e.SetCall(hookio.AfterCall, "", action)
	e.Unnamed = true
	if p.Error != nil {
		e.Name = "postToolUseFailure"
		e.Step.Exit = 1
		e.Step.Output = string(*p.Error)
		return
	}
	e.Name = "postToolUse"
	result := readResult(p.ToolResult.TextResultForLLM)
	e.Step.Output = result.output
	e.Step.Declined = isRefusal(p.ToolResult.ResultType)
	if action.Command != "" {
		e.Step.Exit = result.exit
		e.Unfinished = !result.exited
	}
}

type answer struct {
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

func answerOf(_ hookio.Event, a hookio.Answer) any {
	if a.Stop {
		return answer{Decision: "deny", Reason: a.Text}
	}
	return answer{Context: a.Text}
}
