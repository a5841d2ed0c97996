package copilot

import (
	"cmp"
	"encoding/json"
	"strings"

	"hone/internal/external/transcript"
)

type transcriptLine struct {
	Type, ID string
	// AgentID is set in the lines of a subagent.
	AgentID   string
	Timestamp transcript.Timestamp
	Data      struct {
		SessionID string
		Context   struct{ Cwd, Branch string }

		Content string
		// Source names what sent a message in the user's name, such as a skill.
		Source string

		ToolCallID, ToolName string
		Arguments            json.RawMessage
		Success              bool
		// DetailedContent lacks what hooks added to Content.
		Result struct{ Content, DetailedContent string }
		Error  struct{ Message, Code string }
	}
}

func readLine(r *transcript.Reader, text []byte) error {
	var line transcriptLine
	if err := transcript.Decode(text, &line); err != nil {
		return err
	}
	data := line.Data
	r.At = cmp.Or(line.Timestamp.Time, r.At)
	switch line.Type {
	case "session.start":
		r.Session = cmp.Or(data.SessionID, r.Session)
		r.Dir = data.Context.Cwd
		r.Branch = data.Context.Branch
	case "user.message":
		r.Prompt(line.ID, data.Content, line.sender())
	case "assistant.message":
		r.Before = cmp.Or(strings.TrimSpace(data.Content), r.Before)
	case "tool.execution_start":
		r.Start(data.ToolCallID, actionOf(data.ToolName, data.Arguments))
	case "tool.execution_complete":
		readCompletion(r, &line)
	}
	return nil
}

func (line *transcriptLine) sender() transcript.Sender {
	if line.AgentID != "" || (line.Data.Source != "" && line.Data.Source != "user") {
		return transcript.Other
	}
	return transcript.User
}

func readCompletion(r *transcript.Reader, line *transcriptLine) {
	data := line.Data
	call, started := r.Finish(data.ToolCallID)
	result := readResult(cmp.Or(data.Result.DetailedContent, data.Result.Content))
	switch {
	case !data.Success:
		call.Exit = 1
		call.Output = data.Error.Message
		call.Declined = isRefusal(data.Error.Code)
	case call.Command != "" && !result.exited:
		r.LeaveRunning(call, result.shell)
		return
	case call.Command != "":
		call.Exit = result.exit
		call.Output = result.output
	case result.exited: // The agent, or the host for it, has read the end of a command that was left running.
		if r.Conclude(transcript.Outcome{Process: result.shell, Exit: result.exit, Output: result.output}) {
			return
		}
	}
	if started {
		r.Emit(call)
	}
}
