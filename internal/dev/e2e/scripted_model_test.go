package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
)

// scriptedModel stands in for a model on loopback. It calls the shell tool with
// each command of its script in turn, then gives its last words.
type scriptedModel struct {
	url string
	// shellTool and writeTool are the host's names for them, in Chat Completions and Gemini's API.
	// writeArguments is the layout of the second's arguments, given a path.
	shellTool, writeTool, writeArguments string

	mu       sync.Mutex
	script   []string
	words    string
	requests []string
	calls    int
}

func newScriptedModel(t *testing.T) *scriptedModel {
	m := &scriptedModel{words: "Done.", shellTool: "exec"}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

// during runs a conversation with a script, and returns the text of each request that the model received.
func (m *scriptedModel) during(conversation func(), script ...string) []string {
	m.mu.Lock()
	m.script = script
	m.requests = nil
	m.mu.Unlock()
	conversation()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

// say sets the words with which the model ends each conversation from now on.
func (m *scriptedModel) say(words string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.words = words
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request any
	if body, _ := io.ReadAll(r.Body); json.Unmarshal(body, &request) != nil {
		fmt.Fprint(w, `{"data":[],"models":[]}`)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	m.requests = append(m.requests, stringsWithin(request))
	var command string
	if len(m.script) > 0 {
		command = m.script[0]
		m.script = m.script[1:]
	}
	w.Header().Set("Content-Type", "text/event-stream")
	switch path.Base(r.URL.Path) {
	case "responses":
		m.respond(w, command)
	case "messages":
		m.message(w, command)
	case geminiModel + ":streamGenerateContent":
		m.generate(w, command)
	default:
		m.complete(w, command)
	}
}

// delegate, in a script, has Claude Code start a subagent.
const delegate = "(a subagent)"

// writeFile, before a path in a script, has the host write that file with its edit tool.
const writeFile = "(write) "

// message speaks the Messages API, as Claude Code expects.
func (m *scriptedModel) message(w io.Writer, command string) {
	block := `{"type":"text","text":""}`
	delta := fmt.Sprintf(`{"type":"text_delta","text":%q}`, m.words)
	reason := "end_turn"
	if command != "" {
		tool := "Bash"
		input := fmt.Sprintf(`{"command":%q}`, command)
		if command == delegate {
			tool = "Agent"
			input = `{"description":"Look around","prompt":"Look around.","subagent_type":"general-purpose","run_in_background":false}`
		}
		if file, writes := strings.CutPrefix(command, writeFile); writes {
			tool = "Write"
			input = fmt.Sprintf(`{"file_path":%q,"content":"new"}`, file)
		}
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, m.calls, tool)
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, input)
		reason = "tool_use"
	}
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	for _, event := range [][2]string{
		{"message_start", fmt.Sprintf(`,"message":{"id":"m%d","type":"message","role":"assistant","model":"scripted","content":[],%s}`, m.calls, usage)},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", `,"delta":{"stop_reason":"` + reason + `"},` + usage},
		{"message_stop", ""},
	} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

// respond speaks the Responses API, as Codex expects.
func (m *scriptedModel) respond(w io.Writer, command string) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"m%d","content":[{"type":"output_text","text":%q}]}`, m.calls, m.words)
	if command != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call%d","name":"exec_command","arguments":%q}`, m.calls, fmt.Sprintf(`{"cmd":%q}`, command))
	}
	if file, writes := strings.CutPrefix(command, writeFile); writes {
		patch := "*** Begin Patch\n*** Add File: " + file + "\n+new\n*** End Patch\n"
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call%d","name":"apply_patch","input":%q}`, m.calls, patch)
	}
	response := fmt.Sprintf(`"response":{"id":"r%d"}`, m.calls)
	for _, event := range [][2]string{{"response.created", response}, {"response.output_item.done", `"item":` + item}, {"response.completed", response}} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", event[0], event[1])
	}
}

// call returns the tool and the arguments for a command of the script.
func (m *scriptedModel) call(command string) (tool, arguments string) {
	if file, writes := strings.CutPrefix(command, writeFile); writes {
		return m.writeTool, fmt.Sprintf(m.writeArguments, file)
	}
	return m.shellTool, fmt.Sprintf(`{"command":%q,"description":"Run it"}`, command)
}

const geminiModel = "gemini-2.5-flash"

// generate speaks Gemini's API.
func (m *scriptedModel) generate(w io.Writer, command string) {
	part := fmt.Sprintf(`{"text":%q}`, m.words)
	if command != "" {
		tool, arguments := m.call(command)
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool, arguments)
	}
	fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`+"\n\n", part)
}

// complete speaks Chat Completions, as most hosts expect.
func (m *scriptedModel) complete(w io.Writer, command string) {
	delta := fmt.Sprintf(`"content":%q`, m.words)
	reason := "stop"
	if command != "" {
		reason = "tool_calls"
		tool, arguments := m.call(command)
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call%d","type":"function","function":{"name":%q,"arguments":%q}}]`, m.calls, tool, arguments)
	}
	const chunk = `data: {"id":"c%d","object":"chat.completion.chunk","choices":[{"index":0,%s}]}` + "\n\n"
	fmt.Fprintf(w, chunk, m.calls, `"delta":{"role":"assistant",`+delta+`}`)
	fmt.Fprintf(w, chunk, m.calls, `"delta":{},"finish_reason":"`+reason+`"`)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// stringsWithin joins every string in decoded JSON, free of its escapes.
func stringsWithin(value any) (text string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			text += stringsWithin(item)
		}
	case map[string]any:
		for _, item := range value {
			text += stringsWithin(item)
		}
	}
	return text
}
