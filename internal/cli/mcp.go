package cli

func mcpCommands() []command { return nil }
