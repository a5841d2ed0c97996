package gitsync

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"hone/internal/external/host/known"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/text/textdiff"
)

// list adds a merge, which may be nil, to a report.
func (b *branchMerge) list(report *Report) {
	if b == nil {
		return
	}
	if b.joins {
		report.note("the two histories began apart, and are joined by this sync")
	}
	report.Received.Commits += len(b.commits)
	for _, commit := range b.commits {
		report.Commits = append(report.Commits, Commit{commit.Hash, commit.Author.Name, commit.Subject()})
	}
	for _, file := range b.Changes {
		incoming := Incoming{Path: file.Path, Guidance: isGuidance(file.Path)}
		before, beforeIsText := b.text(file.From)
		if after, isText := b.text(file.To); isText && beforeIsText {
			incoming.Diff = textdiff.Unified(file.Path, before, after)
		}
		report.Incoming = append(report.Incoming, incoming)
	}
	for _, moved := range slices.Concat(b.renumbered, b.displaced) {
		report.note("both clones wrote %s, so this one's is now %s", moved.From, moved.To)
	}
}

func (b *branchMerge) text(file gitrepo.File) (content []byte, isText bool) {
	if !file.Ordinary() {
		return nil, file.Hash == ""
	}
	content, err := b.Batch.Blob(file.Hash)
	return content, err == nil && len(content) <= guidance.MaxFileBytes && bytes.IndexByte(content, 0) < 0
}

func isGuidance(name string) bool {
	return name == config.Path || (path.Dir(name) == "." && guidance.IsProse(name)) || isSkillFile(name) || change.IsGuardFile(name)
}

func isSkillFile(name string) bool {
	return slices.ContainsFunc(known.SkillFolders(), func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
}
