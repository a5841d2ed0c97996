//go:build !linux && !darwin

package search

import (
	"io/fs"
	"time"
)

// changedAt has no time to trust here, so every file counts as just changed and is compared by content.
func changedAt(fs.FileInfo) time.Time { return time.Now() }
