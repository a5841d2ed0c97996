package cli

import (
	"hone/internal/front/mcp"
	"hone/internal/store/workspace"
)

func mcpCommands() []command {
	return []command{{name: "mcp", summary: "serve hone's tools to an MCP client, on standard input and output", example: "mcp -C ~/agent", run: runMCP}}
}

func runMCP(c *call) error {
	options := mcp.Options{Session: ambientSession(), Open: func() (*workspace.Workspace, error) {
		// The server may run for weeks, so each call reads the clock again.
		if err := c.readEnvironment(); err != nil {
			return nil, err
		}
		return workspace.Open(c.namedWorkspace(), c.options)
	}}
	options.Version = currentBuild().Version
	return mcp.Serve(c.Context.Context, options, c.App.Reader, c.App.Writer)
}
