package transcript

import (
	"cmp"
	"strings"
)

type claudeLine struct {
	Type             string `json:"type"`
	UUID             string `json:"uuid"`
	SessionID        string `json:"sessionId"`
	Cwd              string `json:"cwd"`
	Timestamp        stamp  `json:"timestamp"`
	IsSidechain      bool   `json:"isSidechain"`
	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	Message          struct {
		Content content `json:"content"`
	} `json:"message"`
	ToolUseResult struct {
		Interrupted bool `json:"interrupted"`
	} `json:"toolUseResult"`
	// Attachment holds what the user typed while the agent was at work.
	Attachment struct {
		Type   string  `json:"type"`
		Prompt content `json:"prompt"`
	} `json:"attachment"`
}

func (r *Reader) claudeCode(text []byte) error {
	var line claudeLine
	if err := decode(text, &line); err != nil {
		return err
	}
	r.Session, r.Dir, r.At = cmp.Or(line.SessionID, r.Session), cmp.Or(r.Dir, line.Cwd), cmp.Or(line.Timestamp.Time, r.At)
	switch {
	case line.Type == "assistant":
		r.reply(line.Message.Content)
	case line.Type == "user":
		r.claudeUser(line)
	case line.Attachment.Type == "queued_command":
		r.prompt(line.UUID, line.Attachment.Prompt.text(), line.IsSidechain)
	}
	return nil
}

func (r *Reader) claudeUser(line claudeLine) {
	for _, b := range line.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		call, found := r.finish(b.ToolUseID)
		if !found {
			continue
		}
		call.Exit, call.Output, call.Declined = exitOf(b.IsError), b.Content.text(), line.ToolUseResult.Interrupted
		r.emit(call)
		// A refusal is nothing in itself, but what the user typed with it is a turn like any other.
		if reason := refusalReason(call.Output); b.IsError && reason != "" {
			r.Before = call.String()
			r.prompt(b.ToolUseID, reason, false)
		}
	}
	switch text := line.Message.Content.text(); {
	case text == "":
	case line.IsMeta || line.IsCompactSummary:
		r.prompt(line.UUID, "", line.IsSidechain)
	default:
		r.prompt(line.UUID, text, line.IsSidechain)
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
