package mcp

import (
	"encoding/json"
	"io"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

const rule = "Install packages with pnpm."

// connect serves on a pair of pipes until the test ends, and returns a client.
func connect(t *testing.T, open func() (*workspace.Workspace, error)) *mcp.ClientSession {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- Serve(t.Context(), Options{Open: open}, serverIn, serverOut) }()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	require.NoError(t, err)
	t.Cleanup(func() {
		session.Close()
		<-ended
	})
	return session
}

func connectTo(t *testing.T, e *testreview.Env) *mcp.ClientSession {
	options := e.W.Options
	return connect(t, func() (*workspace.Workspace, error) { return workspace.Open(e.Dir, options) })
}

func callTool(t *testing.T, session *mcp.ClientSession, tool, arguments string) (text string, failed bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	require.NoError(t, err)
	content, isText := result.Content[0].(*mcp.TextContent)
	require.True(t, isText)
	return content.Text, result.IsError
}

func TestTools(t *testing.T) {
	session := connectTo(t, testreview.New(t))
	for _, c := range []struct {
		tool, arguments, want string
		fails                 bool
	}{
		{"log", `{"kind": "error", "text": "npm fails", "command": "npm install", "fix": "pnpm install"}`, "ERR-20260302-", false},
		{"recall", `{"query": "npm"}`, `"matches":1`, false},
		{"check", `{"command": "npm install"}`, "pnpm install", false},
		{"check", `{"command": "ls"}`, `"lessons":[]`, false},
		{"preferences", `{"key": "language", "value": "French"}`, `"value":"French"`, false},
		{"preferences", `{"key": "language"}`, `"value":"French"`, false},
		{"preferences", `{"action": "unset", "key": "language"}`, `"previous":"French"`, false},
		{"preferences", `{}`, `"preferences":[]`, false},
		{"log", `{"kind": "oops", "text": "x"}`, "use one of: error, correction", true},
		{"recall", `{"query": "npm", "limit": -1}`, "limit must be at least 1; leave it out", true},
		{"promote", `{"id": "ERR-1"}`, "ERR-1", true},
	} {
		text, failed := callTool(t, session, c.tool, c.arguments)
		assert.Contains(t, text, c.want, "%s %s", c.tool, c.arguments)
		assert.Equal(t, c.fails, failed, "%s %s", c.tool, c.arguments)
	}
}

func TestAnAgentApprovesOnlyWhileTheUserAllowsIt(t *testing.T) {
	e := testreview.New(t)
	e.ProposeRule(rule)
	_, err := connectTo(t, e).CallTool(t.Context(), &mcp.CallToolParams{Name: "approve"})
	assert.ErrorContains(t, err, "unknown tool")

	e.Set("mcp.approve", "true")
	session := connectTo(t, e)
	_, failed := callTool(t, session, "approve", `{"id": "1", "revision": "0000000"}`)
	assert.True(t, failed, "the user saw another revision")

	e.Set("mcp.approve", "false")
	text, _ := callTool(t, session, "approve", `{"id": "1"}`)
	assert.Contains(t, text, "mcp.approve has been switched off")
	assert.Equal(t, testworkspace.Agents, e.Read("AGENTS.md"))

	e.Set("mcp.approve", "true")
	callTool(t, session, "approve", `{"id": "1"}`)
	assert.Contains(t, e.Read("AGENTS.md"), rule)
}

func TestWithNoWorkspaceTheToolSaysSo(t *testing.T) {
	session := connect(t, func() (*workspace.Workspace, error) { return nil, problem.Failed("no workspace").Next("run init") })
	text, failed := callTool(t, session, "proposals", `{}`)
	assert.True(t, failed)
	assert.Equal(t, "no workspace; run init", text)
}

func TestAnnotationsSayWhatAToolMayDo(t *testing.T) {
	e := testreview.New(t)
	e.Set("mcp.approve", "true")
	var readOnly, destructive []string
	for tool, err := range connectTo(t, e).Tools(t.Context(), nil) {
		require.NoError(t, err)
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
		if *tool.Annotations.DestructiveHint {
			destructive = append(destructive, tool.Name)
		}
	}
	assert.Equal(t, []string{"approve"}, destructive)
	assert.Contains(t, readOnly, "recall")
	assert.NotContains(t, readOnly, "proposals")
	assert.NotContains(t, readOnly, "preferences")
}

func TestTheBudgetHoldsForStructuredContent(t *testing.T) {
	session := connectTo(t, testreview.New(t))
	for _, text := range []string{"Quote prices in euros", "Never deploy on a Friday", "Ask before deleting a branch", "Keep replies short"} {
		callTool(t, session, "log", `{"kind": "correction", "priority": "critical", "text": "`+text+`"}`)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "context", Arguments: json.RawMessage(`{"budget": 350}`)})
	require.NoError(t, err)
	structured, err := json.Marshal(result.StructuredContent)
	require.NoError(t, err)
	assert.Contains(t, string(structured), "LRN-")
	assert.LessOrEqual(t, len(structured), 350)
}
