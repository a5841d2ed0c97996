package cli

import "hone/internal/cycle"

func hookCommands() []command { return nil }

func (c *call) printDrained(*cycle.Report) {}
