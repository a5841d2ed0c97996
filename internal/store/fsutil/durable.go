// Package fsutil writes files so that a crash leaves the old content or the
// new, never a mixture. Every write that hone depends on passes through it.
package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Create writes and syncs a file that nothing reads yet. On failure it leaves nothing behind.
func Create(path string, data []byte, mode fs.FileMode) error {
	if err := Step("write", path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// A leftover may be a hard link to a live file, so it must not be truncated.
	if err := Remove(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Rename moves a synced file into place and syncs its folder.
func Rename(from, to string) error {
	if err := Step("rename", to); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	SyncDir(filepath.Dir(to))
	return nil
}

// Replace swaps in new content for a file that only one process writes at a time.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return ReplaceVia(path+".new", path, data, mode)
}

// ReplaceVia is Replace with the draft at a given path on the same filesystem.
func ReplaceVia(draft, path string, data []byte, mode fs.FileMode) error {
	if err := Create(draft, data, mode); err != nil {
		return err
	}
	if err := Rename(draft, path); err != nil {
		return errors.Join(err, Remove(draft))
	}
	return nil
}

// Remove deletes a file that may not exist.
func Remove(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := Step("remove", path); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// SyncDir makes a folder's entries survive power loss, where the system offers
// that. Failure is ignored: the rename before it has already taken effect.
func SyncDir(dir string) {
	if runtime.GOOS == "windows" {
		return
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
