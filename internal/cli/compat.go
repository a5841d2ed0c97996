package cli

func compatCommands() []command { return nil }
