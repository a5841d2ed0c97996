package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	hookNpmFailure = "npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type \"workspace:\": workspace:*"
	hookNpmFix     = "Use pnpm install here."
)

type hookFields = map[string]any

var hookCallNumber atomic.Int64

// hookedWorkspace has hooks that neither run out of time on a busy machine nor leave a process behind.
func hookedWorkspace(t *testing.T) *sandbox {
	t.Helper()
	return newWorkspace(t).with("HONE_HOOK_TIMEOUT=1m", "HONE_HOOK_BACKGROUND=off")
}

func (s *sandbox) logNpmFix() string {
	s.t.Helper()
	args := []string{"log", "error", "npm install failed", "--command", "npm install", "--output", hookNpmFailure, "--fix", hookNpmFix}
	return ask[struct{ ID string }](s, args...).ID
}

// hookReply is an answer to any host.
type hookReply struct {
	text    string
	stopped bool
}

// sendHook replays one payload, which must cause no fault and grant no permission.
func (s *sandbox) sendHook(host string, payload any) (reply hookReply) {
	s.t.Helper()
	input, err := json.Marshal(payload)
	require.NoError(s.t, err)
	r := s.exec(string(input), binary, "hook", host)
	require.Equal(s.t, result{stdout: r.stdout}, r)
	if r.stdout == "" {
		return reply
	}
	var answer struct {
		Context, Reason    string
		Block              bool
		HookSpecificOutput struct{ HookEventName, AdditionalContext, PermissionDecision, PermissionDecisionReason string }
	}
	decoder := json.NewDecoder(strings.NewReader(r.stdout))
	decoder.DisallowUnknownFields()
	require.NoError(s.t, decoder.Decode(&answer))
	specific := answer.HookSpecificOutput
	require.Contains(s.t, []string{"", "deny"}, specific.PermissionDecision)
	if host != "openclaw" {
		require.Contains(s.t, string(input), fmt.Sprintf(`"hook_event_name":%q`, specific.HookEventName))
	}
	reply.text = answer.Context + answer.Reason + specific.AdditionalContext + specific.PermissionDecisionReason
	reply.stopped = answer.Block || specific.PermissionDecision == "deny"
	require.Regexp(s.t, `(?s)^<hone-context>\n.*\n</hone-context>$`, reply.text)
	return reply
}

// codingSession plays Claude Code or Codex.
type codingSession struct {
	*sandbox
	host, id string
}

func (s *sandbox) claudeSession(id string) codingSession { return codingSession{s, "claude-code", id} }

func (c codingSession) rollout() string { return filepath.Join(c.home, "rollout-"+c.id+".jsonl") }

func (c codingSession) payload(event string, fields hookFields) hookFields {
	payload := hookFields{"hook_event_name": event, "session_id": c.id, "cwd": c.dir, "transcript_path": c.rollout()}
	maps.Copy(payload, fields)
	return payload
}

func (c codingSession) send(event string, fields hookFields) hookReply {
	c.t.Helper()
	return c.sendHook(c.host, c.payload(event, fields))
}

func (c codingSession) prompt(text string) string {
	c.t.Helper()
	return c.send("UserPromptSubmit", hookFields{"prompt": text}).text
}

func hookBashCall(command string) hookFields {
	return hookFields{"tool_name": "Bash", "tool_input": hookFields{"command": command}, "tool_use_id": fmt.Sprint("call_", hookCallNumber.Add(1))}
}

func (c codingSession) before(command string) hookReply {
	c.t.Helper()
	return c.send("PreToolUse", hookBashCall(command))
}

func (c codingSession) after(command string, exit int, output string) string {
	c.t.Helper()
	call := hookBashCall(command)
	event := "PostToolUse"
	switch {
	case c.host == "codex":
		call["tool_response"] = output
		c.noteExit(call["tool_use_id"], exit)
	case exit == 0:
		call["tool_response"] = hookFields{"stdout": output, "stderr": "", "interrupted": false}
	default:
		event = "PostToolUseFailure"
		call["error"] = fmt.Sprintf("Exit code %d\n%s", exit, output)
	}
	return c.send(event, call).text
}

func (c codingSession) noteExit(call any, exit int) {
	old, _ := os.ReadFile(c.rollout())
	c.write(c.rollout(), fmt.Sprintf(`%s{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":%q,"exit_code":%d}}}`+"\n", old, call, exit))
}

// clawChat plays OpenClaw's plugin.
type clawChat struct {
	*sandbox
	key string
	ctx hookFields
}

func (s *sandbox) ownerChat() clawChat { return clawChat{sandbox: s, key: "agent:main:main"} }

func (c clawChat) send(hook string, event hookFields) hookReply {
	c.t.Helper()
	ctx := hookFields{"agentId": "main", "sessionKey": c.key, "sessionId": "id-of-" + c.key}
	maps.Copy(ctx, c.ctx)
	return c.sendHook("openclaw", hookFields{"hook": hook, "event": event, "ctx": ctx})
}

func (c clawChat) prompt(text string) string {
	c.t.Helper()
	return c.send("before_prompt_build", hookFields{"prompt": text, "messages": []any{}}).text
}

// run reports a command twice, as OpenClaw does, and neither time as an error.
func (c clawChat) run(command string, exit int, output string) string {
	c.t.Helper()
	if exit != 0 {
		output += fmt.Sprintf("\n\n(Command exited with code %d)", exit)
	}
	id := fmt.Sprint("call_", hookCallNumber.Add(1))
	args := hookFields{"command": command}
	blocks := []hookFields{{"type": "text", "text": output}}
	outcome := hookFields{"content": blocks, "details": hookFields{"status": "completed", "exitCode": exit, "cwd": c.dir}}
	advice := c.send("tool_result_middleware", hookFields{"toolName": "exec", "toolCallId": id, "args": args, "isError": false, "result": outcome}).text
	outcome["content"] = append(blocks, hookFields{"type": "text", "text": advice})
	require.Empty(c.t, c.send("after_tool_call", hookFields{"toolName": "exec", "toolCallId": id, "params": args, "result": outcome}).text)
	return advice
}

type hookEntry struct {
	ID, Kind, Text, Session, Project, Command, Tool, Output, Context string
	Exit                                                             int
}

// flushHooks moves the spool to the ledger, and returns every entry.
func (s *sandbox) flushHooks() []hookEntry {
	s.t.Helper()
	r := s.try("hook", "claude-code", "--flush")
	require.Equal(s.t, result{stdout: r.stdout}, r)
	return ask[[]hookEntry](s, "list")
}

func (s *sandbox) spooled() []string {
	items, _ := filepath.Glob(s.path(".git/hone/hooks/ledger/spool/*"))
	return items
}

// hookedEvents counts the ledger's events of one type.
func (s *sandbox) hookedEvents(kind string) int {
	return strings.Count(s.exec("", "git", "grep", "-h", `"type":"`+kind+`"`, "hone/ledger").stdout, "\n")
}
