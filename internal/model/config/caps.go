package config

import (
	"path"
)

// Cap is how many characters of a file the host loads.
func (c *Config) Cap(file string) int {
	if path.Base(file) == "USER.md" {
		return c.UserFileCap
	}
	return c.FileCap
}

// ReadPart says how much of a file over its cap the host still loads, at each end.
func (c *Config) ReadPart(file string) (head, tail int) {
	limit := c.Cap(file)
	switch {
	case c.Host == Codex || c.Host == ClaudeCode:
		return limit, 0
	case path.Base(file) == "AGENTS.md":
		head, tail = limit*45/100, limit*15/100
	default:
		head, tail = limit*75/100, limit*25/100
	}
	if c.Host != OpenClaw {
		return head, 0 // An unknown host may drop the end.
	}
	return head, tail
}
