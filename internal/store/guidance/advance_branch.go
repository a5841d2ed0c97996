package guidance

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
)

// Advance moves the checked-out branch to a commit that descends from it, such as a merge.
type Advance struct {
	From   gitrepo.Head
	To     gitrepo.Hash
	Reason string
	// Changes are the files that differ between the two, and Batch holds the objects that are not stored yet.
	Changes []gitrepo.FileChange
	Batch   *gitrepo.Batch
	// Vacated names untracked files that will be out of the way.
	Vacated []string
}

// CheckAdvance refuses an advance that would lose uncommitted work. It writes nothing.
func (e *Editor) CheckAdvance(a Advance) error {
	_, _, err := e.planAdvance(a)
	return err
}

// Advance is Apply for a commit that exists already. Uncommitted edits to the files
// that it changes are carried over, and stay uncommitted.
func (e *Editor) Advance(a Advance) error {
	if Unfinished(e.Repo) {
		return problem.Failed("an earlier change is not finished").Next("run `hone doctor`")
	}
	staging, err := e.Repo.LockStaging()
	if err != nil {
		return err
	}
	defer staging.Release()
	if err := e.Settled(); err != nil {
		return err
	}
	clear(e.loaded)
	files, whole, err := e.planAdvance(a)
	if err != nil {
		return err
	}
	move := gitrepo.Move{Ref: a.From.Ref, From: a.From.Commit, To: a.To, Reason: a.Reason}
	j := &journal{Root: e.Repo.Root, Move: move, Whole: whole}
	for _, file := range files {
		j.Operations = append(j.Operations, file.operation)
	}
	return j.commit(e.Repo, staging, a.Batch, &Plan{files: files})
}

// planAdvance separates the text files, which hone writes itself, from those that git must write whole.
func (e *Editor) planAdvance(a Advance) (files []plannedFile, whole []gitrepo.FileChange, err error) {
	paths := make([]string, len(a.Changes))
	for i, file := range a.Changes {
		if err := e.checkIncoming(file, a.Changes); err != nil {
			return nil, nil, err
		}
		paths[i] = file.Path
	}
	index, indexErr := e.Repo.AllStaged()
	transformed, attributesErr := e.Repo.TransformedAmong(paths)
	if err := errors.Join(indexErr, attributesErr); err != nil {
		return nil, nil, err
	}
	for _, file := range a.Changes {
		if index[file.Path].Conflicted {
			return nil, nil, problem.Refused("%s has unresolved merge conflicts", file.Path).
				Next("resolve them and `git add` the file")
		}
		planned, isText, err := planText(a, e.Repo.Root, file, index[file.Path])
		switch {
		case isText && transformed[file.Path] == "":
			files = append(files, planned)
			if err == nil {
				_, _, err = planned.stagedAndDiskAfter(planned.versions, planned.result)
			}
		case index[file.Path].File != file.From || editedOnDisk(e.Repo, file):
			err = problem.Refused("%w: %s is not plain text, has uncommitted changes, and the merge changes it too",
				ErrConflict, file.Path).
				Next("nothing was changed; commit it or move it away")
		default:
			whole = append(whole, file)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return files, whole, nil
}

// editedOnDisk reports whether what is on disk at a path is something other than the file's old version.
func editedOnDisk(repo *gitrepo.Repo, file gitrepo.FileChange) bool {
	full := filepath.Join(repo.Root, filepath.FromSlash(file.Path))
	info, err := os.Lstat(full)
	if err != nil {
		return false
	}
	if target, err := os.Readlink(full); err == nil {
		return gitrepo.BlobHash([]byte(filepath.ToSlash(target))) != file.From.Hash
	}
	if info.IsDir() {
		return file.From.Hash == "" || file.From.Ordinary() // Else it is a submodule.
	}
	return repo.HashOnDisk(file.Path) != file.From.Hash
}

// checkIncoming refuses a path from another repository that would be written outside the work tree's own folders.
func (e *Editor) checkIncoming(file gitrepo.FileChange, all []gitrepo.FileChange) error {
	safe := filepath.IsLocal(filepath.FromSlash(file.Path)) && path.Clean(file.Path) == file.Path
	isSeparator := func(c rune) bool { return c == '/' || c == '\\' || c == ':' }
	for part := range strings.FieldsFuncSeq(strings.ToLower(file.Path), isSeparator) {
		part = strings.TrimRight(part, ". ")
		safe = safe && part != ".git" && part != "git~1"
	}
	if !safe {
		return problem.Refused("the incoming commits hold the unsafe path %q", file.Path).
			Next("nothing was changed; find out who pushed it")
	}
	for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(filepath.Join(e.Repo.Root, filepath.FromSlash(dir)))
		blockedOnDisk := err == nil && !info.IsDir()
		isDir := func(other gitrepo.FileChange) bool { return strings.EqualFold(other.Path, dir) }
		blockedByIncoming := err != nil && slices.ContainsFunc(all, isDir)
		if blockedOnDisk || blockedByIncoming {
			return problem.Refused("%s comes in, but %s is a file or a link", file.Path, dir).
				Next("nothing was changed; move %s away, or merge with git", dir)
		}
	}
	return nil
}

// planText reads the versions of a file. isText is false unless it is ordinary text in both commits, the index and on disk.
func planText(a Advance, root string, file gitrepo.FileChange, entry gitrepo.Staged) (planned plannedFile, isText bool, err error) {
	op := operation{Path: file.Path, Mode: file.To.Mode, Result: file.To.Hash, Carry: true, Unstaged: file.From.Hash == ""}
	v := &versions{tracked: file.From, entry: entry}
	modeChanges := file.From.Hash != "" && file.To.Hash != "" && file.From.Mode != file.To.Mode
	if modeChanges || entry.SkipWorktree {
		return planned, false, nil
	}
	for _, version := range []struct {
		gitrepo.File
		content *[]byte
	}{{file.From, &op.Base}, {file.To, &op.To}, {entry.File, &v.staged}} {
		if version.Hash == "" {
			continue
		}
		if !version.Ordinary() {
			return planned, false, nil
		}
		if *version.content, err = a.Batch.Blob(version.Hash); err != nil {
			return planned, true, err
		}
		if len(*version.content) > MaxFileBytes || bytes.IndexByte(*version.content, 0) >= 0 {
			return planned, false, nil
		}
	}
	if !slices.Contains(a.Vacated, file.Path) {
		if info, missing := os.Lstat(diskPath(root, op)); missing == nil && !info.Mode().IsRegular() {
			return planned, false, nil
		}
		v.disk, err = readDisk(diskPath(root, op))
	}
	v.committed = op.Base
	return plannedFile{operation: op, versions: v, name: file.Path, result: op.To}, true, err
}

// writeWhole has git check out links and binary files once the branch has moved. It skips what the user has staged or edited since.
func writeWhole(repo *gitrepo.Repo, staging *gitrepo.Staging, whole []gitrepo.FileChange) error {
	if len(whole) == 0 {
		return nil
	}
	index, err := repo.AllStaged()
	if err != nil {
		return err
	}
	entries := map[string]gitrepo.Staged{}
	var written []string
	for _, file := range whole {
		if index[file.Path].File != file.From {
			continue
		}
		entries[file.Path] = gitrepo.Staged{File: file.To, SkipWorktree: index[file.Path].SkipWorktree}
		full := filepath.Join(repo.Root, filepath.FromSlash(file.Path))
		switch info, missing := os.Lstat(full); {
		case index[file.Path].SkipWorktree, missing == nil && info.IsDir(), editedOnDisk(repo, file):
			// What is on disk stays.
		case file.To.Hash != "":
			written = append(written, file.Path)
		default:
			err = errors.Join(err, fsutil.Remove(full))
		}
	}
	return errors.Join(err, staging.Amend(entries), staging.CheckOut(written))
}
