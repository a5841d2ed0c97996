package cli

import "hone/internal/cycle"

func journalCommands() []command { return nil }

func (c *call) printJournal(*cycle.Report) {}
