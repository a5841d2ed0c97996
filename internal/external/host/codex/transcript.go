package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

type rolloutLine struct {
	Type      string               `json:"type"`
	Timestamp transcript.Timestamp `json:"timestamp"`
	Payload   struct {
		finishedItem
		Item finishedItem `json:"item"`

		SessionID    string `json:"session_id"`
		Cwd          string `json:"cwd"`
		ThreadSource string `json:"thread_source"`
		Source       source `json:"source"`
		ForkedFrom   string `json:"forked_from_id"`
		TurnID       string `json:"turn_id"`
		ClientID     string `json:"client_id"`
		Git          struct {
			Remote string `json:"repository_url"`
			Branch string `json:"branch"`
		} `json:"git"`

		CallID  string             `json:"call_id"`
		Name    string             `json:"name"`
		Input   string             `json:"input"`
		Output  transcript.Content `json:"output"`
		Message string             `json:"message"`
	} `json:"payload"`
}

// source is what started a conversation: a word such as "cli" or "exec", or an object for a sub-agent.
type source string

// UnmarshalJSON never fails.
func (s *source) UnmarshalJSON(data []byte) error {
	var object struct{ Subagent transcript.Present }
	_ = json.Unmarshal(data, (*string)(s))
	if json.Unmarshal(data, &object) == nil && object.Subagent {
		*s = "subagent"
	}
	return nil
}

// finishedItem is something that has finished. Older releases have its fields in the payload itself.
type finishedItem struct {
	Type      string                        `json:"type"`
	ID        string                        `json:"id"`
	Content   transcript.Content            `json:"content"`
	Command   json.RawMessage               `json:"command"`
	Arguments json.RawMessage               `json:"arguments"`
	Action    json.RawMessage               `json:"action"`
	Status    string                        `json:"status"`
	ExitCode  transcript.ExitStatus         `json:"exit_code"`
	Printed   string                        `json:"aggregated_output"`
	Stderr    string                        `json:"stderr"`
	Changes   map[string]transcript.Present `json:"changes"`
	Server    string                        `json:"server"`
	Tool      string                        `json:"tool"`
	Query     string                        `json:"query"`
	Error     struct {
		Message string `json:"message"`
	} `json:"error"`
	Result struct {
		Content transcript.Content `json:"content"`
	} `json:"result"`
}

// readLine takes prompts from events only: the messages that go to the model also hold AGENTS.md.
func readLine(r *transcript.Reader, text []byte) error {
	var line rolloutLine
	if err := transcript.Decode(text, &line); err != nil {
		return err
	}
	r.At = cmp.Or(line.Timestamp.Time, r.At)
	p := line.Payload
	if line.Type == "session_meta" {
		readHeader(r, line)
		return nil
	}
	// Codex's ids are UUIDs that sort by time, so a fork's own turns have greater ids than the fork itself.
	if p.TurnID > r.Session {
		r.Copying = false
	}
	switch p.Type {
	case "item_completed":
		readFinished(r, p.Item)
	case "exec_command_end":
		p.Type = "CommandExecution"
		p.ID = p.CallID
		readFinished(r, p.finishedItem)
	case "user_message":
		r.Prompt(p.ClientID, p.Message, transcript.User)
	case "agent_message":
		r.Before = cmp.Or(p.Message, r.Before)
	case "function_call":
		readCall(r, p.CallID, p.Name, p.Arguments)
	case "local_shell_call":
		r.Start(p.CallID, step.ActionOf("shell", p.Action))
	case "custom_tool_call":
		if p.Name == scriptTool {
			startScript(r, p.CallID, p.Input)
		} else {
			r.Start(p.CallID, step.ActionOf(p.Name, []byte(p.Input)))
		}
	case "function_call_output", "custom_tool_call_output":
		if calls := takeScript(r, p.CallID); len(calls) > 0 {
			finishScript(r, calls, p.Output)
		} else {
			readOutput(r, p.CallID, p.Output.Text())
		}
	}
	return nil
}

// readHeader takes a session_meta line. In a fork, the parent's header and history follow the first one, dated anew.
func readHeader(r *transcript.Reader, line rolloutLine) {
	p := line.Payload
	id := cmp.Or(p.SessionID, p.ID, r.Session)
	if r.Parent != "" && id != r.Session {
		r.Copying = true
		return
	}
	r.Session = id
	r.Parent = p.ForkedFrom
	r.Copying = false
	r.Dir = cmp.Or(r.Dir, p.Cwd)
	r.Remote = cmp.Or(r.Remote, p.Git.Remote)
	r.Branch = cmp.Or(r.Branch, p.Git.Branch)
	isSubagent := p.Source == "subagent" || p.ThreadSource == "subagent"
	isAutomation := p.ThreadSource != "" && p.ThreadSource != "user" && p.ThreadSource != "subagent"
	r.Delegated = r.Delegated || isSubagent
	r.Unattended = r.Unattended || isAutomation
	r.Scripted = p.Source == "exec"
}

func readCall(r *transcript.Reader, id, name string, quoted json.RawMessage) {
	var arguments string
	if json.Unmarshal(quoted, &arguments) != nil {
		arguments = string(quoted)
	}
	action := step.ActionOf(name, []byte(arguments))
	var poll struct {
		Process json.Number `json:"session_id"`
		Cell    json.Number `json:"cell_id"`
	}
	switch {
	case name == pollTool && json.Unmarshal([]byte(arguments), &poll) == nil:
		action.Input = poll.Process.String()
	case name == waitTool && json.Unmarshal([]byte(arguments), &poll) == nil && poll.Cell != "":
		awaitScript(r, poll.Cell.String(), id)
		return
	}
	r.Start(id, action)
}

func readFinished(r *transcript.Reader, item finishedItem) {
	var action step.Action
	output := item.Stderr
	switch item.Type {
	case "UserMessage":
		r.Prompt(item.ID, item.Content.Text(), transcript.User)
		return
	case "AgentMessage":
		r.Before = cmp.Or(item.Content.Text(), r.Before)
		return
	case "CommandExecution":
		action = step.ActionOf("shell", slices.Concat([]byte(`{"command":`), item.Command, []byte("}")))
		output = item.Printed
	case "FileChange":
		action = step.Action{Tool: "apply_patch", Input: strings.Join(slices.Sorted(maps.Keys(item.Changes)), ", ")}
	case "McpToolCall":
		action = step.ActionOf("mcp__"+item.Server+"__"+item.Tool, item.Arguments)
		output = cmp.Or(item.Error.Message, item.Result.Content.Text())
	case "WebSearch":
		action = step.Action{Tool: "web_search", Input: item.Query}
	default:
		return
	}
	call, started := r.Finish(item.ID)
	isScriptRunning := slices.ContainsFunc(r.Pending, func(p transcript.Pending) bool { return p.Script != "" })
	if !started && isScriptRunning && item.Type == "CommandExecution" {
		r.Itemised = true
	}
	if !started || item.Type == "McpToolCall" {
		call.Action = action
	}
	call.Exit = transcript.ExitOf(item.Status == "failed")
	call.Output = output
	call.Declined = item.Status == "declined"
	if item.ExitCode.Given {
		call.Exit = item.ExitCode.Code
	}
	r.Emit(call)
}

// readOutput finishes a call for which no event came: one that was blocked, or any in an older rollout.
func readOutput(r *transcript.Reader, id, output string) {
	call, found := r.Finish(id)
	if !found {
		return
	}
	result := resultOf(output)
	isSettled := result.exit.Given || result.process != ""
	if !isSettled && call.Tool != pollTool {
		// A command that gives no status did not run.
		result.exit = transcript.ExitStatus{Code: transcript.ExitOf(call.Command != "" || reportsFailure(output)), Given: true}
	}
	finishCall(r, call, result)
}

// reportsFailure reads the first line of the output of a tool that has no exit status.
func reportsFailure(output string) bool {
	first, _, _ := strings.Cut(output, "\n")
	for _, opening := range []string{"apply_patch verification failed", "tool call error", "tool call failed"} {
		if strings.HasPrefix(first, opening) {
			return true
		}
	}
	return strings.Contains(first, "by user")
}

// finishCall records a call, unless it is still running. A poll that has a status finishes the command that it polled.
func finishCall(r *transcript.Reader, call step.Step, result callResult) {
	if call.Tool == pollTool {
		if !result.exit.Given {
			return
		}
		polled, found := r.FinishProcess(call.Input)
		if !found {
			return
		}
		call = polled
	} else if result.process != "" {
		r.LeaveRunning(call, result.process)
		return
	}
	call.Exit = result.exit.Code
	call.Output = result.output
	r.Emit(call)
}

type callResult struct {
	exit            transcript.ExitStatus
	process, output string
}

func resultOf(text string) callResult {
	var wrapped struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode transcript.ExitStatus `json:"exit_code"`
		} `json:"metadata"`
	}
	if transcript.Decode([]byte(text), &wrapped) == nil && wrapped.Metadata.ExitCode.Given {
		return callResult{exit: wrapped.Metadata.ExitCode, output: wrapped.Output}
	}
	head, output, found := strings.Cut(text, "\nOutput:")
	if !found {
		return callResult{output: text}
	}
	result := callResult{output: strings.TrimPrefix(output, "\n")}
	for line := range strings.SplitSeq(head, "\n") {
		number := line[strings.LastIndexByte(line, ' ')+1:]
		switch exit, err := strconv.Atoi(number); {
		case err != nil:
		case strings.HasPrefix(line, "Exit code: "), strings.HasPrefix(line, "Process exited with code "):
			result.exit = transcript.ExitStatus{Code: exit, Given: true}
		case strings.HasPrefix(line, "Process running with session ID "):
			result.process = number
		}
	}
	return result
}
