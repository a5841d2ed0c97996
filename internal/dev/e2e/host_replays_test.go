package e2e

import (
	"database/sql"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
)

// replayedHost holds one conversation in a host's own layouts: a prompt, a command that fails, and the check before it.
// In each, $ID stands for the conversation, $DIR for its folder and $FILE for its transcript.
type replayedHost struct {
	// settings is the file that makes the host call hone, and own is what the user had there.
	settings, own string
	// transcript is the path of the conversation's file, and lines its content.
	transcript, lines            string
	start, prompt, before, after string
	// stops is in the answer that stops a call.
	stops string
}

const (
	replayedPrompt = "No, always build before you deploy."
	replayedCall   = `{"command":"./deploy.sh"}`
	replayedOutput = "deploy: error: missing required option --env"
	replayedTime   = `"timestamp":"2026-03-02T09:00:01Z"`
)

const (
	geminiEvent  = `{"session_id":"$ID","transcript_path":"$FILE","cwd":"$DIR","hook_event_name":`
	geminiCall   = `"tool_name":"run_shell_command","tool_input":` + replayedCall
	geminiResult = `"<untrusted_context>\nOutput: ` + replayedOutput + `\nExit Code: 3\nProcess Group PGID: 9\n</untrusted_context>"`

	copilotEvent  = `{"sessionId":"$ID","timestamp":1772442001000,"cwd":"$DIR",`
	copilotCall   = `"toolName":"bash","toolArgs":` + replayedCall
	copilotResult = `"` + replayedOutput + `\n<shellId: 0 completed with exit code 3>"`

	piEvent  = `{"ctx":{"cwd":"$DIR","sessionId":"$ID","sessionFile":"$FILE"},"event":{"type":`
	piCall   = `"toolName":"bash","toolCallId":"call-$ID","input":` + replayedCall
	piResult = `"isError":true,"content":[{"type":"text","text":"` + replayedOutput + `\n\n\nCommand exited with code 3"}]`

	opencodeEvent  = `{"directory":"$DIR","sessionID":"$ID","hook":`
	opencodeCall   = `{"type":"tool","tool":"bash","callID":"call-$ID","state":{"input":` + replayedCall
	opencodeResult = opencodeCall + `,"status":"completed","output":"` + replayedOutput + `\n","metadata":{"exit":3}}}`

	cursorEvent = "\ufeff" + `{"conversation_id":"$ID","workspace_roots":["$DIR"],"transcript_path":null,"hook_event_name":`
	cursorCall  = `"cwd":"","tool_name":"Shell","tool_use_id":"call-$ID","tool_input":` + replayedCall
)

var replayedHosts = map[string]replayedHost{
	"gemini": {
		settings:   ".gemini/settings.json",
		own:        "{\r\n  // Mine.\r\n  \"hooks\": {\"AfterTool\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}]}\r\n}\r\n",
		transcript: ".gemini/tmp/shop/chats/session-$ID.jsonl",
		lines: `{"sessionId":"$ID","projectHash":"1f","kind":"main"}
{"id":"u-$ID",` + replayedTime + `,"type":"user","content":[{"text":"` + replayedPrompt + `"}]}
{"id":"m",` + replayedTime + `,"type":"gemini","content":"","toolCalls":[{"id":"call-$ID","name":"run_shell_command","args":` + replayedCall +
			`,"status":"success","result":[{"functionResponse":{"response":{"output":` + geminiResult + `}}}]}]}`,
		start:  geminiEvent + `"SessionStart","source":"startup"}`,
		prompt: geminiEvent + `"BeforeAgent","prompt":"<hook_context>Rules.</hook_context>\n\n` + replayedPrompt + `"}`,
		before: geminiEvent + `"BeforeTool",` + geminiCall + `}`,
		after:  geminiEvent + `"AfterTool",` + geminiCall + `,"tool_response":{"llmContent":` + geminiResult + `}}`,
		stops:  `{"decision":"deny","reason":`,
	},
	"copilot": {
		settings:   ".copilot/hooks/hone.json",
		transcript: ".copilot/session-state/$ID/events.jsonl",
		lines: `{"type":"session.start","id":"1","parentId":null,"data":{"sessionId":"$ID","context":{"cwd":"$DIR"}}}
{"type":"user.message","id":"u-$ID",` + replayedTime + `,"data":{"content":"` + replayedPrompt + `"}}
{"type":"tool.execution_start","id":"3","data":{"toolCallId":"call-$ID","toolName":"bash","arguments":` + replayedCall + `}}
{"type":"tool.execution_complete","id":"4","data":{"toolCallId":"call-$ID","success":true,"result":{"content":` + copilotResult + `}}}`,
		start:  copilotEvent + `"source":"new"}`,
		prompt: copilotEvent + `"prompt":"` + replayedPrompt + `"}`,
		before: copilotEvent + copilotCall + `}`,
		after:  copilotEvent + copilotCall + `,"toolResult":{"resultType":"success","textResultForLlm":` + copilotResult + `}}`,
		stops:  `{"permissionDecision":"deny","permissionDecisionReason":`,
	},
	"pi": {
		settings:   ".pi/agent/extensions/hone.js",
		transcript: ".pi/agent/sessions/--shop--/$ID.jsonl",
		lines: `{"type":"session","version":3,"id":"$ID","cwd":"$DIR"}
{"type":"message","id":"u-$ID",` + replayedTime + `,"message":{"role":"user","content":[{"type":"text","text":"` + replayedPrompt + `"}]}}
{"type":"message","id":"2","message":{"role":"assistant","content":[{"type":"toolCall","id":"call-$ID","name":"bash","arguments":` + replayedCall + `}]}}
{"type":"message","id":"3","message":{"role":"toolResult","toolCallId":"call-$ID","toolName":"bash",` + piResult + `}}`,
		start:  piEvent + `"session_start"}}`,
		prompt: piEvent + `"before_agent_start","messageType":"user","prompt":"` + replayedPrompt + `"}}`,
		before: piEvent + `"tool_call",` + piCall + `}}`,
		after:  piEvent + `"tool_result",` + piCall + `,` + piResult + `}}`,
		stops:  `{"block":true,"reason":`,
	},
	"opencode": {
		settings:   ".config/opencode/plugins/hone.js",
		transcript: opencodeStore,
		lines: `INSERT INTO session VALUES ('$ID', NULL, '$DIR');
INSERT INTO message VALUES ('u-$ID', 1, '{"role":"user"}'), ('a-$ID', 2, '{"role":"assistant"}');
INSERT INTO part VALUES ('p-$ID', 'u-$ID', '$ID', 1772442001000, 1772442001000, '{"type":"text","text":"` + replayedPrompt + `"}'),
	('q-$ID', 'a-$ID', '$ID', 1772442002000, 1772442002000, '` + opencodeResult + `')`,
		start:  opencodeEvent + `"session.start"}`,
		prompt: opencodeEvent + `"chat.message","parts":[{"id":"p-$ID","type":"text","text":"` + replayedPrompt + `"}]}`,
		before: opencodeEvent + `"tool.execute.before","part":` + opencodeCall + `}}}`,
		after:  opencodeEvent + `"tool.execute.after","part":` + opencodeResult + `}`,
		stops:  `{"block":true,"reason":`,
	},
	"cursor": {
		settings: ".cursor/hooks.json",
		own:      `{"version": 1, "hooks": {"stop": [{"command": "./mine.sh"}]}}`,
		start:    cursorEvent + `"sessionStart"}`,
		prompt:   cursorEvent + `"beforeSubmitPrompt","prompt":"` + replayedPrompt + `"}`,
		before:   cursorEvent + `"preToolUse",` + cursorCall + `}`,
		after:    cursorEvent + `"postToolUse",` + cursorCall + `,"tool_output":"{\"exitCode\":3,\"stdout\":\"` + replayedOutput + `\"}"}`,
		stops:    `{"permission":"deny","agent_message":`,
	},
}

const opencodeStore = ".local/share/opencode/opencode.db"

// inOpencodeStore runs statements in opencode's database, which it makes if need be.
func (s *sandbox) inOpencodeStore(statements string) {
	path := filepath.Join(s.home, opencodeStore)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o777))
	db, err := sql.Open("sqlite", path)
	require.NoError(s.t, err)
	defer db.Close()
	_, err = db.Exec(`PRAGMA journal_mode = wal;
		CREATE TABLE IF NOT EXISTS session (id, parent_id, directory);
		CREATE TABLE IF NOT EXISTS message (id, time_created, data);
		CREATE TABLE IF NOT EXISTS part (id, message_id, session_id, time_created, time_updated, data);` + statements)
	require.NoError(s.t, err)
}
