package claim

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"

	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// watch returns the files whose digest to record: the newly watched ones, and all of them when the claim is verified.
// Naming a watched file again does not reset its digest.
func (u Update) watch(w *workspace.Workspace, old entry.Claim, updated *Updated) (files []entry.WatchedFile, err error) {
	if u.Validation == entry.Verified {
		for _, file := range old.Watch {
			files = append(files, entry.WatchedFile{Path: file.Path, Digest: digest(w, file.Path)})
		}
	}
	for _, given := range u.WatchFiles {
		path := locate(w, given)
		if slices.ContainsFunc(old.Watch, func(file entry.WatchedFile) bool { return file.Path == path }) {
			continue
		}
		if info, err := os.Stat(absolute(w, path)); err != nil {
			updated.note("%s does not exist; the claim falls due when it appears", path)
		} else if !info.Mode().IsRegular() {
			return nil, problem.Usage("%s is not a file", path).Next("watch a file, such as a lockfile or a config")
		}
		files = append(files, entry.WatchedFile{Path: path, Digest: digest(w, path)})
	}
	return files, nil
}

// locate makes a path inside the workspace relative, so that it also works in a clone.
func locate(w *workspace.Workspace, path string) string {
	path = absolute(w, path)
	if inside, err := filepath.Rel(w.Dir, path); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	return filepath.ToSlash(path)
}

func absolute(w *workspace.Workspace, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(w.Dir, path)
}

// digest is "" for a file that is not there, so that its appearing or vanishing counts as a change.
func digest(w *workspace.Workspace, path string) string {
	path = absolute(w, path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	_, _ = io.Copy(sum, file) // A short read gives another digest, and so a check, which is the safe side.
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// changeTo says what has happened to a watched file, or "".
func changeTo(w *workspace.Workspace, file entry.WatchedFile) string {
	switch now := digest(w, file.Path); {
	case now == file.Digest:
		return ""
	case now == "":
		return file.Path + " is gone"
	case file.Digest == "":
		return file.Path + " has appeared"
	}
	return file.Path + " has changed"
}
