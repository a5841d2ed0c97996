package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// scriptedModel stands in for a model on loopback. It calls the shell tool with
// each command of its script in turn, then says that it is done.
type scriptedModel struct {
	url string

	mu       sync.Mutex
	script   []string
	requests []string
	calls    int
}

func newScriptedModel(t *testing.T) *scriptedModel {
	m := &scriptedModel{}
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
	if strings.HasSuffix(r.URL.Path, "/responses") {
		m.respond(w, command)
	} else {
		m.complete(w, command)
	}
}

// respond speaks the Responses API, as Codex expects.
func (m *scriptedModel) respond(w io.Writer, command string) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"m%d","content":[{"type":"output_text","text":"Done."}]}`, m.calls)
	if command != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call%d","name":"exec_command","arguments":%q}`, m.calls, fmt.Sprintf(`{"cmd":%q}`, command))
	}
	response := fmt.Sprintf(`"response":{"id":"r%d"}`, m.calls)
	for _, event := range [][2]string{{"response.created", response}, {"response.output_item.done", `"item":` + item}, {"response.completed", response}} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", event[0], event[1])
	}
}

// complete speaks Chat Completions, as OpenClaw expects.
func (m *scriptedModel) complete(w io.Writer, command string) {
	delta := `"content":"Done."`
	reason := "stop"
	if command != "" {
		reason = "tool_calls"
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call%d","type":"function","function":{"name":"exec","arguments":%q}}]`,
			m.calls, fmt.Sprintf(`{"command":%q}`, command))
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
