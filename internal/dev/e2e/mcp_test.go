package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mcpClient is the SDK's own client, talking to `hone mcp`.
type mcpClient struct {
	t       *testing.T
	session *mcp.ClientSession
}

func connectMCP(s *sandbox) mcpClient {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(s.t.Context(), &mcp.CommandTransport{Command: s.command(binary, "mcp")}, nil)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { assert.NoError(s.t, session.Close()) })
	return mcpClient{s.t, session}
}

func (c mcpClient) tools() (names []string) {
	for tool, err := range c.session.Tools(c.t.Context(), nil) {
		require.NoError(c.t, err)
		names = append(names, tool.Name)
	}
	return names
}

func (c mcpClient) result(wantError bool, tool, arguments string) string {
	c.t.Helper()
	result, err := c.session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	require.NoError(c.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	require.Equal(c.t, wantError, result.IsError, text)
	require.Equal(c.t, wantError, result.StructuredContent == nil)
	return text
}

func (c mcpClient) call(tool, arguments string) string    { return c.result(false, tool, arguments) }
func (c mcpClient) refusal(tool, arguments string) string { return c.result(true, tool, arguments) }

func TestMCPClientListsAndCallsEveryTool(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	c := connectMCP(s)
	assert.ElementsMatch(t, []string{"log", "recall", "check", "context", "preferences", "promote", "proposals", "reflect", "reflect_answer", "audit", "dream", "dream_answer"}, c.tools())
	assert.Contains(t, c.call("audit", `{}`), `"findings":[]`)
	assert.JSONEq(t, `{"proposals":[]}`, c.call("proposals", `{}`))
	assert.JSONEq(t, `{"preferences":[]}`, c.call("preferences", `{}`))
	assert.JSONEq(t, `{"results":[],"matches":0}`, c.call("recall", `{"query":"pnpm"}`))

	var logged, proposal struct{ ID, Revision, Target string }
	require.NoError(t, json.Unmarshal([]byte(c.call("log", `{"kind":"error","text":"npm install fails here","command":"npm install",
		"output":"npm error code EUNSUPPORTEDPROTOCOL\nPASSWORD=q8Zr41LmXw07TbVe","fix":"pnpm install","priority":"critical"}`)), &logged))
	assert.NotContains(t, s.hone("show", logged.ID), "q8Zr41LmXw07TbVe")
	assert.Contains(t, c.call("recall", `{"query":"pnpm","kinds":["error"]}`), logged.ID)
	assert.Contains(t, c.call("check", `{"command":"cd web && npm install"}`), "pnpm install")
	assert.JSONEq(t, `{"lessons":[],"more":false}`, c.call("check", `{"command":"ls"}`))
	briefing := c.call("context", `{"budget":500}`)
	assert.Contains(t, briefing, logged.ID)
	assert.LessOrEqual(t, len(briefing), 500)

	c.call("preferences", `{"key":"language","value":"中文"}`)
	assert.Contains(t, s.git("show", "HEAD:USER.md"), "中文")
	assert.Contains(t, c.call("preferences", `{"key":"language"}`), "中文")
	c.call("preferences", `{"action":"unset","key":"language"}`)
	assert.NotContains(t, s.read("USER.md"), "中文")

	require.NoError(t, json.Unmarshal([]byte(c.call("promote", `{"id":"`+logged.ID+`","text":"Install with pnpm here."}`)), &proposal))
	assert.Contains(t, c.call("proposals", `{}`), "+- Install with pnpm here.")
	_, err := c.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "approve", Arguments: json.RawMessage(`{"id":"1"}`)})
	assert.ErrorContains(t, err, "unknown tool")

	s.hone("config", "set", "mcp.approve", "true")
	c = connectMCP(s)
	assert.Contains(t, c.tools(), "approve")
	approval := `{"id":"` + proposal.ID + `","revision":"` + proposal.Revision + `"}`
	assert.Contains(t, c.refusal("approve", `{"id":"`+proposal.ID+`","revision":"another"}`), "has changed since")
	for _, guard := range [][3]string{{"mcp.approve", "false", "true"}, {"approve", "in-person", "anywhere"}} {
		s.hone("config", "set", guard[0], guard[1])
		assert.Contains(t, c.refusal("approve", approval), "hone review")
		s.hone("config", "set", guard[0], guard[2])
	}
	assert.NotContains(t, s.read(proposal.Target), "pnpm")
	c.call("approve", approval)
	assert.Contains(t, s.git("show", "HEAD:"+proposal.Target), "Install with pnpm here.")
}

func TestMCPExplainsBadCallsAndGoesOn(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	c := connectMCP(s)
	assert.Contains(t, c.refusal("proposals", `{}`), "hone init")
	s.hone("init")
	assert.Contains(t, c.refusal("log", `{"kind":"oops","text":"x"}`), "use one of: error")
	assert.Contains(t, c.refusal("log", `{"kind":"error"}`), "text")
	assert.Contains(t, c.refusal("recall", `{"query":"x","limit":-1}`), "at least 1")
	c.refusal("promote", `{"id":"nothing"}`)
	c.refusal("preferences", `{"action":"set","key":"language"}`)
	c.call("log", `{"kind":"learning","text":"The server is still up"}`)
}

func TestMCPAnswersPipedRequestsBeforeItExits(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	r := s.exec(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"log","arguments":{"kind":"learning","text":"Pipes work"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"proposals"}}
`, binary, "mcp")
	require.Zero(t, r.code, r)
	assert.Equal(t, 3, strings.Count(r.stdout, `"result":`), r)
	assert.NotContains(t, r.stdout, "isError")
	assert.Contains(t, s.hone("list"), "Pipes work")
	assert.Contains(t, s.exec("hello\n", binary, "mcp").stderr, "one JSON-RPC message")
}
