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
