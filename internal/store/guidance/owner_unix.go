//go:build unix

package guidance

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner stops a cycle that runs as root from taking a file away from its user.
func keepOwner(path string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid))
	}
}
