package fsutil

import (
	"os"
	"path/filepath"
	"strings"
)

// WithTilde writes a path below the user's home as ~/..., with forward slashes. Any other path stays as it is.
func WithTilde(path string) string {
	home, err := os.UserHomeDir()
	if rest, inHome := strings.CutPrefix(path, home+string(filepath.Separator)); err == nil && inHome {
		return "~/" + filepath.ToSlash(rest)
	}
	return path
}
