package search

import (
	"io/fs"
	"syscall"
	"time"
)

// changedAt is when the system last saw a file change. No program can set it back.
func changedAt(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix())
}
