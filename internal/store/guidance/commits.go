package guidance

import (
	"strings"
	"time"

	"hone/internal/model/merge"
	"hone/internal/store/gitrepo"
)

const (
	trackSubject = "hone: track the untracked "
	roomSubject  = "hone: make room for a rule in "

	trackBody = "\n\nCommitted as found, so that git cannot cut it down to hone's block.\n"
	roomBody  = "\n\nThe markers are committed apart, so that git can revert the rule in any order.\n"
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
	firstCommitted := map[string]gitrepo.File{}
	arranged := map[string]gitrepo.File{}
	changed := map[string]gitrepo.File{}
	var names []string
	for i := range p.files {
		file := &p.files[i]
		names = append(names, file.name)
		if file.firstCommitted != nil {
			firstCommitted[file.Path] = addBlob(batch, file.firstCommitted, file.Mode)
		}
		if !merge.Same(file.arranged, file.committed) && !merge.Same(file.arranged, file.firstCommitted) {
			arranged[file.Path] = addBlob(batch, file.arranged, file.Mode)
		}
		changed[file.Path] = addBlob(batch, file.result, file.Mode)
		file.Result = changed[file.Path].Hash
	}
	tip = p.head.Commit
	for _, commit := range []struct {
		files   map[string]gitrepo.File
		message string
	}{
		{firstCommitted, trackSubject + strings.Join(names, ", ") + trackBody},
		{arranged, roomSubject + strings.Join(names, ", ") + roomBody},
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

func addBlob(batch *gitrepo.Batch, content []byte, mode gitrepo.Mode) gitrepo.File {
	if content == nil {
		return gitrepo.File{}
	}
	return gitrepo.File{Hash: batch.AddBlob(content), Mode: mode}
}
