package transcript

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/step"
)

type codexLine struct {
	Type      string `json:"type"`
	Timestamp stamp  `json:"timestamp"`
	Payload   struct {
		codexItem
		Item codexItem `json:"item"`

		SessionID    string `json:"session_id"`
		Cwd          string `json:"cwd"`
		ThreadSource string `json:"thread_source"`
		Source       struct {
			Subagent present `json:"subagent"`
		} `json:"source"`

		CallID  string  `json:"call_id"`
		Name    string  `json:"name"`
		Input   string  `json:"input"`
		Output  content `json:"output"`
		Message string  `json:"message"`
	} `json:"payload"`
}

// codexItem is something that has finished. Older releases have its fields in the payload itself.
type codexItem struct {
	Type      string             `json:"type"`
	ID        string             `json:"id"`
	Content   content            `json:"content"`
	Command   json.RawMessage    `json:"command"`
	Arguments json.RawMessage    `json:"arguments"`
	Action    json.RawMessage    `json:"action"`
	Status    string             `json:"status"`
	ExitCode  status             `json:"exit_code"`
	Printed   string             `json:"aggregated_output"`
	Stderr    string             `json:"stderr"`
	Changes   map[string]present `json:"changes"`
	Server    string             `json:"server"`
	Tool      string             `json:"tool"`
	Query     string             `json:"query"`
	Error     struct {
		Message string `json:"message"`
	} `json:"error"`
	Result struct {
		Content content `json:"content"`
	} `json:"result"`
}

// codex takes prompts from events only: the messages that go to the model also hold AGENTS.md.
func (r *Reader) codex(text []byte) error {
	var line codexLine
	if err := decode(text, &line); err != nil {
		return err
	}
	r.At = cmp.Or(line.Timestamp.Time, r.At)
	p := line.Payload
	if line.Type == "session_meta" {
		r.Session, r.Dir = cmp.Or(p.SessionID, p.ID, r.Session), cmp.Or(r.Dir, p.Cwd)
		r.Delegated = r.Delegated || bool(p.Source.Subagent) || p.ThreadSource == "subagent"
		r.Unattended = r.Unattended || p.ThreadSource != "" && p.ThreadSource != "user" && p.ThreadSource != "subagent"
		return nil
	}
	switch p.Type {
	case "item_completed":
		r.codexFinished(p.Item)
	case "exec_command_end":
		p.Type, p.ID = "CommandExecution", p.CallID
		r.codexFinished(p.codexItem)
	case "user_message":
		r.prompt("", p.Message, false)
	case "agent_message":
		r.Before = cmp.Or(p.Message, r.Before)
	case "function_call":
		r.codexCall(p.CallID, p.Name, p.Arguments)
	case "local_shell_call":
		r.start(p.CallID, step.ActionOf("shell", p.Action))
	case "custom_tool_call":
		r.start(p.CallID, step.ActionOf(p.Name, []byte(p.Input)))
	case "function_call_output", "custom_tool_call_output":
		r.codexOutput(p.CallID, p.Output.text())
	}
	return nil
}

func (r *Reader) codexCall(id, name string, quoted json.RawMessage) {
	var arguments string
	if json.Unmarshal(quoted, &arguments) != nil {
		arguments = string(quoted)
	}
	action := step.ActionOf(name, []byte(arguments))
	var poll struct {
		Process json.Number `json:"session_id"`
	}
	if name == "write_stdin" && json.Unmarshal([]byte(arguments), &poll) == nil {
		action.Input = poll.Process.String()
	}
	r.start(id, action)
}

func (r *Reader) codexFinished(item codexItem) {
	var action step.Action
	output := item.Stderr
	switch item.Type {
	case "UserMessage":
		r.prompt(item.ID, item.Content.text(), false)
		return
	case "AgentMessage":
		r.Before = cmp.Or(item.Content.text(), r.Before)
		return
	case "CommandExecution":
		action, output = step.ActionOf("shell", slices.Concat([]byte(`{"command":`), item.Command, []byte("}"))), item.Printed
	case "FileChange":
		action = step.Action{Tool: "apply_patch", Input: strings.Join(slices.Sorted(maps.Keys(item.Changes)), ", ")}
	case "McpToolCall":
		action, output = step.ActionOf("mcp__"+item.Server+"__"+item.Tool, item.Arguments), cmp.Or(item.Error.Message, item.Result.Content.text())
	case "WebSearch":
		action = step.Action{Tool: "web_search", Input: item.Query}
	default:
		return
	}
	call, started := r.finish(item.ID)
	if !started || item.Type == "McpToolCall" {
		call.Action = action
	}
	call.Exit, call.Output, call.Declined = exitOf(item.Status == "failed"), output, item.Status == "declined"
	if item.ExitCode.given {
		call.Exit = item.ExitCode.code
	}
	r.emit(call)
}

// codexOutput finishes a call for which no event came: one that was blocked, or any in an older rollout.
func (r *Reader) codexOutput(id, output string) {
	call, found := r.finish(id)
	result := codexResultOf(output)
	if found && call.Tool == "write_stdin" {
		if !result.exit.given {
			return
		}
		call, found = r.finishProcess(call.Input)
	}
	switch {
	case !found:
		return
	case result.process != "":
		r.leaveRunning(call, result.process)
		return
	case result.exit.given:
		call.Exit = result.exit.code
	default: // A command that gives no status did not run.
		first, _, _ := strings.Cut(output, "\n")
		call.Exit = exitOf(call.Command != "" || strings.HasPrefix(first, "apply_patch verification failed") ||
			strings.HasPrefix(first, "tool call error") || strings.HasPrefix(first, "tool call failed") || strings.Contains(first, "by user"))
	}
	call.Output = result.output
	r.emit(call)
}

type codexResult struct {
	exit            status
	process, output string
}

func codexResultOf(text string) codexResult {
	var wrapped struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode status `json:"exit_code"`
		} `json:"metadata"`
	}
	if decode([]byte(text), &wrapped) == nil && wrapped.Metadata.ExitCode.given {
		return codexResult{exit: wrapped.Metadata.ExitCode, output: wrapped.Output}
	}
	head, output, found := strings.Cut(text, "\nOutput:")
	if !found {
		return codexResult{output: text}
	}
	result := codexResult{output: strings.TrimPrefix(output, "\n")}
	for line := range strings.SplitSeq(head, "\n") {
		number := line[strings.LastIndexByte(line, ' ')+1:]
		switch exit, err := strconv.Atoi(number); {
		case err != nil:
		case strings.HasPrefix(line, "Exit code: "), strings.HasPrefix(line, "Process exited with code "):
			result.exit = status{exit, true}
		case strings.HasPrefix(line, "Process running with session ID "):
			result.process = number
		}
	}
	return result
}
