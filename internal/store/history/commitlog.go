package history

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
	"hone/internal/store/index"
	"hone/internal/text/textdiff"
)

// loggedCommit is a commit with the changes and reverts that its message names.
type loggedCommit struct {
	Hash gitrepo.Hash
	When time.Time
	// Makes holds ids of changes, and Reverts hashes of commits, which may be short.
	Makes, Reverts []string
}

func loggedCommits(commits []gitrepo.Commit) []loggedCommit {
	mentions := make([]loggedCommit, len(commits))
	for i, commit := range commits {
		mentions[i] = loggedCommit{Hash: commit.Hash, When: commit.When.UTC()}
		mentions[i].Makes, mentions[i].Reverts = change.Mentions(commit.Message)
	}
	return mentions
}

// log answers a query from the cache, and asks git only about commits that came since.
func (r *Reader) log(query gitrepo.Query) ([]loggedCommit, error) {
	type answer struct {
		Tip     gitrepo.Hash
		Commits []loggedCommit
	}
	key := index.NewKey(fmt.Sprintf("%slog %v", r.w.CachePrefix, query), r.w.Repo.Shallow())
	known, found := index.Load[answer](r.w.Index, key)
	if found && known.Tip == r.head {
		return known.Commits, nil
	}
	if extends, err := r.contains(known.Tip); err != nil {
		return nil, err
	} else if !extends {
		known.Tip = ""
		known.Commits = nil
	}
	newer, err := r.since(known.Tip, query)
	if err != nil {
		return nil, err
	}
	known.Tip = r.head
	known.Commits = append(newer, known.Commits...)
	index.Store(r.w.Index, key, known)
	return known.Commits, nil
}

// namingChanges is the query for every commit whose message names a change or a revert.
var namingChanges = gitrepo.Query{Message: change.MessagePattern}

func (r *Reader) since(tip gitrepo.Hash, query gitrepo.Query) ([]loggedCommit, error) {
	if query == namingChanges {
		if commits, found := r.w.Repo.RecentCommits(tip, r.head); found {
			namesNothing := func(m loggedCommit) bool { return len(m.Makes)+len(m.Reverts) == 0 }
			return slices.DeleteFunc(loggedCommits(commits), namesNothing), nil
		}
	}
	commits, err := r.w.Repo.Log(r.head, tip, query)
	return loggedCommits(commits), err
}

func (r *Reader) contains(commit gitrepo.Hash) (has bool, err error) {
	if _, asked := r.contained[commit]; !asked {
		r.contained[commit], err = r.w.Repo.Contains(r.head, commit)
	}
	return r.contained[commit], err
}

// commitsChangingText returns the commits that added or removed the change's text, newest first.
func (r *Reader) commitsChangingText(record *change.Record) ([]loggedCommit, error) {
	path, rule, _ := record.Rule()
	text := rule.To
	for _, edit := range record.Edits {
		for _, hunk := range edit.Hunks {
			for line := range strings.Lines(string(hunk.Added) + "\n" + string(hunk.Removed)) {
				if line = strings.TrimSpace(line); len(line) > len(text) {
					path = edit.Path
					text = line
				}
			}
		}
	}
	if text, _, _ = strings.Cut(text, "\n"); text == "" {
		return nil, nil
	}
	return r.log(gitrepo.Query{Text: text, Path: r.w.Editor.RepoPath(path)})
}

// commitHasChange reports whether a commit's files have the change in them.
func (r *Reader) commitHasChange(commit gitrepo.Hash, record *change.Record) (bool, error) {
	for _, edit := range record.Edits {
		_, content, err := r.w.Repo.ReadFile(commit, r.w.Editor.RepoPath(edit.Path))
		if err != nil {
			return false, err
		}
		held, _ := textdiff.Applied(content, edit.Hunks)
		if file, damage := slot.Parse(content); len(edit.Slots) > 0 && damage == nil {
			found, _ := file.Find(record.ID)
			held = found.Body != ""
		}
		if !held {
			return false, nil
		}
	}
	return true, nil
}
