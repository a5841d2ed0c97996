package claudecode

import (
	"cmp"
	"strings"

	"hone/internal/external/transcript"
)

type transcriptLine struct {
	Type             string               `json:"type"`
	UUID             string               `json:"uuid"`
	SessionID        string               `json:"sessionId"`
	Cwd              string               `json:"cwd"`
	GitBranch        string               `json:"gitBranch"`
	Timestamp        transcript.Timestamp `json:"timestamp"`
	IsSidechain      bool                 `json:"isSidechain"`
	IsMeta           bool                 `json:"isMeta"`
	IsCompactSummary bool                 `json:"isCompactSummary"`
	Message          struct {
		Content transcript.Content `json:"content"`
	} `json:"message"`
	ToolUseResult struct {
		Interrupted bool `json:"interrupted"`
	} `json:"toolUseResult"`
	// Attachment holds what the user typed while the agent was at work.
	Attachment struct {
		Type   string             `json:"type"`
		Prompt transcript.Content `json:"prompt"`
	} `json:"attachment"`
}

func readLine(r *transcript.Reader, text []byte) error {
	var line transcriptLine
	if err := transcript.Decode(text, &line); err != nil {
		return err
	}
	r.Session = cmp.Or(line.SessionID, r.Session)
	if r.Dir == "" {
		r.Dir = line.Cwd
		r.Branch = line.GitBranch
	}
	r.At = cmp.Or(line.Timestamp.Time, r.At)
	switch {
	case line.Type == "assistant":
		r.Reply(line.Message.Content)
	case line.Type == "user":
		readUser(r, line)
	case line.Attachment.Type == "queued_command":
		r.Prompt(line.UUID, line.Attachment.Prompt.Text(), line.IsSidechain)
	}
	return nil
}

func readUser(r *transcript.Reader, line transcriptLine) {
	for _, b := range line.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		call, found := r.Finish(b.ToolUseID)
		if !found {
			continue
		}
		call.Exit = transcript.ExitOf(b.IsError)
		call.Output = b.Content.Text()
		call.Declined = line.ToolUseResult.Interrupted
		r.Emit(call)
		// A refusal is nothing in itself, but what the user typed with it is a turn like any other.
		if reason := refusalReason(call.Output); b.IsError && reason != "" {
			r.Before = call.String()
			r.Prompt(b.ToolUseID, reason, false)
		}
	}
	switch text := line.Message.Content.Text(); {
	case text == "":
	case line.IsMeta || line.IsCompactSummary:
		r.Prompt(line.UUID, "", line.IsSidechain)
	default:
		r.Prompt(line.UUID, text, line.IsSidechain)
	}
}

func refusalReason(output string) string {
	for _, lead := range []string{"reason for the rejection:", "the user said:"} {
		if _, reason, found := strings.Cut(output, lead); found && strings.HasPrefix(output, "The user doesn't want to") {
			reason, _, _ = strings.Cut(reason, "\n\nNote: ")
			return strings.TrimSpace(reason)
		}
	}
	return ""
}
