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

const (
	trackSubject = "hone: track the untracked "
	roomSubject  = "hone: make room for a rule in "
)

// IsHousekeeping reports whether a commit only prepares a file for a change.
func IsHousekeeping(commit gitrepo.Commit) bool {
	return strings.HasPrefix(commit.Message, trackSubject) || strings.HasPrefix(commit.Message, roomSubject)
}

// TracksAFile reports whether a housekeeping commit adds a file that the user had not committed.
func TracksAFile(commit gitrepo.Commit) bool { return strings.HasPrefix(commit.Message, trackSubject) }

// Authorship is who makes a change, when, and why.
type Authorship struct {
	Author  gitrepo.Person
	When    time.Time
	Message string
}

// Commits adds the plan's commits to a batch, on top of HEAD, and returns the last: the change itself.
func (p *Plan) Commits(batch *gitrepo.Batch, by Authorship) (tip gitrepo.Hash, err error) {
	adopted := map[string]gitrepo.File{}
	arranged := map[string]gitrepo.File{}
	changed := map[string]gitrepo.File{}
	var names []string
	for i := range p.files {
		file := &p.files[i]
		names = append(names, file.name)
		if file.adopted != nil {
			adopted[file.Path] = stored(batch, file.adopted, file.Mode)
		}
		if !merge.Same(file.arranged, file.committed) && !merge.Same(file.arranged, file.adopted) {
			arranged[file.Path] = stored(batch, file.arranged, file.Mode)
		}
		changed[file.Path] = stored(batch, file.result, file.Mode)
		file.Result = changed[file.Path].Hash
	}
	tip = p.head.Commit
	for _, commit := range []struct {
		files   map[string]gitrepo.File
		message string
	}{
		{adopted, trackSubject + strings.Join(names, ", ") + "\n\nCommitted as found, so that git cannot cut it down to hone's block.\n"},
		{arranged, roomSubject + strings.Join(names, ", ") + "\n\nThe markers are committed apart, so that git can revert the rule in any order.\n"},
		{changed, by.Message},
	} {
		if len(commit.files) == 0 {
			continue
		}
		if tip, err = batch.AddCommit(tip, commit.files, by.Author, by.When, commit.message); err != nil {
			return "", err
		}
	}
	return tip, nil
}

func stored(batch *gitrepo.Batch, content []byte, mode gitrepo.Mode) gitrepo.File {
	if content == nil {
		return gitrepo.File{}
	}
	return gitrepo.File{Hash: batch.AddBlob(content), Mode: mode}
}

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
		if ids, _ := change.Mentions(commit.Message); commit.When.After(moment) && !IsHousekeeping(commit) &&
			(len(ids) == 0 || strings.Contains(commit.Message, "\nHone-Kind: "+string(change.Recorded))) {
			return true, nil
		}
	}
	return false, err
}
