//go:build !unix

package guidance

import "io/fs"

func keepOwner(string, fs.FileInfo) {}
