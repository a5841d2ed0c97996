package cli

func reportCommands() []command { return nil }
