package transcript

import (
	"cmp"
	"strings"

	"hone/internal/model/step"
)

type openClawEvent struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Cwd       string          `json:"cwd"`
	Timestamp stamp           `json:"timestamp"`
	Message   openClawMessage `json:"message"`
}

// openClawLine is an event, a row of the store with its event, or a line of a trajectory export.
type openClawLine struct {
	openClawEvent

	RowSession string         `json:"session_id"`
	Event      *openClawEvent `json:"event"`

	TraceSchema present `json:"traceSchema"`
	SessionID   string  `json:"sessionId"`
	SessionKey  string  `json:"sessionKey"`
	EntryID     string  `json:"entryId"`
	TS          stamp   `json:"ts"`
	Data        struct {
		Message openClawMessage `json:"message"`
	} `json:"data"`
}

type openClawMessage struct {
	Role       string  `json:"role"`
	Content    content `json:"content"`
	ToolCallID string  `json:"toolCallId"`
	ToolName   string  `json:"toolName"`
	IsError    bool    `json:"isError"`
	Details    struct {
		Status   string `json:"status"`
		ExitCode status `json:"exitCode"`
		Process  string `json:"sessionId"`
	} `json:"details"`
	Provenance struct {
		Kind string `json:"kind"`
	} `json:"provenance"`
	Marks struct {
		SenderIsOwner *bool `json:"senderIsOwner"`
	} `json:"__openclaw"`
}

// SetKey tells the reader what OpenClaw's key for the session says of who is in it.
func (r *Reader) SetKey(key string) {
	r.Delegated = step.Delegated(key)
	r.Unattended = step.Unattended(key) && !r.Delegated
	r.Main = strings.Count(key, ":") == 2 && strings.HasSuffix(key, ":main")
	r.Group = strings.Contains(key, ":group:") || strings.Contains(key, ":channel:")
}

func (r *Reader) openClaw(text []byte) error {
	var line openClawLine
	if err := decode(text, &line); err != nil {
		return err
	}
	e := line.openClawEvent
	switch {
	case line.Event != nil:
		e, r.Session = *line.Event, cmp.Or(line.RowSession, r.Session)
	case bool(line.TraceSchema):
		e, r.Session = openClawEvent{ID: line.EntryID, Timestamp: line.TS, Message: line.Data.Message}, cmp.Or(line.SessionID, r.Session)
		r.SetKey(line.SessionKey)
	}
	r.At = cmp.Or(e.Timestamp.Time, r.At)
	switch m := e.Message; {
	case e.Type == "session":
		r.Session, r.Dir, r.Before, r.Scheduled = cmp.Or(e.ID, r.Session), e.Cwd, "", false
	case e.Type == "reset":
		r.Before, r.Scheduled = "", false
		r.emit(step.Step{Kind: step.Reset, ID: e.ID})
	case m.Role == "assistant":
		r.reply(m.Content)
	case m.Role == "toolResult":
		r.openClawResult(m)
	case m.Role == "user":
		owner := m.Marks.SenderIsOwner
		stranger := owner == nil && r.Group || owner != nil && !*owner && !r.Main
		r.prompt(e.ID, m.Content.text(), stranger || m.Provenance.Kind != "" && m.Provenance.Kind != "external_user")
	}
	return nil
}

// openClawResult tests the status as well as isError, which is false for a command that exits 1.
func (r *Reader) openClawResult(m openClawMessage) {
	call, started := r.finish(m.ToolCallID)
	details := m.Details
	if !started {
		if call.Tool = m.ToolName; call.Tool == "" || call.Tool == "exec" || call.Tool == "bash" {
			return // The transcript starts after the call, so the command is unknown.
		}
	}
	switch {
	case call.Command != "" && details.Status == "running":
		r.leaveRunning(call, details.Process)
		return
	case call.Tool == "process" && details.ExitCode.given:
		if running, found := r.finishProcess(details.Process); found {
			call = running
		}
	}
	call.Output = m.Content.text()
	call.Exit = exitOf(m.IsError || details.Status == "error" || details.Status == "failed")
	call.Declined = details.Status == "blocked" || strings.HasPrefix(details.Status, "approval-")
	if details.ExitCode.given && (details.ExitCode.code != 0 || call.Exit == 0) {
		call.Exit = details.ExitCode.code
	} else if exit, _, found := step.CutExit(step.WithoutOwn(call.Output)); found && call.Command != "" && strings.Contains(call.Output, "(Command exited with code ") {
		call.Exit = exit
	}
	r.emit(call)
}
