package cli

import "hone/internal/cycle"

func dreamCommands() []command { return nil }

func (c *call) printDreamt(*cycle.Report) {}
