package claudecode

import (
	"cmp"
	"strings"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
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
	Entrypoint       string               `json:"entrypoint"`
	Origin           struct {
		Kind string `json:"kind"`
	} `json:"origin"`
	// Operation and Content are those of a line about the queue of prompts.
	Operation string             `json:"operation"`
	Content   transcript.Content `json:"content"`
	Message   struct {
		Content transcript.Content `json:"content"`
	} `json:"message"`
	ToolUseResult struct {
		step.Answers
		Interrupted    bool       `json:"interrupted"`
		BackgroundTask string     `json:"backgroundTaskId"`
		Task           polledTask `json:"task"`
	} `json:"toolUseResult"`
	// DenialKind is set for a call that was not allowed to run, and Feedback is what the user typed as they refused it.
	DenialKind string `json:"toolDenialKind"`
	Feedback   string `json:"userFeedback"`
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
	readOutcomes(r, line)
	switch {
	case line.Type == "assistant":
		r.Reply(line.Message.Content)
	case line.Type == "user":
		readUser(r, line)
	case line.Attachment.Type == "queued_command":
		readQueuedPrompt(r, line)
	case line.Type == "queue-operation":
		readQueueOperation(r, line)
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
		if task := line.ToolUseResult.BackgroundTask; task != "" {
			r.LeaveRunning(call, task)
			continue
		}
		call.Exit = transcript.ExitOf(b.IsError)
		if call.KeepsOutput() {
			call.Output = b.OutputText()
		}
		call.Declined = line.ToolUseResult.Interrupted || line.DenialKind != ""
		r.Emit(call)
		// A refusal is nothing in itself, but what the user typed with it is a turn like any other.
		if reason := cmp.Or(step.RefusalWords(call.Output), line.Feedback); b.IsError && reason != "" {
			r.Before = call.String()
			r.Prompt(b.ToolUseID, reason, transcript.User)
		} else if answer, question := line.ToolUseResult.Typed(); answer != "" {
			r.Before = question
			r.Prompt(b.ToolUseID, answer, transcript.User)
		}
	}
	switch text := line.Message.Content.Text(); {
	case text == "":
	case line.IsMeta || line.IsCompactSummary:
		r.Prompt(line.UUID, "", line.sender(r))
	default:
		unqueue(r, text)
		r.Prompt(line.UUID, text, line.sender(r))
	}
}

func (line transcriptLine) sender(r *transcript.Reader) transcript.Sender {
	always, atFirst := scriptedPrompts(line.Entrypoint)
	switch {
	case line.IsSidechain:
		return transcript.Other
	case line.Origin.Kind == "human":
		return transcript.User
	case always || (atFirst && !r.Prompted):
		return transcript.Script
	}
	return transcript.User
}

// scriptedPrompts says which prompts come from a program, by how Claude Code was started. With `claude -p`, all do.
// The SDKs also drive editors and chat windows, where what follows the first prompt is a person's.
func scriptedPrompts(entrypoint string) (always, atFirst bool) {
	return entrypoint == "sdk-cli", strings.HasPrefix(entrypoint, "sdk-")
}
