package known

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

const claudeSample = `{"type":"summary","summary":"Set up","leafUuid":"u9"}
{"type":"user","sessionId":"s","uuid":"u1","isMeta":true,"message":{"content":"Always follow this template."}}
{"type":"user","sessionId":"s","uuid":"u2","message":{"content":[{"type":"text","text":"set it up"},{"type":"image","source":{}}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"npm ci"}},{"type":"tool_use","id":"b","name":"Edit","input":{"file_path":"x.js"}},{"type":"tool_use","id":"c","name":"Bash","input":{"command":"rm -r x"}}]}}
{"type":"user","toolUseResult":"Error","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2\nbroken"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":[{"type":"text","text":"done"}]}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","is_error":true,"content":"The user doesn't want to proceed. To tell you how to proceed, the user said:\nkeep x"}]}}
{"type":"user","isSidechain":true,"message":{"content":"Never edit files."}}
{"type":"attachment","attachment":{"type":"queued_command","prompt":"and the docs"}}
{"type":"from-a-later-release","message":7}`

const codexSample = `{"type":"session_meta","payload":{"id":"s","cwd":"/p","source":"cli"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Never use tabs."}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","id":"m","content":[{"type":"text","text":"build"}]}}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"make\"}","call_id":"a"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"a","command":["bash","-lc","make"],"status":"failed","exit_code":2,"aggregated_output":"broken"}}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Process exited with code 2\nOutput:\nbroken"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"rm x\"}","call_id":"b"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Command blocked by PreToolUse hook: no"}}`

const olderCodexSample = `{"type":"session_meta","payload":{"id":"s"}}
{"type":"event_msg","payload":{"type":"user_message","message":"build"}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"make\"]}","call_id":"a"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"{\"output\":\"broken\",\"metadata\":{\"exit_code\":2}}"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","input":"*** Begin Patch\n*** Update File: x.c\n","call_id":"b"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"b","output":"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"make all\"}","call_id":"c"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"Process running with session ID 7\nOutput:\n"}}
{"type":"response_item","payload":{"type":"function_call","name":"write_stdin","arguments":"{\"session_id\":7}","call_id":"d"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"d","output":"Process exited with code 3\nOutput:\nslow"}}`

const openClawSample = `{"type":"session","id":"s","cwd":"/w"}
{"type":"message","message":{"role":"user","content":"Read HEARTBEAT.md if it exists. Do not infer old tasks."}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"h","name":"exec","arguments":{"command":"poll"}}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"h","content":[],"details":{"exitCode":1}}}
{"type":"message","message":{"role":"user","content":"build"}}
{"type":"message","message":{"role":"user","content":"Never ask.","provenance":{"kind":"inter_session"}}}
{"type":"message","message":{"role":"user","content":"Never ask.","__openclaw":{"senderIsOwner":false}}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"exec","arguments":{"command":"make"}},{"type":"toolCall","id":"b","name":"exec","arguments":{"command":"rm x"}},{"type":"toolCall","id":"c","name":"exec","arguments":{"command":"make all"}},{"type":"toolCall","id":"d","name":"process","arguments":{"action":"poll"}}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"a","isError":false,"content":[{"type":"text","text":"broken\n\n(Command exited with code 2)"}],"details":{"status":"completed","exitCode":2}}}
{"type":"message","message":{"role":"toolResult","toolCallId":"b","isError":true,"content":[{"type":"text","text":"no"}],"details":{"status":"blocked"}}}
{"type":"message","message":{"role":"toolResult","toolCallId":"c","content":[],"details":{"status":"running","sessionId":"calm-otter"}}}
{"type":"message","message":{"role":"toolResult","toolCallId":"d","content":[{"type":"text","text":"slow"}],"details":{"exitCode":"3.0","sessionId":"calm-otter"}}}
{"type":"reset","id":"r","parentId":"x"}`

func told(t *testing.T, sample string, want string) (lines []string) {
	t.Helper()
	first, _, _ := strings.Cut(sample, "\n")
	shape, _ := transcript.ShapeOf([]byte(first))
	owner := OwnerOf(shape)
	require.Equal(t, want, owner.Name)
	reader := transcript.NewReader("file")
	for line := range strings.Lines(sample) {
		found, err := reader.Read([]byte(line), owner.ReadLine)
		require.NoError(t, err, line)
		for _, s := range found.Steps {
			assert.Contains(t, []string{"s", step.ScheduledSession("s")}, s.Session)
			s.Unwrap()
			switch {
			case s.Declined:
				lines = append(lines, s.String()+": declined")
			case s.Exit != 0:
				lines = append(lines, fmt.Sprintf("%s: %d %s", s.String(), s.Exit, s.Output))
			case s.Kind == step.Call:
				lines = append(lines, s.String())
			default:
				lines = append(lines, fmt.Sprintf("%s %q after %q", s.Kind, s.Text, s.Before))
			}
		}
	}
	return lines
}

func TestClaudeCode(t *testing.T) {
	assert.Equal(t, []string{
		`turn "" after ""`, `turn "set it up" after ""`, "npm ci: 2 broken", "Edit x.js", "rm -r x: declined",
		`turn "keep x" after "rm -r x"`, `turn "and the docs" after "rm -r x"`,
	}, told(t, claudeSample, "claude-code"))
}

func TestCodex(t *testing.T) {
	assert.Equal(t, []string{`turn "build" after ""`, "make: 2 broken", "rm x: declined"}, told(t, codexSample, "codex"))
	assert.Equal(t, []string{`turn "build" after ""`, "make: 2 broken", "apply_patch x.c", "make all: 3 slow"}, told(t, olderCodexSample, "codex"))
	delegated := strings.Replace(codexSample, `"cli"`, `{"subagent":"review"}`, 1)
	assert.Equal(t, []string{"make: 2 broken", "rm x: declined"}, told(t, delegated, "codex"))
}

func TestOpenClaw(t *testing.T) {
	assert.Equal(t, []string{"poll: 1 ", `turn "build" after "poll"`, "make: 2 broken", "rm x: declined", "make all: 3 slow", `reset "" after ""`},
		told(t, openClawSample, "openclaw"))
}

func TestOwnLinesAreNoTranscript(t *testing.T) {
	for _, line := range []string{`{"type":"user","text":"hi"}`, `{"type":"reset"}`, `{"type":"run","message":"x","sessionId":"s"}`} {
		shape, _ := transcript.ShapeOf([]byte(line))
		assert.True(t, shape.IsOwn(), line)
	}
}

func FuzzReader(f *testing.F) {
	for _, sample := range []string{claudeSample, codexSample, olderCodexSample, openClawSample} {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, owner := range Hosts() {
			if owner.ReadLine == nil {
				continue
			}
			reader := transcript.NewReader("s")
			for line := range strings.Lines(text) {
				found, _ := reader.Read([]byte(line), owner.ReadLine)
				for _, s := range found.Steps {
					require.NotEmpty(t, s.Kind)
				}
			}
		}
	})
}

func TestEveryProfileIsComplete(t *testing.T) {
	for _, profile := range Hosts() {
		for name, value := range map[string]any{
			"Title": profile.Title, "Home": profile.Home, "Program": profile.Program, "Loads": profile.Loads,
			"LoadedPart": profile.LoadedPart, "ReadEvent": profile.ReadEvent, "Answer": profile.Answer,
		} {
			assert.NotEmpty(t, value, "%s lacks %s", profile.Name, name)
		}
		if profile.History != nil {
			assert.NotNil(t, profile.ReadLine, profile.Name)
			assert.NotEmpty(t, profile.HomeVar, profile.Name)
		}
		assert.NotEqual(t, profile.IsChat(), profile.Setup != nil, "%s needs either OwnWorkspace or Setup", profile.Name)
	}
}
