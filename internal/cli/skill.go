package cli

func skillCommands() []command { return nil }
