package guidance

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"hone/internal/model/merge"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
)

// draft is a file's next content, written beside it and waiting to be renamed over it.
type draft struct {
	op        operation
	path      string
	from, to  []byte
	unchanged bool
}

func diskPath(root string, op operation) string {
	return filepath.Join(root, filepath.FromSlash(op.Path))
}

func draftPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".hone-draft")
}

func (e *Editor) modeOf(name string, v *versions) gitrepo.Mode {
	switch {
	case v.tracked.Hash != "":
		return v.tracked.Mode
	case v.entry.Hash != "":
		return v.entry.Mode
	}
	info, err := os.Stat(filepath.Join(e.Dir, name))
	if err == nil && info.Mode()&0o100 != 0 && e.Repo.Setting("core.fileMode") != "false" {
		return gitrepo.Executable
	}
	return gitrepo.Regular
}

// prepare stores the objects and drafts the index and the files. Nothing that anyone reads changes.
func prepare(repo *gitrepo.Repo, staging *gitrepo.Staging, batch *gitrepo.Batch, files []plannedFile) (drafts []draft, err error) {
	entries := map[string]gitrepo.Staged{}
	for _, file := range files {
		staged, disk, err := file.stagedAndDiskAfter(file.versions, file.result)
		if err != nil {
			return nil, err
		}
		entry := file.entry
		if entry.Hash == "" {
			entry.Mode = file.Mode
		}
		entry.File = addBlob(batch, staged, entry.Mode)
		entries[file.Path] = entry

		next := draft{op: file.operation, path: diskPath(repo.Root, file.operation), from: file.disk, to: disk}
		if err := next.write(); err != nil {
			return nil, err
		}
		drafts = append(drafts, next)
	}
	if err := batch.Flush(); err != nil {
		return nil, err
	}
	return drafts, staging.Draft(entries)
}

func (d *draft) write() error {
	d.unchanged = merge.Same(d.from, d.to)
	if d.unchanged {
		return nil
	}
	mode := fs.FileMode(0o666)
	if d.op.Mode == gitrepo.Executable {
		mode = 0o777
	}
	old, err := os.Stat(d.path)
	if err == nil {
		mode = old.Mode().Perm()
	}
	// Even a deletion is drafted, which proves that the folder can be written to.
	if err := fsutil.Create(draftPath(d.path), d.to, mode); err != nil || old == nil {
		return err
	}
	keepOwner(draftPath(d.path), old)
	return os.Chmod(draftPath(d.path), mode) // in spite of the umask
}

func (d *draft) install() error {
	// An agent may have saved the file since it was read.
	for range 5 {
		current, err := readDisk(d.path)
		if err != nil || d.unchanged {
			return errors.Join(err, fsutil.Remove(draftPath(d.path)))
		}
		switch {
		case merge.Same(current, d.from) && d.to == nil:
			return errors.Join(fsutil.Remove(draftPath(d.path)), fsutil.Remove(d.path))
		case merge.Same(current, d.from):
			return fsutil.Rename(draftPath(d.path), d.path)
		}
		d.from = current
		if d.to, err = d.op.apply(current); err != nil {
			return err
		}
		if err := d.write(); err != nil {
			return err
		}
	}
	return errors.New(d.path + " keeps changing")
}

func install(staging *gitrepo.Staging, drafts []draft) error {
	var paths []string
	for _, next := range drafts {
		if err := next.install(); err != nil {
			return err
		}
		paths = append(paths, next.op.Path)
	}
	return staging.Install(paths)
}

// ReplaceOnDisk replaces a file's content on disk, provided that it still is from. It commits nothing.
func (e *Editor) ReplaceOnDisk(name string, from, to []byte) error {
	op := operation{Path: e.RepoPath(name), Base: from, To: to}
	next := draft{op: op, path: diskPath(e.Repo.Root, op), from: from, to: to}
	err := next.write()
	if err == nil {
		err = next.install()
	}
	return errors.Join(err, fsutil.Remove(draftPath(next.path)))
}
