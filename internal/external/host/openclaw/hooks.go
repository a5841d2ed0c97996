package openclaw

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/hookio"
	"hone/internal/model/step"
	"hone/internal/text/strutil"
)

// payload is one callback of OpenClaw's plugin API, as hone's plugin passes it on.
type payload struct {
	Hook  string
	Event struct {
		SessionID, SessionKey, RunID, Reason string

		Prompt   hookio.Text
		Messages []payloadMessage

		ToolName, ToolCallID, Cwd string
		Params, Args              json.RawMessage
		IsError                   bool
		Error                     hookio.Text
		Result                    struct {
			Content hookio.Text
			Details struct {
				Status, Cwd, SessionID, Aggregated string
				ExitCode                           *int
				Error                              errorDetail
			}
		}
	}
	Ctx struct {
		AgentID, SessionID, SessionKey, RunID, WorkspaceDir, Trigger, ChatType, ChatID string

		InputProvenance struct{ Kind string }
		SenderIsOwner   *bool
		Requester       struct{ SenderIsOwner *bool }
	}
}

type payloadMessage struct {
	Role    string
	Content hookio.Text
	Notes   struct{ SenderIsOwner *bool } `json:"__openclaw"`
}

func readEvent(input io.Reader) (hookio.Event, error) {
	var p payload
	err := hookio.Decode(input, &p)
	if err == nil && p.Hook == "" {
		err = hookio.MissingField("hook")
	}
	return p.event(), err
}

func (p *payload) event() hookio.Event {
	key := strings.Split(strings.ToLower(cmp.Or(p.Ctx.SessionKey, p.Event.SessionKey)), ":")
	if key[0] == "agent" && len(key) > 2 { // The agent's name may be any word.
		key = key[2:]
	}
	e := hookio.Event{
		Name: p.Hook, Home: p.Ctx.WorkspaceDir, Run: cmp.Or(p.Ctx.RunID, p.Event.RunID), Audience: p.audience(key), Chat: true,
		Scheduled: p.scheduled(key),
		Step: step.Step{
			Session: cmp.Or(p.Ctx.SessionID, p.Event.SessionID, p.Ctx.SessionKey, p.Event.SessionKey),
			Dir:     cmp.Or(p.Event.Result.Details.Cwd, p.Event.Cwd, p.Ctx.WorkspaceDir),
		},
	}
	if filepath.IsLocal(p.Ctx.AgentID) {
		e.Transcript = filepath.Join(StateDir(), "agents", p.Ctx.AgentID, "agent", StoreName)
	}
	switch p.Hook {
	case "gateway_start", "session_start":
		e.Moment = hookio.Start
	case "before_prompt_build":
		e.Moment = hookio.Prompt
		e.Answerable = true
		e.Said = p.lastSaid()
		e.Step.Kind = step.Turn
		e.Step.Text = string(p.Event.Prompt)
		e.Outcomes = notifiedOutcomes(e.Step.Text)
		e.Unattended = e.Scheduled || !p.sentByPerson(key)
		e.FromOwner = *cmp.Or(p.senderIsOwner(), new(false))
	case "before_tool_call": // Its answer can stop the call, but cannot advise.
		e.Moment = hookio.BeforeCall
		p.call(&e.Step)
	case "tool_result_middleware", "after_tool_call":
		e.Moment = hookio.AfterCall
		e.Answerable = p.Hook == "tool_result_middleware"
		p.call(&e.Step)
		p.outcome(&e)
	case "agent_end":
		e.Moment = hookio.TurnEnd
	case "before_reset":
		e.Moment = hookio.Reset
		e.Forgets = true
		e.Step.Kind = step.Reset
	case "session_end":
		e.Moment = hookio.End
		e.Reason = p.Event.Reason
	}
	return e
}

func (p *payload) scheduled(key []string) bool {
	hasScheduleKey := key[0] == "cron" || key[len(key)-1] == "heartbeat"
	return hasScheduleKey || strutil.HasWord("cron heartbeat", p.Ctx.Trigger)
}

func (p *payload) sentByPerson(key []string) bool {
	triggeredByUser := strutil.HasWord("user manual", cmp.Or(p.Ctx.Trigger, "user"))
	writtenByUser := strutil.HasWord("user external_user", cmp.Or(p.Ctx.InputProvenance.Kind, "user"))
	return triggeredByUser && writtenByUser && !step.Unattended(strings.Join(key, ":"))
}

// inGroup also looks at the chat, since a group can be routed into the main session.
func (p *payload) inGroup(key []string) bool {
	const manyReaders = "group channel room"
	onTelegram := strings.HasPrefix(strings.TrimPrefix(p.Ctx.ChatID, "telegram:"), "-")
	onWhatsApp := strings.HasSuffix(p.Ctx.ChatID, "@g.us")
	return onTelegram || onWhatsApp || strutil.HasWord(manyReaders, strings.ToLower(p.Ctx.ChatType)) ||
		slices.ContainsFunc(key, func(part string) bool { return strutil.HasWord(manyReaders, part) })
}

func (p *payload) senderIsOwner() *bool {
	return cmp.Or(p.Ctx.SenderIsOwner, p.Ctx.Requester.SenderIsOwner)
}

// audience reads a session key such as main, telegram:group:123 or telegram:direct:456.
// What a job or a sub-agent writes may be posted anywhere.
func (p *payload) audience(key []string) hookio.Audience {
	if p.inGroup(key) || strutil.HasWord("cron subagent hook acp global unknown", key[0]) {
		return hookio.Shared
	}
	owner := p.senderIsOwner()
	if owner == nil && p.Hook != "before_prompt_build" {
		return "" // The turn's prompt settled it.
	}
	hasNoChannel := (len(key) == 1 && key[0] != "") || strutil.HasWord("main explicit dashboard", key[0])
	if owner == nil && hasNoChannel {
		return hookio.Owner // OpenClaw itself loads MEMORY.md in such a session.
	}
	for _, message := range slices.Backward(p.Event.Messages) {
		owner = cmp.Or(owner, message.Notes.SenderIsOwner)
	}
	switch {
	case owner == nil:
		return ""
	case *owner:
		return hookio.Owner
	}
	return hookio.Shared
}

func (p *payload) lastSaid() string {
	for _, message := range slices.Backward(p.Event.Messages) {
		if message.Role == "assistant" && message.Content != "" {
			return string(message.Content)
		}
	}
	return ""
}

func (p *payload) call(s *step.Step) {
	input := p.Event.Params
	if input == nil {
		input = p.Event.Args
	}
	s.Kind = step.Call
	s.ID = p.Event.ToolCallID
	s.Action = step.ActionOf(p.Event.ToolName, input)
}

func (p *payload) outcome(e *hookio.Event) {
	s := &e.Step
	details := p.Event.Result.Details
	s.Output = string(cmp.Or(p.Event.Result.Content, p.Event.Error))
	if s.Command == "" {
		s.Output = string(cmp.Or(p.Event.Error, p.Event.Result.Content))
	}
	s.Declined = details.Status == "blocked" || strings.HasPrefix(string(p.Event.Error), "Tool call blocked")
	e.Unfinished = s.Command != "" && (details.Status == "running" || strings.HasPrefix(details.Status, "approval"))
	if e.Unfinished {
		e.Process = details.SessionID
	}
	if s.Tool == processTool && details.ExitCode != nil {
		e.Outcomes = append(e.Outcomes, polledOutcome(details.SessionID, *details.ExitCode, details.Aggregated, string(p.Event.Result.Content)))
	}
	// A command that merely exits non-zero is no error to OpenClaw.
	if s.Command != "" && details.ExitCode != nil {
		s.Exit = *details.ExitCode
	}
	if p.Event.IsError || p.Event.Error != "" || details.Error != "" || details.Status == "error" {
		s.Output = cmp.Or(s.Output, string(details.Error))
		s.Exit = cmp.Or(s.Exit, 1)
	}
}
