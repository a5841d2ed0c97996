package history

import (
	"fmt"
	"strings"

	"hone/internal/change"
	"hone/internal/gitrepo"
	"hone/internal/index"
	"hone/internal/slot"
	"hone/internal/textdiff"
)

// log answers a query from the cache, and asks git only about commits that came since.
func (r *Reader) log(query gitrepo.Query) ([]gitrepo.Commit, error) {
	type answer struct {
		Tip     gitrepo.Hash
		Commits []gitrepo.Commit
	}
	key := fmt.Sprintf("log %v %t", query, r.w.Repo.Shallow())
	known, found := index.Unpack[answer](r.w.Index, key)
	if found && known.Tip == r.head {
		return known.Commits, nil
	}
	if extends, err := r.contains(known.Tip); err != nil {
		return nil, err
	} else if !extends {
		known.Tip, known.Commits = "", nil
	}
	newer, err := r.w.Repo.Log(r.head, known.Tip, query)
	if err != nil {
		return nil, err
	}
	known.Tip, known.Commits = r.head, append(newer, known.Commits...)
	index.Pack(r.w.Index, key, known)
	return known.Commits, nil
}

func (r *Reader) contains(commit gitrepo.Hash) (has bool, err error) {
	if _, asked := r.contained[commit]; !asked {
		r.contained[commit], err = r.w.Repo.Contains(r.head, commit)
	}
	return r.contained[commit], err
}

// touches returns the commits that added or removed the change's text, newest first.
func (r *Reader) touches(record *change.Record) ([]gitrepo.Commit, error) {
	path, rule, _ := record.Rule()
	text := rule.To
	for _, edit := range record.Edits {
		for _, hunk := range edit.Hunks {
			for line := range strings.Lines(string(hunk.Added) + "\n" + string(hunk.Removed)) {
				if line = strings.TrimSpace(line); len(line) > len(text) {
					path, text = edit.Path, line
				}
			}
		}
	}
	if text, _, _ = strings.Cut(text, "\n"); text == "" {
		return nil, nil
	}
	return r.log(gitrepo.Query{Text: text, Path: r.w.Editor.RepoPath(path)})
}

// holds reports whether a commit's files have the change in them.
func (r *Reader) holds(commit gitrepo.Hash, record *change.Record) (bool, error) {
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
