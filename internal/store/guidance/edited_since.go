package guidance

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/merge"
	"hone/internal/store/gitrepo"
)

// EditedSince reports whether anyone but hone has changed a file after a moment, in a commit or on disk.
func (e *Editor) EditedSince(name string, moment time.Time) (bool, error) {
	const commitsLookedAt = 200
	head, err := e.Repo.Head()
	if err != nil {
		return false, err
	}
	v, err := e.versions(head.Commit, name)
	if err != nil {
		return false, err
	}
	info, err := os.Stat(filepath.Join(e.Dir, name))
	saved := err == nil && info.ModTime().After(moment)
	if saved && !merge.Same(withLF(v.disk), withLF(v.committed)) {
		return true, nil
	}
	commits, err := e.Repo.Log(head.Commit, "", gitrepo.Query{Path: e.RepoPath(name), Limit: commitsLookedAt})
	for _, commit := range commits {
		// A snapshot commits edits of any age.
		if strings.HasPrefix(commit.Message, SnapshotSubject) && !saved {
			continue
		}
		ids, _ := change.Mentions(commit.Message)
		recordsHandEdit := strings.Contains(commit.Message, "\nHone-Kind: "+string(change.Recorded))
		byHone := IsHousekeeping(commit) || (len(ids) > 0 && !recordsHandEdit)
		if commit.When.After(moment) && !byHone {
			return true, nil
		}
	}
	return false, err
}
