package cli

func prefCommands() []command { return nil }
