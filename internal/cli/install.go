package cli

func installCommands() []command { return nil }
